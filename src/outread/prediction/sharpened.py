"""Predictors that are sure of themselves, made from the counts as simple programs make theirs.

A side may play its best reply to a count of the other's moves, or its own commonest move, or its
rarest, as anyone does who tries to look random.
"""

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import vector_kernel
from outread.prediction import counts
from outread.prediction.floats import ONE, ZERO
from outread.prediction.history import MOST_MOVES, SIDES, History
from outread.prediction.records import Record, fixed

# Counts fill the first columns of the guesses, so they are ready to be read.
REPLIED = np.flatnonzero([context.replied for context in counts.CONTEXTS])
EXTREMES = np.flatnonzero([context.extremes for context in counts.CONTEXTS])
COMMONEST = len(REPLIED)
RAREST = COMMONEST + len(EXTREMES)
COLUMNS = RAREST + len(EXTREMES)
TIE = np.float32(1e-5)


class Sharpened(Record):
    expected: Floats = fixed(np.float32, MOST_MOVES, len(REPLIED))
    merits: Floats = fixed(np.float32, MOST_MOVES, COLUMNS)
    best: Floats = fixed(np.float32, COLUMNS)
    ties: Floats = fixed(np.float32, COLUMNS)


@vector_kernel
def guess(sharpened: Sharpened, history: History, guesses: Floats, first: int) -> int:
    for side in range(SIDES):
        _rate_moves(sharpened, history, guesses, side)
        _mark_best(sharpened, history.sizes[side])
        for move in range(history.sizes[side]):
            odds = guesses[side, move, first:]
            for column in range(COLUMNS):
                odds[column] = sharpened.merits[move, column] / sharpened.ties[column]
    return first + COLUMNS


@vector_kernel
def _rate_moves(sharpened: Sharpened, history: History, guesses: Floats, side: int) -> None:
    merits, expected = sharpened.merits, sharpened.expected
    for other in range(history.sizes[1 - side]):
        for column in range(len(REPLIED)):
            expected[other, column] = guesses[1 - side, other, REPLIED[column]]
    for move in range(history.sizes[side]):
        for column in range(len(REPLIED)):
            merits[move, column] = 0
        for other in range(history.sizes[1 - side]):
            payoff = history.payoffs[side, move, other]
            for column in range(len(REPLIED)):
                merits[move, column] += payoff * expected[other, column]
        for column in range(len(EXTREMES)):
            merits[move, COMMONEST + column] = guesses[side, move, EXTREMES[column]]
            merits[move, RAREST + column] = -guesses[side, move, EXTREMES[column]]


@vector_kernel
def _mark_best(sharpened: Sharpened, size: int) -> None:
    """Make each merit 1 if it is the best in its column and 0 if not, and count the ties."""
    merits, best, ties = sharpened.merits, sharpened.best, sharpened.ties
    for column in range(COLUMNS):
        best[column], ties[column] = merits[0, column], 0
    for move in range(size):
        for column in range(COLUMNS):
            best[column] = max(best[column], merits[move, column])
    for move in range(size):
        for column in range(COLUMNS):
            merits[move, column] = ONE if merits[move, column] > best[column] - TIE else ZERO
            ties[column] += merits[move, column]
