"""How a run has gone, generation by generation."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from outread.reports.plots import figure, save_figure

SUREST_SHARE = 0.99


@dataclass(frozen=True)
class Generation:
    """`games`, `steps` and `elo` are totals. `gate` is its share of games against the best."""

    number: int
    games: int
    steps: int
    losses: dict[str, float]
    gate: float | None
    elo: float
    seconds: dict[str, float]

    @property
    def promoted(self) -> bool:
        return self.gate is None or self.gate > 0.5

    def __str__(self) -> str:
        gate = (
            "" if self.gate is None else f"won {self.gate:.0%} at the gate, {self.elo:+.0f} Elo, "
        )
        losses = ", ".join(f"{name} {loss:.3f}" for name, loss in self.losses.items())
        return (
            f"generation {self.number}: {self.games:,} games, {gate}"
            f"{sum(self.seconds.values()):.0f} s; losses: {losses}"
        )


def elo_gain(share: float | None) -> float:
    """What a gate adds to the best network's rating. Only wins count, so the total flatters."""
    if share is None or share <= 0.5:
        return 0.0
    share = min(share, SUREST_SHARE)
    return 400 * math.log10(share / (1 - share))


def plot_strength(history: Sequence[Generation], path: Path) -> None:
    with figure() as drawing:
        axes = drawing.subplots()
        promoted = [each for each in history if each.promoted]
        axes.step([each.games for each in history], [each.elo for each in history], where="post")
        axes.scatter(
            [each.games for each in promoted],
            [each.elo for each in promoted],
            s=12,
            label="promoted",
        )
        axes.set(xlabel="games played", ylabel="Elo over the first network, by the gates")
        axes.legend(loc="lower right")
        save_figure(drawing, path)
