"""Mean payoff a round against Axelrod's short-run strategies, in that library's own matches.

Matches last 200 rounds, which nobody is told. Sorted by name, the strategies go in turn to the half
on which the reader's constants were chosen and to the half that was held out.
"""

import math
from typing import Annotated, Any

import axelrod
import numpy as np
import typer

from benchmarks.throws import mean_of
from outread.catalog import axelrod_player
from outread.cli.output import show_table
from outread.core.arrays import Floats
from outread.core.seeds import derive_seed

ROUNDS = 200
FIELD = sorted(axelrod.short_run_time_strategies, key=lambda strategy: strategy.__name__)
PEERS = (
    "EvolvedLookerUp2_2_2",
    "EvolvedFSM16",
    "EvolvedANNNoise05",
    "EvolvedFSM16Noise05",
    "OmegaTFT",
    "TitForTat",
)


def earned(player: Any, rival: Any, noise: float, seed: int) -> float:
    told = {"length": math.inf, "game": axelrod.Game(), "noise": noise}
    match = axelrod.Match((player, rival), ROUNDS, noise=noise, match_attributes=told, seed=seed)
    match.play()
    return float(match.final_score_per_turn()[0])


def against_field(player: Any, noise: float, repetitions: int, seed: int) -> Floats:
    """[repetition, rival]. Every player meets the same seeds."""
    return np.array(
        [
            [
                earned(player, rival(), noise, derive_seed(seed, run, rival.__name__) % 2**32)
                for rival in FIELD
            ]
            for run in range(repetitions)
        ]
    )


def main(
    repetitions: Annotated[int, typer.Option(min=1, help="Matches against each strategy.")] = 3,
    every_peer: Annotated[bool, typer.Option(help="Measure all of the field, in hours.")] = False,
    seed: int = 0,
) -> None:
    peers = FIELD if every_peer else [getattr(axelrod, name) for name in PEERS]
    players = {"reader": axelrod_player()} | {peer.__name__: peer() for peer in peers}
    for noise in (0, 0.05):
        payoffs = {
            name: against_field(player, noise, repetitions, seed)
            for name, player in players.items()
        }
        show_table(
            ["player", "all (95% interval)", "tuning half", "held-out half"],
            [
                [name, mean_of(runs.mean(axis=1), ".3f")]
                + [f"{runs[:, half::2].mean():.3f}" for half in (0, 1)]
                for name, runs in sorted(payoffs.items(), key=lambda each: -each[1].mean())
            ],
            title=f"{len(FIELD)} strategies, noise {noise:.0%}",
        )


if __name__ == "__main__":
    typer.run(main)
