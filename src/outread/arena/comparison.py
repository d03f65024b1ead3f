"""Games between two players, taken in pairs until they decide which is better."""

from dataclasses import dataclass, field

from outread.arena.evidence import Evidence, Verdict
from outread.arena.series import GameResult
from outread.arena.tally import PairingTally, Repeats
from outread.core.game import Json


@dataclass
class Comparison:
    tally: PairingTally = field(default_factory=PairingTally)
    repeats: Repeats = field(default_factory=Repeats)
    evidence: Evidence = field(default_factory=Evidence)
    verdict: Verdict = "undecided"
    _first_of_pair: float = 0

    def add(self, result: GameResult) -> None:
        self.tally.add_series([result])
        self.repeats.add(result)
        if result.number % 2 == 0:
            self._first_of_pair = result.points
        else:
            self.evidence.add(self._first_of_pair, result.points)
            self.verdict = self.evidence.verdict

    def as_json(self) -> Json:
        counts = self.tally.as_json()
        del counts["interval"]  # It is for a number of games that was fixed in advance.
        return {
            "verdict": self.verdict,
            **counts,
            "share": self.tally.share,
            "share_interval": self.evidence.interval(),
            "repeats": self.repeats.count,
            "warnings": [warning] if (warning := self.repeats.warning()) else [],
        }
