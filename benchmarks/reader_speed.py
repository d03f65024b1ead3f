"""Time a round through `Opponent` beside greenberg's, and what a long match does to it."""

import time
import tracemalloc
from statistics import median
from typing import Annotated

import numpy as np
import pyspiel
import typer

from benchmarks.throws import PEERS, mean_of
from outread import Opponent
from outread.bridges.roshambo import THROWS
from outread.cli.output import show_table
from outread.games.matrix.rules import RPS_MOVES

MOVES = np.random.default_rng(0).integers(3, size=THROWS).tolist()
NAMES = [RPS_MOVES[move] for move in MOVES]


def time_opponent(foe: Opponent) -> float:
    """Microseconds a round, over a thousand."""
    start = time.process_time()
    for name in NAMES:
        foe.choose()
        foe.observe(name)
    return (time.process_time() - start) * 1e6 / THROWS


def time_greenberg() -> float:
    """The same for the C program, called straight through OpenSpiel."""
    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
    bot, state = pyspiel.make_roshambo_bot(0, "greenberg"), game.new_initial_state()
    start = time.process_time()
    for move in MOVES:
        state.apply_actions([bot.step(state), move])
    return (time.process_time() - start) * 1e6 / THROWS


def long_match(thousands: int) -> list[list[str]]:
    foe = Opponent(seed=0)
    times = [time_opponent(foe) for _ in range(thousands)]
    tracemalloc.start()
    foe, held = Opponent(seed=0), []
    for _ in range(thousands):
        time_opponent(foe)
        held.append(tracemalloc.get_traced_memory()[0] / 1e3)
    tracemalloc.stop()
    return [
        ["1,000", f"{median(times[:3]):.1f}", f"{held[0]:.0f}"],
        [f"{thousands * THROWS:,}", f"{median(times[-3:]):.1f}", f"{held[-1]:.0f}"],
    ]


def main(
    repeats: Annotated[int, typer.Option(min=2, help="Matches of 1,000 rounds.")] = 20,
    thousands: Annotated[int, typer.Option(min=3, help="Thousands of rounds in one.")] = 100,
) -> None:
    players = ("reader", *PEERS)
    times = np.array(
        [
            [time_greenberg(), *(time_opponent(Opponent("rps", each, seed=n)) for each in players)]
            for n in range(repeats)
        ]
    )
    show_table(
        ["player", "µs a round", "times greenberg's"],
        [
            [player, mean_of(column, ".1f"), mean_of(column / times[:, 0], ".2f")]
            for player, column in zip(("greenberg", *players), times.T, strict=True)
        ],
    )
    show_table(["round", "µs a round", "kB held"], long_match(thousands))


if __name__ == "__main__":
    typer.run(main)
