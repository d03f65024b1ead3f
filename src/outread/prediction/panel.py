"""The predictors, and the experts that are made from their guesses.

A predictor is a module with a `Record` for its state, a number of `COLUMNS`, and a kernel

    guess(state, history, guesses, first) -> the next free column

which takes in the latest round and writes `guesses[side, move, column]`: odds for both sides' next
moves. To add one, write that file and name it below.

Each guess makes three experts, which vote on the rival's move: the rival may play as guessed, or
see our answer coming and answer that, or go one step further. A guess about our own move makes
three more, starting from the rival's answer to it. In a three-move cycle these are its rotations.
"""

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.kernels import vector_kernel
from outread.prediction import counts, matches, selectors, sharpened
from outread.prediction.history import MOST_MOVES, OWN, RIVAL, SIDES, History
from outread.prediction.records import Record, fixed, learnt, part
from outread.prediction.selectors import SHARPNESS, Selector

DEPTHS = 3
COLUMNS = counts.COLUMNS + sharpened.COLUMNS + matches.COLUMNS
PLAIN_EXPERTS = SIDES * DEPTHS * COLUMNS

MIRRORS = selectors.settings(
    Selector(0.9, 1.5), Selector(0.96, 1), Selector(0.985, 3), Selector(1, 0.5, drop=1)
)
"""Models of a rival that is itself an ensemble, and plays whatever would have beaten us lately."""
EXPERTS = PLAIN_EXPERTS + DEPTHS * len(MIRRORS)


class Panel(Record):
    counts: "counts.Counts" = part(counts.Counts)
    sharpened: "sharpened.Sharpened" = part(sharpened.Sharpened)
    matches: "matches.Matches" = part(matches.Matches)
    mirror_scores: Floats = learnt(np.float32, len(MIRRORS), PLAIN_EXPERTS)
    guesses: Floats = fixed(np.float32, SIDES, MOST_MOVES, COLUMNS)
    votes: Floats = learnt(np.float32, MOST_MOVES, EXPERTS)
    """`votes[rival's move, expert]`, the odds that each expert gives."""
    leads_to: Ints = fixed(np.uint8, SIDES, DEPTHS, MOST_MOVES)
    """The rival's move that a guessed move leads to, at each depth of second-guessing."""
    odds: Floats = fixed(np.float32, MOST_MOVES)
    scratch: Floats = fixed(np.float32, EXPERTS)


def set_up(panel: Panel, history: History) -> None:
    counts.set_up(panel.counts, history)
    matches.set_up(panel.matches, history)
    ours, theirs = history.replies[RIVAL], history.replies[OWN]
    for side, moves in ((RIVAL, np.arange(MOST_MOVES)), (OWN, theirs)):
        for depth in range(DEPTHS):
            panel.leads_to[side, depth] = moves
            moves = theirs[ours[moves]]


@vector_kernel
def consult(panel: Panel, history: History) -> None:
    """Take in the latest round, and fill `votes` for the next."""
    size = history.sizes[RIVAL]
    if history.rounds:
        gains = history.payoffs[RIVAL, :size, history.moves[OWN, 0]]
        selectors.score(panel.mirror_scores, MIRRORS, panel.votes, gains, panel.scratch)
    column = counts.guess(panel.counts, history, panel.guesses, 0)
    column = sharpened.guess(panel.sharpened, history, panel.guesses, column)
    matches.guess(panel.matches, history, panel.guesses, column)
    _second_guess(panel, history)
    for mirror in range(len(MIRRORS)):
        scores, sharpness = panel.mirror_scores[mirror], MIRRORS[mirror, SHARPNESS]
        selectors.select(scores, sharpness, panel.votes, panel.odds[:size], panel.scratch)
        for depth in range(DEPTHS):
            expert = PLAIN_EXPERTS + mirror * DEPTHS + depth
            for move in range(size):
                panel.votes[panel.leads_to[RIVAL, depth, move], expert] += panel.odds[move]


@vector_kernel
def _second_guess(panel: Panel, history: History) -> None:
    for move in range(history.sizes[RIVAL]):
        for expert in range(EXPERTS):
            panel.votes[move, expert] = 0
    for side in range(SIDES):
        for depth in range(DEPTHS):
            first = (side * DEPTHS + depth) * COLUMNS
            for move in range(history.sizes[side]):
                votes = panel.votes[panel.leads_to[side, depth, move], first:]
                for column in range(COLUMNS):
                    votes[column] += panel.guesses[side, move, column]
