"""How strongly a tally speaks for each habit, in a way that survives being looked at every round.

The evidence is a likelihood ratio: "follows the rule some of the time" against "plays at chance",
averaged over how much of the time. At chance it is a martingale, so by Ville's inequality it ever
reaches 1/α with probability at most α. Each habit gets a share of α, and the shares add up to 1.

Two ways of playing are blameless: the table's equilibrium, and every move equally often. A rule is
judged against whichever makes it look less surprising.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.prediction.habits.rules import PLAUSIBLE, Rule, list_rules
from outread.prediction.habits.situations import PERIOD_STARTS, PERIODS, Situations

ALPHA = 0.05
STRENGTHS = np.array([0.05, 0.15, 0.3, 0.5, 0.7, 0.95])
"""How much of the time a habit might be followed."""
SEQUENCE_SHARES = PLAUSIBLE * 3 / PERIODS


class Finding(NamedTuple):
    rule: Rule
    log_p: float
    times: int
    trials: int
    chance: float


class HabitTest:
    """The significance test of every habit in one table. It holds nothing about any person."""

    def __init__(
        self, moves: Sequence[str], rival_moves: Sequence[str], payoffs: Floats, equilibrium: Floats
    ) -> None:
        self.moves = moves
        self.situations = Situations(len(moves), len(rival_moves))
        self.rules = list_rules(moves, rival_moves, payoffs, self.situations)
        self.blameless = np.stack((np.full(len(moves), 1 / len(moves)), equilibrium))
        self.chances = np.stack((self.blameless.max(axis=0), 1 - self.blameless.min(axis=0)))
        """`chances[avoids, move]`: how often luck alone keeps to a rule about that move."""
        self._kept = np.log1p(STRENGTHS * (1 / self.chances[..., None] - 1))
        self._broken = np.log1p(-STRENGTHS)

        sizes = [len(rule.moves) for rule in self.rules]
        self._starts = np.cumsum(sizes) - sizes
        self._situations = np.concatenate([rule.situations for rule in self.rules])
        self._moves = np.concatenate([rule.moves for rule in self.rules])
        self._avoids = np.repeat([int(rule.avoids) for rule in self.rules], sizes)
        shares = np.concatenate(([rule.share for rule in self.rules], SEQUENCE_SHARES))
        self._log_shares = np.log(shares / shares.sum())

    def findings(self, tally: Ints) -> list[Finding]:
        """Every habit that luck would not explain, the surest first."""
        ratios = np.concatenate((self._weigh_rules(tally), self._weigh_sequences(tally)))
        log_p = -(_log_mean_exp(ratios) + self._log_shares)
        found = np.flatnonzero(log_p <= np.log(ALPHA))
        return [
            self._finding(rule, float(log_p[index]), tally)
            for index in found[np.argsort(log_p[found], kind="stable")]
            for rule in self._rule(int(index), tally)
        ]

    def _weigh_rules(self, tally: Ints) -> Floats:
        played = tally[self._situations, self._moves]
        trials = tally.sum(axis=1)[self._situations]
        kept = np.where(self._avoids, trials - played, played)
        terms = kept[:, None] * self._kept[self._avoids, self._moves]
        return np.add.reduceat(terms + (trials - kept)[:, None] * self._broken, self._starts)

    def _weigh_sequences(self, tally: Ints) -> Floats:
        """The ratio for each period, averaged over every sequence of that length."""
        played = tally[self.situations.in_cycle][:, None, :]
        others = played.sum(axis=2, keepdims=True) - played
        terms = played * self._kept[0].T + others * self._broken[:, None]
        return np.add.reduceat(_log_mean_exp(terms), PERIOD_STARTS)

    def _rule(self, index: int, tally: Ints) -> Iterator[Rule]:
        """The rule with this number, or the likeliest sequence unless it is a single move."""
        if index < len(self.rules):
            yield self.rules[index]
            return
        period = index - len(self.rules)
        places = self.situations.in_cycle[PERIOD_STARTS[period] :][: PERIODS[period]]
        sequence = (tally[places] * np.log1p(1 / self.chances[0])).argmax(axis=1)
        if np.ptp(sequence):
            words = "You cycle through " + ", ".join(self.moves[move] for move in sequence)
            yield Rule(
                "cycle", words, float(SEQUENCE_SHARES[period]), places, sequence, fitted=True
            )

    def _finding(self, rule: Rule, log_p: float, tally: Ints) -> Finding:
        trials = tally[rule.situations].sum(axis=1)
        played, total = int(tally[rule.situations, rule.moves].sum()), int(trials.sum())
        chance = float(trials @ self.chances[int(rule.avoids), rule.moves]) / total
        return Finding(rule, log_p, total - played if rule.avoids else played, total, chance)


def _log_mean_exp(values: Floats) -> Floats:
    top = values.max(axis=-1)
    result: Floats = top + np.log(np.exp(values - top[..., None]).mean(axis=-1))
    return result
