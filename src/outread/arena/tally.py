"""Results added up from A's side, in constant memory."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import fmean

from outread.arena.series import GameResult
from outread.core.game import Json
from outread.core.intervals import Interval, RunningMean, share_interval


@dataclass
class Tally:
    wins: int = 0
    draws: int = 0
    losses: int = 0
    margin: RunningMean = field(default_factory=RunningMean)
    forfeits: Counter[str] = field(default_factory=Counter)

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def win_interval(self) -> Interval:
        return share_interval(self.wins, self.games)

    def add(self, series: Sequence[GameResult]) -> None:
        """Count games between the same two players. They are one sample of the margin, not many."""
        for result in series:
            self.wins += result.points == 1
            self.draws += result.points == 0.5
            self.losses += result.points == 0
            if result.forfeit:
                self.forfeits[result.forfeit] += 1
        self.margin.add(fmean(result.margin for result in series))

    def as_json(self) -> Json:
        return {
            "games": self.games,
            "wins": self.wins,
            "draws": self.draws,
            "losses": self.losses,
            "mean_score": self.margin.mean,
            "interval": self.margin.interval(),
            "forfeits": dict(self.forfeits),
        }
