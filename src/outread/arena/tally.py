"""Results added up from A's side, in constant memory."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from outread.arena.series import GameResult
from outread.core.game import Json
from outread.core.intervals import RunningMean
from outread.core.tally import Tally

MOST_CAUSES = 20
OTHER_CAUSES = "other causes"

REMEMBERED_GAMES = 2_000
WORRYING_REPEATS = 0.25


@dataclass
class PairingTally(Tally):
    """A tally with A's mean margin, and the forfeits by who forfeited ("A" or "B") and why."""

    margin: RunningMean = field(default_factory=RunningMean)
    forfeits: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add_series(self, series: Sequence[GameResult]) -> None:
        """Count games between the same two players. They are one sample of the margin, not many."""
        for result in series:
            self.add_points(result.points)
            if result.forfeit:
                self._add_forfeit("B" if result.points else "A", result.forfeit)
        self.margin.add(sum(result.margin for result in series) / len(series))

    def as_json(self) -> Json:
        return {
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "mean_score": self.margin.mean,
            "interval": self.margin.interval(),
            "forfeits": {
                f"{side} forfeits: {cause}": count
                for (side, cause), count in self.forfeits.most_common()
            },
        }

    def _add_forfeit(self, side: str, cause: str) -> None:
        known = (side, cause) in self.forfeits or len(self.forfeits) < MOST_CAUSES
        self.forfeits[side, cause if known else OTHER_CAUSES] += 1


@dataclass
class Repeats:
    """Counts the games that went move for move like one of the first distinct ones."""

    games: int = 0
    count: int = 0
    seen: set[str] = field(default_factory=set)

    def add(self, result: GameResult) -> None:
        self.games += 1
        if result.forfeit:
            return  # Forfeits are shown for themselves.
        if result.digest in self.seen:
            self.count += 1
        elif len(self.seen) < REMEMBERED_GAMES:
            self.seen.add(result.digest)

    def warning(self) -> str | None:
        if self.count <= WORRYING_REPEATS * self.games:
            return None
        return (
            f"{self.count:,} of the {self.games:,} games repeat an earlier one move for move, so "
            "the result rests on few distinct games and says little about any others"
        )
