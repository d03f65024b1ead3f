"""Games between two players, taken in pairs until they decide which is better."""

from outread.arena.evidence import Evidence, Verdict
from outread.arena.exact import Exactness
from outread.arena.plan import Plan, Slot
from outread.arena.series import GameResult
from outread.arena.tally import PairingTally, Repeats, seat_warning
from outread.core.game import Json
from outread.core.intervals import Interval


class Comparison:
    def __init__(self, plan: Plan) -> None:
        self.tally, self.repeats, self.evidence = PairingTally(), Repeats(), Evidence()
        self.verdict: Verdict = "undecided"
        self.exact = False
        self._pairing, self._exactness = plan.pairing(0, 1), Exactness()
        self._first_of_pair = 0.0

    @property
    def is_over(self) -> bool:
        return self.exact or self.verdict != "undecided"

    def add(self, slot: Slot, result: GameResult) -> None:
        self.tally.add_series([result])
        self.repeats.add(result)
        if slot.number % 2 == 0:
            self._first_of_pair = result.points
            return
        self.evidence.add(self._first_of_pair, result.points)
        self.exact = self._exactness.holds(self._pairing, self.repeats)
        if not self.exact:
            self.verdict = self.evidence.verdict
        elif self.tally.share != 0.5:
            self.verdict = "better" if self.tally.share > 0.5 else "worse"

    def as_json(self) -> Json:
        counts, share = self.tally.as_json(), self.tally.share
        del counts["interval"]  # It is for a number of games that was fixed in advance.
        warnings = (
            None if self.exact else self.repeats.warning(),
            seat_warning(self._pairing.game, self._pairing.rules, [self.tally]),
        )
        return {
            "verdict": self.verdict,
            **counts,
            "exact": self.exact,
            "share": share,
            "share_interval": Interval(share, share) if self.exact else self.evidence.interval(),
            "repeats": self.repeats.count,
            "warnings": [*filter(None, warnings)],
        }
