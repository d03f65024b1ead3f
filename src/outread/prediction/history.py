"""What every predictor reads: the table of payoffs, and the latest rounds played on it."""

from itertools import permutations, product

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.kernels import vector_kernel
from outread.prediction.records import Record, fixed, learnt

MOST_MOVES = 32
WINDOW = 1024

RIVAL, OWN = 0, 1
SIDES = 2

CYCLE = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
"""The results of a three-move cycle, in which each move beats the one before it."""


class History(Record):
    sizes: Ints = fixed(np.int64, SIDES)
    """How many moves each side has."""
    payoffs: Floats = fixed(np.float32, SIDES, MOST_MOVES, MOST_MOVES)
    """`payoffs[side, its move, the other's move]`, scaled to a range of 2 about their median."""
    replies: Ints = fixed(np.int64, SIDES, MOST_MOVES)
    """`replies[side, its move]` is the other side's best answer."""
    moves: Ints = learnt(np.uint8, SIDES, WINDOW, below=MOST_MOVES)
    """`moves[side, 0]` is the latest."""
    rounds: int = learnt(np.int64, below=1 << 62)


def set_up(history: History, payoffs: Floats) -> None:
    """`payoffs[own, rival]` is what our side gets."""
    scaled = (payoffs - np.median(payoffs)) / unit_of(payoffs)
    for side, table in ((OWN, scaled), (RIVAL, -scaled.T)):
        height, width = table.shape
        history.sizes[side] = height
        history.payoffs[side, :height, :width] = table
        history.replies[side, :height] = table.argmin(axis=1)


def unit_of(payoffs: Floats) -> float:
    """What counts as one win on this table: half the range of its payoffs."""
    return float(np.ptp(payoffs)) / 2 or 1.0


def cycle_order(payoffs: Floats) -> tuple[list[int], list[int]] | None:
    """An order of the rows and of the columns that shows a table to be a three-move cycle."""
    if payoffs.shape == CYCLE.shape:
        results = np.sign(payoffs - np.median(payoffs))
        for rows, columns in product(permutations(range(3)), repeat=2):
            if (results[np.ix_(rows, columns)] == CYCLE).all():
                return list(rows), list(columns)
    return None


@vector_kernel
def record_round(history: History, own: int, rival: int) -> None:
    for side in range(SIDES):
        moves = history.moves[side]
        for age in range(WINDOW - 1, 0, -1):
            moves[np.uint64(age)] = moves[np.uint64(age - 1)]
    history.moves[OWN, 0] = own
    history.moves[RIVAL, 0] = rival
    history.rounds += 1


@vector_kernel
def wrapped(move: int, size: int) -> int:
    """`move % size` for a move that is less than one turn out of range, without dividing."""
    return move + size if move < 0 else move - size if move >= size else move
