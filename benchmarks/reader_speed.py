"""Time a round through `Opponent` beside greenberg's, a first game beside importing NumPy, and what
a long match does. Times are the processor's, so that other work on the machine counts for little.
"""

import os
import random
import resource
import subprocess
import sys
import tempfile
import time
import tracemalloc
from statistics import median
from typing import Annotated

import numpy as np
import pyspiel
import typer

from benchmarks.reader_context import situation
from benchmarks.throws import mean_of
from outread import Opponent
from outread.bridges.roshambo import THROWS
from outread.cli.output import show_table
from outread.games.matrix.rules import RPS_MOVES, RPS_PAYOFFS

MOVES = np.random.default_rng(0).integers(3, size=THROWS).tolist()
NAMES = [RPS_MOVES[move] for move in MOVES]

CONTEXTS = [situation(random.Random(number)) for number in range(THROWS)]
TABLES = (RPS_PAYOFFS * np.random.default_rng(0).uniform(0.5, 2, (THROWS, 3, 3))).tolist()
FIRST_GAME = """
from outread import Opponent
foe = Opponent()
for number in range(30):
    foe.choose(context={"health": number}, payoffs=[[0, -1, number], [1, 0, -1], [-1, 1, 0]])
    foe.observe("rock")
foe.explain()
"""


def time_program(code: str) -> float:
    """Seconds for a whole process, with an empty cache of kernels."""
    with tempfile.TemporaryDirectory() as cache:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        settings = os.environ | {"NUMBA_CACHE_DIR": cache}
        subprocess.run([sys.executable, "-c", code], env=settings, check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def time_with_state(foe: Opponent) -> float:
    """Microseconds a round, with five values of context and a new table in each."""
    start = time.process_time()
    for name, context, table in zip(NAMES, CONTEXTS, TABLES, strict=True):
        foe.choose(context=context, payoffs=table)
        foe.observe(name)
    return (time.process_time() - start) * 1e6 / THROWS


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
    foe = Opponent(seed=0, compiled=True)
    times = [time_opponent(foe) for _ in range(thousands)]
    tracemalloc.start()
    foe, held = Opponent(seed=0, compiled=True), []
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
    thousands: Annotated[int, typer.Option(min=0, help="Thousands of rounds in one.")] = 100,
) -> None:
    players = ("compiled", "NumPy", "NumPy, with context and payoffs")
    times = np.array(
        [
            [
                time_greenberg(),
                time_opponent(Opponent(seed=n, compiled=True)),
                time_opponent(Opponent(seed=n)),
                time_with_state(Opponent(seed=n)),
            ]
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
    starts = [time_program(FIRST_GAME) / time_program("import numpy") for _ in range(repeats)]
    show_table(["first game", "imports of NumPy"], [["30 rounds", mean_of(starts, ".1f")]])
    if thousands:
        show_table(["round", "µs a round", "kB held"], long_match(thousands))


if __name__ == "__main__":
    typer.run(main)
