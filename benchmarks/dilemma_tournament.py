"""A tournament of the classic strategies, here and in the Axelrod library: payoffs and CPU time.

Neither side's imports are timed. Axelrod plays a match between deterministic strategies once, and
takes the repetitions from its cache.
"""

import io
import json
import time
from collections.abc import Callable, Sequence
from contextlib import redirect_stderr, redirect_stdout
from statistics import fmean
from typing import Annotated

import axelrod
import typer

from outread.cli.commands import tournament
from outread.cli.output import show_table

ROUNDS = 200
TWINS = {
    "tit-for-tat": axelrod.TitForTat,
    "grim": axelrod.Grudger,
    "win-stay": axelrod.WinStayLoseShift,
    "always:move=defect": axelrod.Defector,
}
"""The first three only ever cooperate with each other, so a second tournament adds the fourth."""


def ours(specs: Sequence[str], games: int) -> list[float]:
    with redirect_stdout(io.StringIO()) as printed, redirect_stderr(io.StringIO()):
        tournament.command(f"dilemma:rounds={ROUNDS}", list(specs), games=games, as_json=True)
    payoffs = {
        row["player"]: row["mean_payoff"] for row in json.loads(printed.getvalue())["players"]
    }
    return [payoffs[spec] for spec in specs]


def theirs(specs: Sequence[str], games: int) -> list[float]:
    players = [TWINS[spec]() for spec in specs]
    results = axelrod.Tournament(players, turns=ROUNDS, repetitions=games).play(progress_bar=False)
    return [fmean(scores) for scores in results.normalised_scores]


def timed(
    run: Callable[[Sequence[str], int], list[float]], specs: Sequence[str], games: int
) -> list[str]:
    run(specs, 2)
    began = time.process_time()
    payoffs = run(specs, games)
    seconds = time.process_time() - began
    return [" ".join(f"{payoff:.6f}" for payoff in payoffs), f"{1000 * seconds:.0f} ms"]


def main(
    games: Annotated[list[int], typer.Option(min=1, help="Games for each pairing.")] = [10, 100],  # noqa: B006
) -> None:
    show_table(
        ["players", "games", "payoffs here", "time", "payoffs in Axelrod", "time"],
        [
            [len(specs), number, *timed(ours, specs, number), *timed(theirs, specs, number)]
            for specs in ([*TWINS][:3], [*TWINS])
            for number in games
        ],
    )


if __name__ == "__main__":
    typer.run(main)
