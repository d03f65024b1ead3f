"""The board that play, search and training share: stones, chains, captures, ko and area.

A board is one NumPy record, so a kernel takes it as a single pointer and `boards[i] = board` copies
it. Every size lies in the same grid, inside a border of `EDGE`, so that neighbours are at constant
offsets. Row 0 is the bottom one, as in GTP.

A chain counts each liberty once for every stone that touches it. With the sum of those points and
of their squares, that tells in constant time whether they are all one point, and which.
"""

from typing import Any, TypeAlias

import numpy as np

from outread.core.arrays import Array, Ints
from outread.core.kernels import kernel, leaf_kernel, wide
from outread.core.seeds import generator

SMALLEST, LARGEST = 2, 19
STRIDE = LARGEST + 1
POINTS = STRIDE * (LARGEST + 2) + 1
SIDES = (-STRIDE, -1, 1, STRIDE)
CORNERS = (-STRIDE - 1, -STRIDE + 1, STRIDE - 1, STRIDE + 1)

EMPTY, BLACK, WHITE, EDGE = range(4)
PASS = 0
"""A point on the border, which also stands for no point at all."""

BOARD = np.dtype(
    (
        np.record,
        [
            ("hash", np.int64),  # Of the stones alone, as positional superko needs.
            ("size", np.int64),
            ("mover", np.int64),
            ("ko", np.int64),  # Where the mover may not retake.
            ("last", np.int64),
            ("before_last", np.int64),
            ("passes", np.int64),  # In a row.
            ("moves", np.int64),
            ("empty_count", np.int64),
            ("captures", np.int32, 4),  # By the colour that took them.
            ("liberty_sum", np.int32, POINTS),  # These four hold at a chain's head.
            ("liberty_squares", np.int32, POINTS),
            ("contacts", np.int16, POINTS),
            ("stones", np.int16, POINTS),
            ("head", np.int16, POINTS),  # 0 where there is no stone.
            ("next_stone", np.int16, POINTS),  # A chain is a ring.
            ("empties", np.int16, POINTS),  # The first `empty_count`, in no order.
            ("empty_index", np.int16, POINTS),
            ("colour", np.int8, POINTS),
        ],
    ),
    align=True,
)
Board: TypeAlias = Any
"""A record of type `BOARD`."""

KEYS = generator(0, "zobrist").integers(1, 1 << 63, size=(EDGE, POINTS))


def grid(size: int) -> Ints:
    """The points of a board as `[row, column]`: `board.colour[grid(size)]` is its picture."""
    lines = np.arange(1, size + 1)
    return lines[:, None] * STRIDE + lines


def new_board(size: int) -> Board:
    board = np.zeros(1, BOARD)[0]
    clear(board, size)
    return board


def board_with(size: int, colours: Ints) -> Board:
    """A board with the stones that `colours` has by point, less any chain without a liberty."""
    board, points = new_board(size), grid(size).ravel()
    for point in points[colours[points] != EMPTY].tolist():
        place(board, point, int(colours[point]))
    for point in points[board["contacts"][board["head"][points]] == 0].tolist():
        if board["head"][point] and board["contacts"][board["head"][point]] == 0:
            remove_chain(board, point)
    board["ko"] = PASS
    return board


def copy_of(board: Board) -> Board:
    return np.frombuffer(bytearray(board.tobytes()), BOARD)[0]


@leaf_kernel
def point_at(row: int, column: int) -> int:
    return (row + 1) * STRIDE + column + 1


@leaf_kernel
def other(colour: int) -> int:
    return BLACK + WHITE - colour


@leaf_kernel
def clear(board: Board, size: int) -> None:
    board.size, board.mover = size, BLACK
    board.hash = board.ko = board.last = board.before_last = 0
    board.passes = board.moves = board.empty_count = 0
    board.captures[BLACK] = board.captures[WHITE] = 0
    for point in range(POINTS):
        board.colour[point], board.head[point] = EDGE, 0
    for row in range(size):
        for column in range(size):
            _vacate(board, point_at(row, column))


