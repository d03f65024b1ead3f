"""Odds for the rival's next move on any table, learnt online in bounded time and memory.

Predictors guess, and their guesses become experts' votes (`panel`). Several `mixers` turn the votes
into opinions, and the `hedge` weighs those into one. One more opinion starts ahead of the others:
the `prior` on people in a three-move cycle, and on any other table the plain count of moves.
"""

import numpy as np

from outread.core.arrays import Array, Floats, Ints
from outread.core.kernels import vector_kernel
from outread.prediction import hedge, history, mixers, panel, prior
from outread.prediction.counts import PLAIN_COUNT
from outread.prediction.hedge import PRIOR
from outread.prediction.history import MOST_MOVES, OWN, RIVAL, SIDES, cycle_order, record_round
from outread.prediction.records import Record, fixed, part

NO_MOVE = -1

SOURCES = {
    "the last few rounds": slice(0, 2),
    "what has paid in the long run": slice(2, mixers.FIRST_POSTERIOR),
    "the one pattern that fits best": slice(mixers.FIRST_POSTERIOR, mixers.FIRST_REGRESSION),
    "many small patterns together": slice(mixers.FIRST_REGRESSION, PRIOR),
}


class Mind(Record):
    history: "history.History" = part(history.History)
    panel: "panel.Panel" = part(panel.Panel)
    mixers: "mixers.Mixers" = part(mixers.Mixers)
    prior: "prior.Prior" = part(prior.Prior)
    hedge: "hedge.Hedge" = part(hedge.Hedge)
    is_cycle: bool = fixed(np.bool_)
    places: Ints = fixed(np.int64, SIDES, MOST_MOVES)
    """Where each move stands in the order that the parts use."""


class Forecaster:
    """Forecasts the rival of a player who gets `payoffs[own, rival]`. `odds` is kept up to date.

    On a three-move cycle the prior has the shipped weights, unless other `weights` are given.
    The constructor compiles all that `learn` needs.
    """

    def __init__(self, payoffs: Floats, weights: prior.Weights | None = None) -> None:
        self.block = Mind.block()
        self.odds: Floats = np.zeros(payoffs.shape[1])
        self._sizes = payoffs.shape
        cycle = cycle_order(payoffs)
        rows, columns = cycle or map(list, map(range, payoffs.shape))
        mind = Mind.view(self.block)
        mind.places[OWN, rows], mind.places[RIVAL, columns] = range(len(rows)), range(len(columns))
        mind.is_cycle = cycle is not None
        history.set_up(mind.history, payoffs[np.ix_(rows, columns)])
        panel.set_up(mind.panel, mind.history)
        mixers.set_up(mind.mixers)
        if cycle:
            prior.set_up(mind.prior, weights or prior.shipped_weights())
        _step(self.block, NO_MOVE, NO_MOVE, self.odds)

    def learn(self, own: int, rival: int) -> None:
        if not (0 <= own < self._sizes[0] and 0 <= rival < self._sizes[1]):
            raise IndexError(f"({own}, {rival}) is outside the table")
        _step(self.block, own, rival, self.odds)

    def sources(self) -> list[tuple[str, float]]:
        """What the odds rest on, in words, with the weight of each, the heaviest first."""
        mind = Mind.view(self.block)
        first = "how people tend to play" if mind.is_cycle else "how often you play each move"
        shares = [
            (label, min(float(mind.hedge.weights[which].sum()), 1.0))
            for label, which in (SOURCES | {first: slice(PRIOR, None)}).items()
        ]
        return sorted(shares, key=lambda share: -share[1])

    def memory(self) -> dict[str, Array]:
        """The very arrays that `learn` changes. After filling them from a file, call `check`."""
        return Mind.memory(self.block) | {"odds": self.odds}

    def check(self) -> None:
        if not Mind.is_sound(self.block):
            raise ValueError("its memory points outside itself")


@vector_kernel
def _step(block: Array, own: int, rival: int, odds: Floats) -> None:
    mind = block[0]
    size, opinions = len(odds), mind.hedge.opinions
    if rival != NO_MOVE:
        record_round(mind.history, mind.places[OWN, own], mind.places[RIVAL, rival])
        mixers.learn(mind.mixers, mind.history, mind.panel.votes, opinions)
        hedge.learn(mind.hedge, mind.history)
    panel.consult(mind.panel, mind.history)
    mixers.opine(mind.mixers, size, mind.panel.votes, opinions)
    if mind.is_cycle:
        prior.expect(mind.prior, mind.history, mind.panel.guesses, opinions[PRIOR])
    else:
        for move in range(size):
            opinions[PRIOR, move] = mind.panel.guesses[RIVAL, move, PLAIN_COUNT]
    hedge.combine(mind.hedge, size)
    total = 0.0  # In double precision, so that the odds add up to 1 for those who check.
    for move in range(size):
        total += mind.hedge.odds[move]
    for move in range(size):
        odds[move] = mind.hedge.odds[mind.places[RIVAL, move]] / total
