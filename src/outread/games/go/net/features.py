"""What the network sees of a position, always from the side of the player to move.

Each point gets a set of marks, one bit each. That is how training stores positions; `unpack` turns
the marks into input planes, one of which holds the komi. Ladders and pass-alive areas are inputs
because a small network cannot read them out (Wu, 2019).

New marks go at the end, so that an older network can read the first planes and ignore the rest.
"""

from functools import cache

import numpy as np

from outread.core.arrays import Array, Floats, Ints
from outread.core.kernels import kernel, leaf_kernel, wide
from outread.games.go import board as boards
from outread.games.go import tactics
from outread.games.go.board import BOARD, EDGE, EMPTY, PASS, POINTS, SIDES, WHITE, Board
from outread.games.go.pass_alive import pass_alive_owners

MOST_LIBERTIES = 4
OWN_STONE, FOE_STONE = 0, MOST_LIBERTIES  # Each is followed by the marks for 2, 3 and 4 liberties.
VACANT, ILLEGAL, LAST_MOVE, OWN_SELF_ATARI, FOE_SELF_ATARI, OWN_EYE, AFTER_PASS, KOMI = range(8, 16)
MOVE_BEFORE_LAST, IN_LADDER, OWN_LADDER_MOVE, FOE_LADDER_MOVE = range(16, 20)
OWN_PASS_ALIVE, FOE_PASS_ALIVE, POINTLESS, THIRD_OR_FOURTH_LINE = range(20, 24)
PLANES = 24

KOMI_RANGE = 16.0
"""The komi plane runs from -1 to 1 over this range. The last layers get the exact komi."""

SYMMETRIES = 8


@cache
def symmetries(size: int) -> Ints:
    """Shape (8, points + 1): where each place in a turned board comes from, and then the pass."""
    places = np.arange(size * size).reshape(size, size)
    turned = [np.rot90(side, quarter) for side in (places, places.T) for quarter in range(4)]
    return np.array([[*board.ravel(), size * size] for board in turned])


@leaf_kernel
def komi_for_mover(board: Board, komi: float) -> float:
    return komi if board.mover == WHITE else -komi


@leaf_kernel
def is_playable(marks: int) -> bool:
    """Whether the search may try a point. Its own eyes and pointless moves are left out."""
    return marks & (1 << VACANT | 1 << ILLEGAL | 1 << OWN_EYE | 1 << POINTLESS) == 1 << VACANT


@kernel
def mark(board: Board, points: Ints, marks: Ints) -> None:
    """Fill `marks`, one for each of `points`."""
    liberties, ladders = np.zeros(POINTS, np.int64), np.zeros(POINTS, np.int64)
    spare, owners = np.empty(2, BOARD), pass_alive_owners(board)
    own, must_capture = boards.sign_of(board.mover), False
    for point in points:
        if board.head[point] == point:
            liberties[point] = boards.liberties(board, point, MOST_LIBERTIES)
            must_capture |= owners[point] == own and board.colour[point] != board.mover
            if liberties[point] <= 2:
                _mark_ladder(board, point, spare, ladders)
    for place, point in enumerate(points):
        if board.colour[point] == EMPTY:
            pointless = owners[point] == -own or (owners[point] == own and not must_capture)
            bits = _vacant_marks(board, point, liberties) | ladders[point] | pointless << POINTLESS
        else:
            first = OWN_STONE if board.colour[point] == board.mover else FOE_STONE
            bits = 1 << (first + liberties[board.head[point]] - 1) | ladders[board.head[point]]
        marks[place] = (
            bits
            | (point == board.last) << LAST_MOVE
            | (point == board.before_last) << MOVE_BEFORE_LAST
            | (board.passes > 0) << AFTER_PASS
            | (owners[point] == own) << OWN_PASS_ALIVE
            | (owners[point] == -own) << FOE_PASS_ALIVE
            | (3 <= _line(place, board.size) <= 4) << THIRD_OR_FOURTH_LINE
        )


@leaf_kernel
def _line(place: int, size: int) -> int:
    row, column = divmod(place, size)
    return 1 + min(row, column, size - 1 - row, size - 1 - column)


@leaf_kernel
def _mark_ladder(board: Board, head: int, spare: Array, ladders: Ints) -> None:
    """Mark a chain of one or two liberties if a ladder catches it, and the ataris that do."""
    prey, in_atari = wide(board.colour[head]), boards.in_atari(board, head)
    spare[1] = board
    start = spare[1]
    start.mover = prey if in_atari else boards.other(prey)
    if start.mover != board.mover:
        start.ko = PASS
    if in_atari:
        escape = boards.last_liberty(board, head)
        if tactics.counter_capture(start, head) == PASS and (
            not boards.is_legal(start, escape) or tactics.ladder_works(start, escape, head, spare)
        ):
            ladders[head] = 1 << IN_LADDER
        return
    for atari in tactics.two_liberties(board, head):
        if boards.is_legal(start, atari) and tactics.ladder_works(start, atari, head, spare):
            ladders[head] = 1 << IN_LADDER
            ladders[atari] |= 1 << (FOE_LADDER_MOVE if prey == board.mover else OWN_LADDER_MOVE)


@leaf_kernel
def _vacant_marks(board: Board, point: int, liberties: Ints) -> int:
    return (
        1 << VACANT
        | (not boards.is_legal(board, point)) << ILLEGAL
        | boards.is_eye(board, point, board.mover) << OWN_EYE
        | (_room(board, point, board.mover, liberties) < 2) << OWN_SELF_ATARI
        | (_room(board, point, boards.other(board.mover), liberties) < 2) << FOE_SELF_ATARI
    )


@leaf_kernel
def _room(board: Board, point: int, colour: int, liberties: Ints) -> int:
    """Roughly the liberties of a stone played here. One that is shared may count twice."""
    room = counted = 0
    for side in SIDES:
        beside, head = board.colour[point + side], board.head[point + side]
        if beside == EMPTY:
            room += 1
        elif beside == colour:
            room += (liberties[head] - 1) * (head != counted)
            counted = head
        elif beside != EDGE and liberties[head] == 1:
            room += board.stones[head]
    return room


@leaf_kernel
def unpack(marks: Ints, komi: float, symmetry: Ints, planes: Floats) -> None:
    """Fill `planes`, shape (points, PLANES), with a turned position. The komi is the mover's."""
    level = min(max(komi / KOMI_RANGE, -1.0), 1.0)
    for place in range(len(marks)):
        bits = np.int32(marks[symmetry[place]])
        for plane in range(PLANES):
            planes[place, plane] = bits >> plane & 1
        planes[place, KOMI] = level


@kernel
def unpack_all(marks: Ints, komi: Floats, symmetries: Ints) -> Floats:
    """The planes of several positions, shape (positions, size, size, PLANES), each turned."""
    size = round(marks.shape[1] ** 0.5)
    planes = np.empty((len(marks), size * size, PLANES), np.float32)
    for row in range(len(marks)):
        unpack(marks[row], np.float64(komi[row]), symmetries[row], planes[row])
    return planes.reshape(len(marks), size, size, PLANES)
