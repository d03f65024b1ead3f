"""Local questions about liberties, which playouts and priors ask many times a move."""

from outread.core.arrays import Array
from outread.core.kernels import leaf_kernel
from outread.games.go.board import (
    EMPTY,
    LARGEST,
    PASS,
    SIDES,
    Board,
    first_contact,
    in_atari,
    is_legal,
    last_liberty,
    other,
    play,
)

LARGEST_NAKADE = 6
MOST_CONTACTS_OF_TWO = 8
LONGEST_LADDER = 4 * (LARGEST + 1)


@leaf_kernel
def empty_sides(board: Board, point: int) -> int:
    count = 0
    for side in SIDES:
        count += board.colour[point + side] == EMPTY
    return count


@leaf_kernel
def two_liberties(board: Board, stone: int) -> tuple[int, int]:
    """A chain's liberties if it has exactly two. If not, the second is `PASS`."""
    first = second = PASS
    if board.contacts[board.head[stone]] > MOST_CONTACTS_OF_TWO:
        return first, second
    for _ in range(board.stones[board.head[stone]]):
        for side in SIDES:
            point = stone + side
            if board.colour[point] == EMPTY and point != first and point != second:
                if second != PASS:
                    return PASS, PASS
                first, second = point, first
        stone = board.next_stone[stone]
    return first, second


@leaf_kernel
def self_atari(board: Board, point: int, colour: int) -> int:
    """How many stones a move would leave in atari; 0 if none, or if it captures."""
    if empty_sides(board, point) >= 2:
        return 0
    stones, contacts, total, squares = 1, 0, 0, 0
    for side in SIDES:
        beside = point + side
        if board.colour[beside] == EMPTY:
            contacts, total, squares = contacts + 1, total + beside, squares + beside * beside
        elif board.colour[beside] == colour:
            contacts, total, squares = contacts - 1, total - point, squares - point * point
            head = board.head[beside]
            if first_contact(board, point, head) == beside:
                stones += board.stones[head]
                contacts += board.contacts[head]
                total += board.liberty_sum[head]
                squares += board.liberty_squares[head]
        elif board.colour[beside] == other(colour) and in_atari(board, beside):
            return 0
    return stones if contacts * squares == total * total else 0


@leaf_kernel
def throws_stones_away(board: Board, point: int, colour: int) -> bool:
    """Whether a move is a self-atari that kills nothing. Avoiding these keeps a seki alive."""
    stones = self_atari(board, point, colour)
    if stones <= 1:
        return False
    return stones > LARGEST_NAKADE or not _is_nakade(board, point, colour, stones)


@leaf_kernel
def _is_nakade(board: Board, point: int, colour: int, stones: int) -> bool:
    """Whether a self-atari fills a group's only eye with a shape that leaves one eye again."""
    liberty = _liberty_left(board, point, colour)
    if not _puts_foes_in_atari(board, point, colour, point, liberty):
        return False
    ends = busiest = _friends(board, point, colour, point)
    for side in SIDES:
        stone = point + side
        head = board.head[stone]
        if board.colour[stone] != colour or first_contact(board, point, head) != stone:
            continue
        for _ in range(board.stones[head]):
            if not _puts_foes_in_atari(board, stone, colour, point, liberty):
                return False
            friends = _friends(board, stone, colour, point)
            ends, busiest = ends + friends, max(busiest, friends)
            stone = board.next_stone[stone]
    has_square = ends // 2 >= stones
    if stones == LARGEST_NAKADE:
        return has_square and busiest == 4
    return has_square or busiest == stones - 1


@leaf_kernel
def _liberty_left(board: Board, point: int, colour: int) -> int:
    for side in SIDES:
        if board.colour[point + side] == EMPTY:
            return point + side
        if board.colour[point + side] == colour and not in_atari(board, point + side):
            first, second = two_liberties(board, point + side)
            return first + second - point
    return PASS


@leaf_kernel
def _puts_foes_in_atari(board: Board, stone: int, colour: int, point: int, liberty: int) -> bool:
    """Whether each foe beside a stone has just `point` and `liberty` left."""
    for side in SIDES:
        if board.colour[stone + side] == other(colour):
            first, second = two_liberties(board, stone + side)
            if min(first, second) != min(point, liberty) or first + second != point + liberty:
                return False
    return True


@leaf_kernel
def _friends(board: Board, stone: int, colour: int, added: int) -> int:
    count = 0
    for side in SIDES:
        count += board.colour[stone + side] == colour or stone + side == added
    return count


@leaf_kernel
def room_gained(board: Board, point: int, stone: int) -> int:
    """Roughly, the new liberties that a chain gets by extending to `point`."""
    head, gained = board.head[stone], 0
    for side in SIDES:
        beside = point + side
        if board.colour[beside] == EMPTY:
            gained += first_contact(board, beside, head) == PASS
        elif board.colour[beside] == board.colour[stone] and board.head[beside] != head:
            gained += min(board.contacts[board.head[beside]] - 1, 3)
    return gained


@leaf_kernel
def counter_capture(board: Board, stone: int) -> int:
    """A move that captures a neighbour of the mover's chain, or `PASS`."""
    foe = other(board.mover)
    for _ in range(board.stones[board.head[stone]]):
        for side in SIDES:
            if board.colour[stone + side] == foe and in_atari(board, stone + side):
                point = last_liberty(board, stone + side)
                if point != board.ko:
                    return point
        stone = board.next_stone[stone]
    return PASS


@leaf_kernel
def vital_point(board: Board, point: int) -> int:
    """The middle of the three-point eye that an empty point lies in, or `PASS`."""
    middle = point
    if empty_sides(board, point) == 1:
        for side in SIDES:
            if board.colour[point + side] == EMPTY:
                middle = point + side
    if empty_sides(board, middle) != 2:
        return PASS
    for side in SIDES:
        if board.colour[middle + side] == EMPTY:
            if empty_sides(board, middle + side) != 1:
                return PASS
            for further in SIDES:
                if board.colour[middle + side + further] == board.mover:
                    return PASS
    return middle


@leaf_kernel
def ladder_works(board: Board, point: int, stone: int, spare: Array) -> bool:
    """Whether a chain falls to a run of ataris after a legal move at `point`.

    The move is the hunter's atari or the prey's escape. `spare[0]` is played on.
    """
    spare[0] = board
    ladder, prey = spare[0], board.colour[stone]
    for _ in range(LONGEST_LADDER):
        play(ladder, point)
        if ladder.mover == prey:
            if counter_capture(ladder, stone) != PASS:
                return False
            point = last_liberty(ladder, stone)
        elif in_atari(ladder, stone):
            return True
        else:
            point, second = two_liberties(ladder, stone)
            if second == PASS:
                return False
            if room_gained(ladder, second, stone) > room_gained(ladder, point, stone):
                point = second
        if not is_legal(ladder, point):
            return bool(ladder.mover == prey)
    return False
