"""Odds for the rival's next move on any table, learnt online in bounded time and memory.

predictors -> experts' votes -> mixers' opinions -> the hedge -> odds
                       the prior on people --^
"""

import numpy as np

from outread.core.arrays import Array, Floats, Ints
from outread.core.kernels import vector_kernel
from outread.prediction import hedge, history, mixers, panel, prior
from outread.prediction.floats import softmax
from outread.prediction.hedge import OPINIONS, PRIOR
from outread.prediction.history import MOST_MOVES, OWN, RIVAL, SIDES, cycle_order, record_round
from outread.prediction.records import Record, fixed, part

HEAD_START = 3.0
"""How far ahead of the mixers the prior starts, in nats."""
NO_MOVE = -1

SOURCES = {
    "the last few rounds": slice(0, 2),
    "what has paid in the long run": slice(2, mixers.FIRST_POSTERIOR),
    "the one pattern that fits best": slice(mixers.FIRST_POSTERIOR, mixers.FIRST_REGRESSION),
    "many small patterns together": slice(mixers.FIRST_REGRESSION, PRIOR),
    "how people tend to play": slice(PRIOR, OPINIONS),
}


class Mind(Record):
    history: "history.History" = part(history.History)
    panel: "panel.Panel" = part(panel.Panel)
    mixers: "mixers.Mixers" = part(mixers.Mixers)
    prior: "prior.Prior" = part(prior.Prior)
    hedge: "hedge.Hedge" = part(hedge.Hedge)
    opinions: int = fixed(np.int64)
    places: Ints = fixed(np.int64, SIDES, MOST_MOVES)
    """Where each move stands in the order that the parts use."""


class Forecaster:
    """Forecasts the rival of a player who gets `payoffs[own, rival]`. `odds` is kept up to date.

    On a three-move cycle it also draws on the prior: the shipped one, or other `weights`.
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
        mind.opinions = OPINIONS if cycle else PRIOR
        history.set_up(mind.history, payoffs[np.ix_(rows, columns)])
        panel.set_up(mind.panel, mind.history)
        mixers.set_up(mind.mixers)
        if cycle:
            prior.set_up(mind.prior, weights or prior.shipped_weights())
            mind.hedge.head_starts[PRIOR] = HEAD_START
        _step(self.block, NO_MOVE, NO_MOVE, self.odds)

    def learn(self, own: int, rival: int) -> None:
        if not (0 <= own < self._sizes[0] and 0 <= rival < self._sizes[1]):
            raise IndexError(f"({own}, {rival}) is outside the table")
        _step(self.block, own, rival, self.odds)

    def sources(self) -> list[tuple[str, float]]:
        """What the odds rest on, in words, with the weight of each, the heaviest first."""
        mind = Mind.view(self.block)
        weights = mind.hedge.weights[: mind.opinions]
        found = [(label, weights[which]) for label, which in SOURCES.items()]
        shares = [(label, min(float(each.sum()), 1.0)) for label, each in found if len(each)]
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
        hedge.learn(mind.hedge, mind.history, mind.opinions)
    panel.consult(mind.panel, mind.history)
    mixers.opine(mind.mixers, size, mind.panel.votes, opinions)
    if mind.opinions > PRIOR:
        prior.expect(mind.prior, mind.history, mind.panel.guesses, opinions[PRIOR])
        softmax(opinions[PRIOR], size)
    hedge.combine(mind.hedge, size, mind.opinions)
    for move in range(size):
        odds[move] = 0
        for opinion in range(mind.opinions):
            place = mind.places[RIVAL, move]
            odds[move] += mind.hedge.weights[opinion] * mind.hedge.tempered[opinion, place]
    total = 0.0
    for move in range(size):
        total += odds[move]
    for move in range(size):
        odds[move] /= total
