"""How often `analyze` names a planted habit, and how often it gives a random player any."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from benchmarks.habit_logs import HABITS, simulate, write_log
from outread import analyze
from outread.cli.output import show_table, with_interval
from outread.core.intervals import share_interval

ROUNDS = 200


def found(habit: str, people: int, folder: Path) -> int:
    rows = (row for n in range(people) for row in simulate(f"{habit} {n}", habit, ROUNDS))
    analysis = analyze(write_log(folder / "log.csv", rows), players=[])
    named = [[each.name for each in person.habits] for person in analysis.players]
    return sum(bool(names) if habit == "random" else habit in names for names in named)


def main(people: Annotated[int, typer.Option(min=1, help="People of each kind.")] = 1_000) -> None:
    with TemporaryDirectory() as folder:
        counts = {habit: found(habit, people, Path(folder)) for habit in HABITS}
    show_table(
        ["planted", "found (for random: any habit)"],
        [
            [habit, with_interval(count / people, share_interval(count, people), ".1%")]
            for habit, count in counts.items()
        ],
    )


if __name__ == "__main__":
    typer.run(main)
