"""Quick games to the end: light ones at random, and heavy ones that answer the last move.

A heavy playout captures or escapes from atari, takes the vital point of a small eye, fights over
chains with two liberties, or plays a 3×3 shape, in that order; else it plays at random.
"""

from typing import Any, TypeAlias

import numpy as np

from outread.core.kernels import leaf_kernel, wide
from outread.games.go.board import (
    EDGE,
    EMPTY,
    LARGEST,
    PASS,
    SIDES,
    Board,
    in_atari,
    is_eye,
    is_legal,
    last_liberty,
    other,
    play,
    sign_of,
)
from outread.games.go.playouts.patterns import AROUND, is_good_shape
from outread.games.go.tactics import (
    counter_capture,
    room_gained,
    self_atari,
    throws_stones_away,
    two_liberties,
    vital_point,
)

MOVES_A_POINT = 3
"""Playouts know no superko, so they stop after this many moves for each point of the board."""

# How often in 100 each kind of answer is looked for. Some forgetfulness keeps playouts varied.
ATARI_RATE, VITAL_RATE, FIGHT_RATE, SHAPE_RATE = 90, 80, 60, 95

PLAYOUT = np.dtype(
    (
        np.record,
        [
            ("dice", np.uint64),
            ("length", np.int64),
            ("offers", np.int64),  # Of the moves offered for this turn, `choice` is a random one.
            ("choice", np.int64),
            ("moves", np.int16, MOVES_A_POINT * LARGEST**2),
        ],
    ),
    align=True,
)
Playout: TypeAlias = Any
"""A record of type `PLAYOUT`."""

_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
_HALF = np.uint64(32)


def new_playout(seed: int) -> Playout:
    playout = np.zeros(1, PLAYOUT)[0]
    playout["dice"] = seed
    return playout


@leaf_kernel
def roll(playout: Playout, faces: int) -> int:
    """A number below `faces`, from the high bits of Knuth's 64-bit congruential generator."""
    playout.dice = playout.dice * _MULTIPLIER + _INCREMENT
    return int((np.int64(playout.dice >> _HALF) * faces) >> 32)


@leaf_kernel
def play_light(board: Board, playout: Playout) -> None:
    """Play to the end, anywhere but in one's own eyes."""
    for _ in range(MOVES_A_POINT * board.size**2):
        play(board, _random_move(board, playout, careful=False))
        if board.passes >= 2:
            return


@leaf_kernel
def play_heavy(board: Board, playout: Playout) -> None:
    """Play to the end, even after two passes, and write the moves down."""
    board.passes = playout.length = 0
    while board.passes < 2 and playout.length < MOVES_A_POINT * board.size**2:
        point = PASS if board.last == PASS else _answer(board, playout)
        if point == PASS:
            point = _random_move(board, playout, careful=True)
        play(board, point)
        playout.moves[playout.length] = point
        playout.length += 1


@leaf_kernel
def final_owner(board: Board, point: int) -> int:
    """Whose a point is once a playout has left no large empty region: 1, -1, or 0 in a seki."""
    colours = board.colour[point]
    if colours == EMPTY:
        for side in SIDES:
            if board.colour[point + side] != EDGE:
                colours |= board.colour[point + side]
    return sign_of(colours)


@leaf_kernel
def _random_move(board: Board, playout: Playout, careful: bool) -> int:
    # Refused points go to the end of the list, so that each of the others is as likely.
    for untried in range(board.empty_count, 0, -1):
        index = roll(playout, untried)
        point = wide(board.empties[index])
        sensible = not is_eye(board, point, board.mover) and is_legal(board, point)
        if sensible and not (careful and throws_stones_away(board, point, board.mover)):
            return point
        moved = board.empties[untried - 1]
        board.empties[index], board.empty_index[moved] = moved, index
        board.empties[untried - 1], board.empty_index[point] = point, untried - 1
    return PASS


@leaf_kernel
def _answer(board: Board, playout: Playout) -> int:
    playout.offers, playout.choice = 0, PASS
    if roll(playout, 100) < ATARI_RATE:
        _offer_atari_answers(board, playout)
    if not playout.offers and roll(playout, 100) < VITAL_RATE:
        _offer_vital_points(board, playout)
    if not playout.offers and roll(playout, 100) < FIGHT_RATE:
        _offer_fights(board, playout)
    if not playout.offers and roll(playout, 100) < SHAPE_RATE:
        for offset in AROUND:
            point = board.last + offset
            if board.colour[point] == EMPTY and is_good_shape(board, point):
                _offer(board, playout, point)
    return int(playout.choice)


@leaf_kernel
def _offer(board: Board, playout: Playout, point: int) -> None:
    if is_legal(board, point) and not self_atari(board, point, board.mover):
        playout.offers += 1
        if roll(playout, playout.offers) == 0:
            playout.choice = point


@leaf_kernel
def _offer_atari_answers(board: Board, playout: Playout) -> None:
    if board.colour[board.last] == other(board.mover) and in_atari(board, board.last):
        _offer(board, playout, last_liberty(board, board.last))
    for side in SIDES:
        stone = board.last + side
        if board.colour[stone] == board.mover and in_atari(board, stone):
            point = counter_capture(board, stone)
            _offer(board, playout, last_liberty(board, stone) if point == PASS else point)


@leaf_kernel
def _offer_vital_points(board: Board, playout: Playout) -> None:
    for side in SIDES:
        if board.colour[board.last + side] == EMPTY:
            _offer(board, playout, vital_point(board, board.last + side))


@leaf_kernel
def _offer_fights(board: Board, playout: Playout) -> None:
    _offer_wide_liberties(board, playout, board.last)
    for side in SIDES:
        if board.colour[board.last + side] == board.mover:
            _offer_wide_liberties(board, playout, board.last + side)


@leaf_kernel
def _offer_wide_liberties(board: Board, playout: Playout, stone: int) -> None:
    """If a chain has two liberties, both sides want the one that would give it more."""
    if board.colour[stone] == EMPTY:
        return
    liberties = two_liberties(board, stone)
    if liberties[1] != PASS:
        for point in liberties:
            if room_gained(board, point, stone) >= 2:
                _offer(board, playout, point)
