"""What the network sees of a position, always from the side of the player to move.

Each point gets a set of marks, one bit each. That is how training stores positions; `unpack` turns
the marks into input planes, with one more plane for the komi.
"""

from functools import cache

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.kernels import leaf_kernel
from outread.games.go import board as boards
from outread.games.go.board import EDGE, EMPTY, SIDES, WHITE, Board

MOST_LIBERTIES = 4
OWN_STONE, FOE_STONE = 0, MOST_LIBERTIES  # Each is followed by the marks for 2, 3 and 4 liberties.
VACANT, ILLEGAL, LAST_MOVE, OWN_SELF_ATARI, FOE_SELF_ATARI, OWN_EYE, AFTER_PASS, KOMI = range(8, 16)
PLANES = KOMI + 1

LARGEST_KOMI = 16.0
"""The komi plane runs from -1 to 1 over this range, and a greater komi looks the same."""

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
    """Whether the search may try a point. Filling one's own eye is left out."""
    return marks & (1 << VACANT | 1 << ILLEGAL | 1 << OWN_EYE) == 1 << VACANT


@leaf_kernel
def mark(board: Board, points: Ints, liberties: Ints, marks: Ints) -> None:
    """Fill `marks`, one for each of `points`. `liberties`, by point, is room to work in."""
    for point in points:
        if board.head[point] == point:
            liberties[point] = boards.liberties(board, point, MOST_LIBERTIES)
    for place, point in enumerate(points):
        if board.colour[point] == EMPTY:
            bits = _vacant_marks(board, point, liberties)
        else:
            first = OWN_STONE if board.colour[point] == board.mover else FOE_STONE
            bits = 1 << (first + liberties[board.head[point]] - 1)
        marks[place] = bits | (point == board.last) << LAST_MOVE | (board.passes > 0) << AFTER_PASS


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
    level = min(max(komi / LARGEST_KOMI, -1.0), 1.0)
    for place in range(len(marks)):
        bits = np.int32(marks[symmetry[place]])
        for plane in range(PLANES):
            planes[place, plane] = bits >> plane & 1
        planes[place, KOMI] = level
