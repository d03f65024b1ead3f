"""Mean payoff a round against Axelrod's short-run strategies, in that library's own matches.

Matches last 200 rounds, which nobody is told. Sorted by name, the strategies go in turn to the half
on which the reader's constants were chosen and to the half that was held out.
"""

import math
from collections.abc import Sequence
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
STANDARD = (3.0, 0.0, 5.0, 1.0)
PEERS = (
    "EvolvedLookerUp2_2_2",
    "EvolvedFSM16",
    "EvolvedANNNoise05",
    "EvolvedFSM16Noise05",
    "OmegaTFT",
    "TitForTat",
)


def accepts(strategy: Any, payoffs: Sequence[float]) -> bool:
    """Some zero-determinant strategies exist only for some payoffs."""
    try:
        strategy().set_match_attributes(game=axelrod.Game(*payoffs))
    except (ArithmeticError, ValueError):
        return False
    return True


def earned(
    player: Any, rival: Any, noise: float, seed: int, payoffs: Sequence[float] = STANDARD
) -> float:
    game = axelrod.Game(*payoffs)
    told = {"length": math.inf, "game": game, "noise": noise}
    match = axelrod.Match(
        (player, rival), ROUNDS, game=game, noise=noise, match_attributes=told, seed=seed
    )
    match.play()
    return float(match.final_score_per_turn()[0])


def against_field(
    player: Any,
    noise: float,
    repetitions: int,
    seed: int,
    field: Sequence[Any] = FIELD,
    payoffs: Sequence[float] = STANDARD,
) -> Floats:
    """[repetition, rival]. Every player meets the same seeds."""
    return np.array(
        [
            [
                earned(
                    player, rival(), noise, derive_seed(seed, run, rival.__name__) % 2**32, payoffs
                )
                for rival in field
            ]
            for run in range(repetitions)
        ]
    )


def main(
    repetitions: Annotated[int, typer.Option(min=1, help="Matches against each strategy.")] = 3,
    every_peer: Annotated[bool, typer.Option(help="Measure all of the field, in hours.")] = False,
    seed: int = 0,
    table: Annotated[
        tuple[float, float, float, float], typer.Option(metavar="R S T P", help="The payoffs.")
    ] = STANDARD,
) -> None:
    field = [strategy for strategy in FIELD if accepts(strategy, table)]
    is_held_out = np.array([strategy in FIELD[1::2] for strategy in field])
    peers = field if every_peer else [getattr(axelrod, name) for name in PEERS]
    players = {"reader": axelrod_player()} | {peer.__name__: peer() for peer in peers}
    for noise in (0, 0.05):
        payoffs = {
            name: against_field(player, noise, repetitions, seed, field, table)
            for name, player in players.items()
        }
        show_table(
            ["player", "all (95% interval)", "tuning half", "held-out half"],
            [
                [name, mean_of(runs.mean(axis=1), ".3f")]
                + [f"{runs[:, half].mean():.3f}" for half in (~is_held_out, is_held_out)]
                for name, runs in sorted(payoffs.items(), key=lambda each: -each[1].mean())
            ],
            title=f"{len(field)} strategies, noise {noise:.0%}",
        )


if __name__ == "__main__":
    typer.run(main)
