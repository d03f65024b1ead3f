"""Two players against the same rivals with the same seeds, until it is plain which scores more."""

from collections import defaultdict
from collections.abc import Iterator
from statistics import fmean

from outread.arena.difference import Difference
from outread.arena.evidence import Verdict
from outread.arena.exact import Exactness
from outread.arena.plan import Pair, Plan, Slot
from outread.arena.series import GameResult
from outread.arena.tally import PairingTally, Repeats, forfeits_of, seat_warning
from outread.core.game import Json

A, B = 0, 1


class FieldComparison:
    """Games come in rounds: against each rival in turn, A's and then B's.

    `measure` is what counts: `score` (its lead), `payoff` (its own, a round), or `share` of the
    points, where only winning matters.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        only_wins = plan.rules.kaggle_rules or not plan.game.simultaneous
        self.measure = "payoff" if plan.game.general_sum else "share" if only_wins else "score"
        self.tallies: dict[Pair, PairingTally] = defaultdict(PairingTally)
        self.repeats: dict[Pair, Repeats] = defaultdict(Repeats)
        self.difference = Difference()
        self.verdict: Verdict = "undecided"
        self.exact = False
        self._exactness = Exactness()
        self._value_of_a = 0.0

    @property
    def is_over(self) -> bool:
        return self.exact or self.verdict != "undecided"

    def add(self, slot: Slot, result: GameResult) -> None:
        self.tallies[slot.a, slot.b].add_series([result])
        self.repeats[slot.a, slot.b].add(result)
        value = result.points if self.measure == "share" else result.margin
        value = result.payoffs[0] if result.payoffs else value
        if slot.a == A:
            self._value_of_a = value
            return
        self.difference.add(slot.b, self._value_of_a - value)
        if slot.b == self.plan.rivals[-1] and (slot.number + 1) % len(self.plan.rules.seats) == 0:
            self._judge()

    def _judge(self) -> None:
        self.exact = all(
            self._exactness.holds(self.plan.pairing(*pair), repeats)
            for pair, repeats in self.repeats.items()
        )
        if not self.exact:
            self.verdict = self.difference.verdict
        elif mean := round(self.difference.mean, 9):
            self.verdict = "better" if mean > 0 else "worse"

    def as_json(self) -> Json:
        mean, rivals = self.difference.mean, map(self._rival, self.plan.rivals)
        players = [self._player(A), self._player(B)]
        return {
            "verdict": self.verdict,
            "exact": self.exact,
            "games": sum(tally.games for tally in self.tallies.values()),
            "measure": self.measure,
            "difference": mean,
            "interval": (mean, mean) if self.exact else self.difference.interval(),
            "players": players,
            "rivals": sorted(rivals, key=lambda row: -abs(row["difference"])),
            "warnings": list(self._warnings()),
        }

    def _mean(self, pair: Pair) -> float:
        tally = self.tallies[pair]
        means = {"score": tally.margin.mean, "payoff": tally.payoff.mean, "share": tally.share}
        return means[self.measure]

    def _player(self, player: int) -> Json:
        pairs = [(player, rival) for rival in self.plan.rivals]
        counts = ("games", "wins", "draws", "losses")
        return {
            "player": self.plan.names[player],
            "mean": fmean(map(self._mean, pairs)),
            **{key: sum(getattr(self.tallies[pair], key) for pair in pairs) for key in counts},
            "forfeits": dict(forfeits_of(player, self.tallies).most_common()),
        }

    def _rival(self, rival: int) -> Json:
        difference = self.difference.rivals[rival]
        return {
            "rival": self.plan.names[rival],
            "a": self._mean((A, rival)),
            "b": self._mean((B, rival)),
            "difference": difference.mean,
            "interval": (difference.mean,) * 2 if self.exact else difference.interval(),
            "forfeits": dict(forfeits_of(rival, self.tallies).most_common()),
        }

    def _warnings(self) -> Iterator[str]:
        if warning := seat_warning(self.plan.game, self.plan.rules, self.tallies.values()):
            yield warning
        parts = self.difference.rivals.values()
        if not (self.exact or any(part.mean or part.squares for part in parts)):
            yield "A and B had the same result in every pair of games"
