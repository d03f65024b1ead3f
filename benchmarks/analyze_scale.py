"""The time and peak memory of `outread analyze --json`, as a log grows. Needs Linux."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.habit_logs import HABITS, simulate, write_log
from outread.cli.output import show_table


def measure(log: Path, player: str, fit: bool) -> tuple[float, float]:
    """Processor seconds and peak megabytes, in a process of its own."""
    command = [sys.executable, "-m", "outread", "analyze", str(log), "--json", "--player", player]
    command += ["--fit"] * fit
    silent = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    child = os.posix_spawn(sys.executable, command, os.environ, file_actions=silent)
    _, status, usage = os.wait4(child, 0)
    if status:
        raise typer.Exit(1)
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main(
    rows: Annotated[list[int], typer.Option(min=1)] = [100_000, 1_000_000],  # noqa: B006
    rounds: Annotated[int, typer.Option(min=1, help="Rounds for each person.")] = 200,
    player: Annotated[str, typer.Option(help="As for analyze.")] = "reader",
    fit: Annotated[bool, typer.Option(help="As for analyze.")] = False,
) -> None:
    habits, lines = [*HABITS], []
    with TemporaryDirectory() as folder:
        log = Path(folder) / "log.csv"
        measure(write_log(log, simulate("warm-up", "random", 2)), player, fit)
        for size in rows:
            people = range(max(size // rounds, 1))
            length = min(rounds, size)
            games = (simulate(f"p{n}", habits[n % len(habits)], length) for n in people)
            seconds, peak = measure(
                write_log(log, (row for game in games for row in game)), player, fit
            )
            lines.append([f"{len(people) * length:,}", f"{seconds:.1f}", f"{peak:.0f}"])
    show_table(["rows", "processor seconds", "peak MB"], lines)


if __name__ == "__main__":
    typer.run(main)
