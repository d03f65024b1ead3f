"""The predictors, and the experts that are made from their guesses.

A predictor's `guess(state, history, guesses, first)` takes in the latest round, writes
`guesses[side, move, column]` from the column `first` on, and returns the next free column.
"""

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.kernels import vector_kernel
from outread.prediction.compiled import counts, matches, mirrors, sharpened
from outread.prediction.compiled.history import History
from outread.prediction.compiled.mirrors import PLAIN_COLUMNS, PLAIN_EXPERTS
from outread.prediction.compiled.records import MOST_MOVES, Record, field, part, scratch
from outread.prediction.history import RIVAL, SIDES
from outread.prediction.panel import DEPTHS

EXPERTS = PLAIN_EXPERTS + DEPTHS * mirrors.COLUMNS


class Panel(Record):
    counts: "counts.Counts" = part(counts.Counts)
    sharpened: "sharpened.Sharpened" = part(sharpened.Sharpened)
    matches: "matches.Matches" = part(matches.Matches)
    mirrors: "mirrors.Mirrors" = part(mirrors.Mirrors)
    votes: Floats = field(np.float32, MOST_MOVES, EXPERTS)
    leads_to: Ints = field(np.uint8, SIDES, DEPTHS, MOST_MOVES)
    guesses: Floats = scratch(np.float32, SIDES, MOST_MOVES, PLAIN_COLUMNS)


@vector_kernel
def consult(panel: Panel, history: History) -> None:
    """Take in the latest round, and fill `votes` for the next."""
    mirrors.learn(panel.mirrors, history, panel.votes)
    column = counts.guess(panel.counts, history, panel.guesses, 0)
    column = sharpened.guess(panel.sharpened, history, panel.guesses, column)
    matches.guess(panel.matches, history, panel.guesses, column)
    _second_guess(panel, history)
    mirrors.guess(panel.mirrors, history, panel.votes)
    for depth in range(DEPTHS):
        for move in range(history.sizes[RIVAL]):
            votes = panel.votes[panel.leads_to[RIVAL, depth, move], PLAIN_EXPERTS:]
            for mirror in range(mirrors.COLUMNS):
                votes[depth * mirrors.COLUMNS + mirror] += panel.mirrors.guesses[mirror, move]


@vector_kernel
def _second_guess(panel: Panel, history: History) -> None:
    for move in range(history.sizes[RIVAL]):
        for expert in range(EXPERTS):
            panel.votes[move, expert] = 0
    for side in range(SIDES):
        for depth in range(DEPTHS):
            first = (side * DEPTHS + depth) * PLAIN_COLUMNS
            for move in range(history.sizes[side]):
                votes = panel.votes[panel.leads_to[side, depth, move], first:]
                for column in range(PLAIN_COLUMNS):
                    votes[column] += panel.guesses[side, move, column]
