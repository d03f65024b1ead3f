"""Wins, draws and losses, counted from one player's side."""

from dataclasses import dataclass

from outread.core.intervals import Interval, share_interval


@dataclass
class Tally:
    wins: int = 0
    draws: int = 0
    losses: int = 0

    def add(self, winner: int | None, seat: int) -> None:
        """Count a match for the player in `seat`."""
        self.add_points(0.5 if winner is None else winner == seat)

    def add_points(self, points: float) -> None:
        """Count a match that earned 1, 0.5 or 0."""
        self.wins += points == 1
        self.draws += points == 0.5
        self.losses += points == 0

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def share(self) -> float:
        """The share of the points, in which a draw counts half."""
        return (self.wins + self.draws / 2) / self.games

    @property
    def interval(self) -> Interval:
        return share_interval(self.wins + self.draws / 2, self.games)
