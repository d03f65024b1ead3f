"""Checks `analyze` against a plain tally of clean logs, and shows how their people stay and shift.

The tally shares no code with Outread. A log has the columns game, round, player, move and
opponent_move, with an empty cell for a missed move.
"""

import csv
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from outread import analyze
from outread.analysis.people import Person
from outread.cli.output import show_table, with_interval

BEATS = {"rock": "scissors", "paper": "rock", "scissors": "paper"}

Tally = Counter[tuple[str, ...]]


def tally(path: Path) -> Tally:
    with path.open(newline="") as file:
        rows = {(r["player"], r["game"], int(r["round"])): r for r in csv.DictReader(file)}
    counts: Tally = Counter()
    for (player, game, number), row in rows.items():
        move = row["move"]
        counts[player, "rounds"] += 1
        counts[player, move or "missed"] += 1
        before = rows.get((player, game, number - 1))
        if move and before and (last := before["move"]):
            counts[player, last, move] += 1
            choice = "stay" if move == last else "shift"
            counts[player, "any", choice] += 1
            if answer := before["opponent_move"]:
                result = "draw" if answer == last else "win" if BEATS[last] == answer else "loss"
                counts[player, result, choice] += 1
    return counts


def reported(person: Person) -> dict[tuple[str, ...], int]:
    single = {"rounds": person.rounds, "missed": person.missed} | person.moves
    counts: dict[tuple[str, ...], int] = {(person.player, key): n for key, n in single.items()}
    for first, row in (person.transitions | person.after).items():
        counts |= {(person.player, first, second): n for second, n in row.items()}
    return counts


def main(logs: Annotated[list[Path], typer.Argument(help="The logs to count.")]) -> None:
    for path in logs:
        analysis = analyze(path, players=[])
        ours = Counter({key: n for each in analysis.players for key, n in reported(each).items()})
        theirs = tally(path)
        wrong = sum(ours[key] != theirs[key] for key in ours.keys() | theirs.keys())
        measures = analysis.groups[0].measures
        show_table(
            ["kind", "measure", "mean over people (95% interval)"],
            [
                [kind, name, with_interval(each.mean, each.interval, ".1%")]
                for kind in ("stay", "shift", "habits")
                for name, each in [*measures[kind].items()][:4]
            ],
            title=f"{path.name}: {analysis!r}; {wrong} of {len(ours):,} counts differ",
        )


if __name__ == "__main__":
    typer.run(main)
