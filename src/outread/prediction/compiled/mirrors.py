"""Models of a rival that is itself an ensemble of experts."""

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.kernels import vector_kernel, wide
from outread.prediction.compiled import counts, matches, selectors, sharpened
from outread.prediction.compiled.history import History
from outread.prediction.compiled.records import MOST_MOVES, Record, field, part, scratch
from outread.prediction.compiled.selectors import Selectors
from outread.prediction.design import DESIGN
from outread.prediction.history import OWN, RIVAL, SIDES
from outread.prediction.matches import STREAMS
from outread.prediction.panel import DEPTHS

PLAIN_COLUMNS = counts.COLUMNS + sharpened.COLUMNS + matches.COLUMNS
PLAIN_EXPERTS = SIDES * DEPTHS * PLAIN_COLUMNS
LONGEST = SIDES * DEPTHS * STREAMS
FOLLOWERS, MATCHERS = len(DESIGN.followers), len(DESIGN.matchers)
COLUMNS = 1 + FOLLOWERS


class Mirrors(Record):
    followers: Selectors = part(selectors.sized(FOLLOWERS, PLAIN_EXPERTS))
    matchers: Selectors = part(selectors.sized(MATCHERS, LONGEST))
    bluffers: Selectors = part(selectors.sized(MATCHERS, LONGEST))
    chooser: Selectors = part(selectors.sized(1, 2 * MATCHERS))
    longest: Ints = field(np.int64, LONGEST)
    lines: Floats = field(np.float32, MOST_MOVES, 2 * MATCHERS)
    pool: Floats = scratch(np.float32, MOST_MOVES, LONGEST)
    odds: Floats = scratch(np.float32, MOST_MOVES)
    guesses: Floats = scratch(np.float32, COLUMNS, MOST_MOVES)


@vector_kernel
def learn(mirrors: Mirrors, history: History, votes: Floats) -> None:
    size = history.sizes[RIVAL]
    beats_us = history.gains[RIVAL][:size]
    _gather(mirrors, votes, size)
    selectors.learn(mirrors.followers, votes, beats_us)
    selectors.learn(mirrors.matchers, mirrors.pool, beats_us)
    selectors.learn(mirrors.bluffers, mirrors.pool, history.gains[OWN][:size])
    selectors.learn(mirrors.chooser, mirrors.lines, beats_us)


@vector_kernel
def guess(mirrors: Mirrors, history: History, votes: Floats) -> None:
    size = history.sizes[RIVAL]
    odds, lines = mirrors.odds[:size], mirrors.lines
    _gather(mirrors, votes, size)
    for line in range(MATCHERS):
        selectors.select(mirrors.matchers, line, mirrors.pool, odds)
        for move in range(size):
            lines[move, line], lines[move, MATCHERS + line] = odds[move], 0
        selectors.select(mirrors.bluffers, line, mirrors.pool, odds)
        for move in range(size):
            lines[history.replies[OWN, history.replies[RIVAL, move]], MATCHERS + line] += odds[move]
    selectors.select(mirrors.chooser, wide(0), lines, mirrors.guesses[0][:size])
    for follower in range(FOLLOWERS):
        selectors.select(mirrors.followers, follower, votes, mirrors.guesses[1 + follower][:size])


@vector_kernel
def _gather(mirrors: Mirrors, votes: Floats, size: int) -> None:
    for move in range(size):
        for expert in range(LONGEST):
            mirrors.pool[move, expert] = votes[move, mirrors.longest[expert]]