@leaf_kernel
def in_atari(board: Board, stone: int) -> bool:
    head = board.head[stone]
    total = np.int64(board.liberty_sum[head])
    return bool(np.int64(board.contacts[head]) * board.liberty_squares[head] == total * total)


@leaf_kernel
def last_liberty(board: Board, stone: int) -> int:
    """The liberty of a chain in atari."""
    head = board.head[stone]
    return wide(board.liberty_sum[head] // board.contacts[head])


@leaf_kernel
def liberties(board: Board, stone: int, enough: int) -> int:
    """The number of a chain's liberties, counted no further than `enough`."""
    if in_atari(board, stone):
        return 1
    head, count, member = board.head[stone], 0, stone
    while True:
        for side in SIDES:
            point = member + side
            if board.colour[point] == EMPTY and first_contact(board, point, head) == member:
                count += 1
                if count >= enough:
                    return count
        member = board.next_stone[member]
        if member == stone:
            return count


@leaf_kernel
def first_contact(board: Board, point: int, head: int) -> int:
    """The first stone of a chain beside a point, so that a chain met twice counts once."""
    for side in SIDES:
        if board.head[point + side] == head:
            return point + side
    return PASS


@leaf_kernel
def is_suicide(board: Board, point: int, colour: int) -> bool:
    for side in SIDES:
        if board.colour[point + side] == EMPTY:
            return False
    for side in SIDES:
        beside = board.colour[point + side]
        if beside != EDGE and (beside == colour) != in_atari(board, point + side):
            return False
    return True


@leaf_kernel
def is_legal(board: Board, point: int) -> bool:
    """Whether the mover may put a stone here. Superko is for `repeats` to check."""
    if board.colour[point] != EMPTY or point == board.ko:
        return False
    return not is_suicide(board, point, board.mover)


@leaf_kernel
def is_eye(board: Board, point: int, colour: int) -> bool:
    """Whether an empty point has `colour` on every side, and too few foes around to be false."""
    for side in SIDES:
        beside = board.colour[point + side]
        if beside != colour and beside != EDGE:
            return False
    foes = at_edge = 0
    for corner in CORNERS:
        foes += board.colour[point + corner] == other(colour)
        at_edge |= board.colour[point + corner] == EDGE
    return foes + at_edge < 2


@leaf_kernel
def hash_after(board: Board, point: int) -> int:
    """The hash once the mover has played a legal stone here."""
    foe = other(board.mover)
    result: int = board.hash ^ KEYS[board.mover, point]
    for side in SIDES:
        first = point + side
        if board.colour[first] != foe or not in_atari(board, first):
            continue
        if first_contact(board, point, board.head[first]) == first:
            for _ in range(board.stones[board.head[first]]):
                result ^= KEYS[foe, first]
                first = board.next_stone[first]
    return result


@leaf_kernel
def repeats(board: Board, point: int, seen: Ints) -> bool:
    """Whether a legal stone here brings back a position whose hash is in `seen`."""
    wanted, found = hash_after(board, point), False
    for index in range(len(seen)):
        found |= seen[index] == wanted
    return found


@kernel
def legal_points(board: Board, seen: Ints, own_eyes: bool) -> Ints:
    """Where the mover may put a stone, by rows, with or without its own eyes."""
    points, count = np.empty(POINTS, np.int64), 0
    for point in range(POINTS):
        wanted = is_legal(board, point) and (own_eyes or not is_eye(board, point, board.mover))
        if wanted and not repeats(board, point, seen):
            points[count] = point
            count += 1
    return points[:count]


@leaf_kernel
def play(board: Board, point: int) -> None:
    """Make a legal move, or pass."""
    board.ko = PASS
    if point == PASS:
        board.passes += 1
    else:
        board.passes = 0
        place(board, point, board.mover)
    board.before_last, board.last = board.last, point
    board.mover = other(board.mover)
    board.moves += 1


@leaf_kernel
def place(board: Board, point: int, colour: int) -> None:
    """Put a stone on an empty point, and take off the foes that it leaves without a liberty."""
    _occupy(board, point, colour)
    taken, taken_at = 0, PASS
    for side in SIDES:
        beside, head = board.colour[point + side], wide(board.head[point + side])
        if beside == colour:
            if head != board.head[point]:
                _join(board, head, wide(board.head[point]))
        elif beside == other(colour) and board.contacts[head] == 0:
            taken += board.stones[head]
            taken_at = point + side
            remove_chain(board, taken_at)
    board.captures[colour] += taken
    head = board.head[point]
    if taken == 1 and board.stones[head] == 1 and board.contacts[head] == 1:
        board.ko = taken_at


@leaf_kernel
def remove_chain(board: Board, stone: int) -> None:
    colour = board.colour[stone]
    for _ in range(board.stones[board.head[stone]]):
        board.hash ^= KEYS[colour, stone]
        _vacate(board, stone)
        for side in SIDES:
            _count_contact(board, board.head[stone + side], stone, 1)
        stone = board.next_stone[stone]


@leaf_kernel
def _count_contact(board: Board, head: int, liberty: int, change: int) -> None:
    # Points without a stone have head 0, whose counts nobody reads: that saves a branch.
    board.contacts[head] += change
    board.liberty_sum[head] += change * liberty
    board.liberty_squares[head] += change * liberty * liberty


@leaf_kernel
def _vacate(board: Board, point: int) -> None:
    board.colour[point], board.head[point] = EMPTY, 0
    board.empties[board.empty_count], board.empty_index[point] = point, board.empty_count
    board.empty_count += 1


@leaf_kernel
def _occupy(board: Board, point: int, colour: int) -> None:
    board.empty_count -= 1
    index, moved = board.empty_index[point], board.empties[board.empty_count]
    board.empties[index], board.empty_index[moved] = moved, index
    board.hash ^= KEYS[colour, point]
    board.colour[point], board.stones[point] = colour, 1
    board.head[point] = board.next_stone[point] = point
    contacts = total = squares = 0
    for side in SIDES:
        beside = point + side
        free = board.colour[beside] == EMPTY
        contacts += free
        total += free * beside
        squares += free * beside * beside
        _count_contact(board, board.head[beside], point, -1)
    board.contacts[point] = contacts
    board.liberty_sum[point], board.liberty_squares[point] = total, squares


@leaf_kernel
def _join(board: Board, kept: int, added: int) -> None:
    if board.stones[kept] < board.stones[added]:
        kept, added = added, kept
    board.contacts[kept] += board.contacts[added]
    board.liberty_sum[kept] += board.liberty_sum[added]
    board.liberty_squares[kept] += board.liberty_squares[added]
    board.stones[kept] += board.stones[added]
    stone = added
    for _ in range(board.stones[added]):
        board.head[stone] = kept
        stone = board.next_stone[stone]
    ring = board.next_stone
    ring[kept], ring[added] = ring[added], ring[kept]


@kernel
def area_owners(board: Board) -> Array:
    """By point: 1 for Black's stones and the empty regions that touch no other, -1 for White's."""
    owners = np.zeros(POINTS, np.int8)
    region = np.empty(POINTS, np.int16)
    visited = np.zeros(POINTS, np.bool_)
    for start in range(STRIDE, STRIDE * (board.size + 1)):
        if board.colour[start] != EMPTY:
            owners[start] = sign_of(board.colour[start])
        elif not visited[start]:
            region[0], visited[start] = start, True
            found, done, touched = 1, 0, 0
            while done < found:
                for side in SIDES:
                    point = region[done] + side
                    if board.colour[point] == EMPTY and not visited[point]:
                        region[found], visited[point] = point, True
                        found += 1
                    elif board.colour[point] != EDGE:
                        touched |= board.colour[point]
                done += 1
            for index in range(found):
                owners[region[index]] = sign_of(touched)
    return owners


@leaf_kernel
def sign_of(colour: int) -> int:
    """1 for Black, -1 for White, and 0 for neither or for both bits together."""
    return (colour & BLACK) - (colour >> 1)


@kernel
def area_lead(board: Board) -> int:
    """Black's area less White's, with every stone alive and no komi."""
    owners, lead = area_owners(board), 0
    for point in range(POINTS):
        lead += owners[point]
    return lead
