"""Finds the latest time that play went as it has just gone, and predicts what came next then.

For every lag in the window it keeps how many rounds in a row have agreed with those that many
rounds before. That costs the same each round, however long the match.
"""

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.kernels import short, vector_kernel
from outread.prediction.history import OWN, RIVAL, SIDES, WINDOW, History
from outread.prediction.records import Record, fixed, learnt

BOTH = 2
STREAMS = 3
LONGEST = 31
LIMITS = (1, 2, 3, 5, LONGEST)
"""Matches longer than a limit count as equal, and the latest of them is taken."""
COLUMNS = STREAMS * len(LIMITS)


class Matches(Record):
    lengths: Ints = learnt(np.int16, STREAMS, WINDOW, below=LONGEST + 1)
    recency: Ints = fixed(np.int16, WINDOW)
    """`WINDOW - 1 - lag`. Read from memory, it keeps the loops in 16 bits."""


def set_up(matches: Matches, history: History) -> None:
    matches.recency[:] = np.arange(WINDOW)[::-1]


@vector_kernel
def guess(matches: Matches, history: History, guesses: Floats, first: int) -> int:
    _extend(matches, history)
    column = first
    for stream in range(STREAMS):
        for limit in LIMITS:
            lag = _best_lag(matches, stream, short(limit))
            for side in range(SIDES):
                size = history.sizes[side]
                for move in range(size):
                    guesses[side, move, column] = 0 if lag else 1 / size
                if lag:
                    guesses[side, history.moves[side, lag - 1], column] = 1
            column += 1
    return column


@vector_kernel
def _extend(matches: Matches, history: History) -> None:
    lengths, oldest = matches.lengths, short(max(WINDOW - history.rounds, 0))
    for side in range(SIDES):
        latest = history.moves[side, 0]
        for lag in range(WINDOW):
            agrees = (history.moves[side, lag] == latest) & (matches.recency[lag] >= oldest)
            longer = min(short(lengths[side, lag] + 1), short(LONGEST))
            lengths[side, lag] = longer if agrees else short(0)
        lengths[side, 0] = 0
    for lag in range(WINDOW):
        lengths[BOTH, lag] = min(lengths[RIVAL, lag], lengths[OWN, lag])


@vector_kernel
def _best_lag(matches: Matches, stream: int, limit: int) -> int:
    """The lag of the longest match, or 0. Length and lag share 16 bits, so one `max` finds both."""
    best = short(0)
    for lag in range(WINDOW):
        length = min(matches.lengths[stream, lag], limit)
        best = max(best, short(length * WINDOW + matches.recency[lag]))
    return WINDOW - 1 - best % WINDOW
