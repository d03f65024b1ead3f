"""Which stones are dead, and which live in seki, judged by playing the position out many times.

The playouts have a fixed seed, so that one position always gets one verdict.
"""

from collections.abc import Iterable

import numpy as np

from outread.core.arrays import Array, Floats, Ints
from outread.core.kernels import leaf_kernel
from outread.games.go import board as boards
from outread.games.go.board import BLACK, BOARD, EMPTY, PASS, POINTS, SIDES, WHITE, Board
from outread.games.go.playouts import Playout, final_owner, new_playout, play_heavy
from outread.games.go.tactics import self_atari

PLAYOUTS = 400
SEED = 1
DEAD_BELOW, SAFE_FROM = -0.25, 0.6
"""A chain's ownership for its own side. One whose fate hangs on who moves first is near 0."""
SHARED_BELOW = 0.3


def find_dead(board: Board) -> list[int]:
    """The points of the dead stones.

    Playouts defend a wide territory badly. So stones that only sometimes live in them are dead too,
    if they have no territory and their rival's safe stones wall them in.
    """
    (stones,) = np.nonzero(board["head"])
    heads, signs = board["head"][stones], np.where(board["colour"][stones] == BLACK, 1, -1)
    totals = np.bincount(heads, weights=_ownership(board)[stones] * signs, minlength=POINTS)
    hold = totals[heads] / board["stones"][heads]
    dead, doubtful = hold < DEAD_BELOW, hold < SAFE_FROM
    walled_in = owners_without(board, stones[doubtful].tolist())[stones] == -signs
    cleared = _without(board, stones[dead].tolist())
    territory = boards.area_owners(cleared) * (cleared["colour"] == EMPTY)
    beside_territory = (territory[stones[:, None] + SIDES] == signs[:, None]).any(axis=1)
    dead |= walled_in & ~np.isin(heads, heads[beside_territory])
    return stones[dead].tolist()


def find_seki(board: Board) -> list[int]:
    """The points of the stones that live by a liberty which neither side can fill."""
    ownership, cleared = _ownership(board), _without(board, find_dead(board))
    heads = {
        int(cleared["head"][point + side])
        for point in np.flatnonzero(cleared["colour"] == EMPTY).tolist()
        if abs(ownership[point]) < SHARED_BELOW
        and min(self_atari(cleared, point, colour) for colour in (BLACK, WHITE)) > 1
        for side in SIDES
    }
    return np.flatnonzero(np.isin(cleared["head"], list(heads - {0}))).tolist()


def owners_without(board: Board, dead: Iterable[int]) -> Ints:
    """`area_owners`, once these stones are off the board."""
    return boards.area_owners(_without(board, dead))


def _without(board: Board, dead: Iterable[int]) -> Board:
    board = boards.copy_of(board)
    for point in dead:
        if board["head"][point]:
            boards.remove_chain(board, point)
    return board


def _ownership(board: Board) -> Floats:
    # A board keeps its lists in the order of play, which must not sway the verdict.
    pair = np.zeros(2, BOARD)
    pair[0] = boards.board_with(int(board["size"]), board["colour"])
    totals = np.zeros(POINTS)
    _add_playouts(pair, new_playout(SEED), totals)
    return totals / PLAYOUTS


@leaf_kernel
def _add_playouts(pair: Array, playout: Playout, totals: Floats) -> None:
    for index in range(PLAYOUTS):
        pair[1] = pair[0]
        board = pair[1]
        board.mover, board.ko = BLACK + index % 2, PASS
        play_heavy(board, playout)
        for point in range(POINTS):
            totals[point] += final_owner(board, point)
