"""Simulated people with planted habits, as rows of a log. Run alone, it writes the sample log."""

import csv
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer

from outread.core.seeds import generator
from outread.games.matrix.rules import RPS_MOVES

HEADER = ("game", "round", "player", "move", "opponent_move")
SAMPLE_ROUNDS = 100
SAMPLE_MISSES = 0.01
SAMPLE = {
    "rushed": ["win-stay"] * 4 + ["beat-last"] * 3 + ["favourite", "cycle", "random"],
    "unhurried": ["win-stay", "favourite", "cycle"] + ["random"] * 7,
}

HABITS: dict[str, Callable[[int, int], int | None]] = {
    "random": lambda last, answer: None,
    "favourite": lambda last, answer: 0,
    "win-stay": lambda last, answer: last if (last - answer) % 3 == 1 else None,
    "cycle": lambda last, answer: (last + 1) % 3,
    "beat-last": lambda last, answer: (answer + 1) % 3,
}
"""The move that each habit asks for, after the person's and the opponent's last."""


def simulate(player: str, habit: str, rounds: int) -> Iterator[list[object]]:
    """One game against a random opponent, with the habit followed half of the time."""
    chance = generator(0, player)
    draws = chance.integers((3, 3, 2), size=(rounds, 3)).tolist()
    last = None
    for number, (move, answer, follows) in enumerate(draws, 1):
        wanted = HABITS[habit](*last) if last and follows else None
        last = (move if wanted is None else wanted, answer)
        yield [f"g-{player}", number, player, RPS_MOVES[last[0]], RPS_MOVES[answer]]


def write_log(path: Path, rows: Iterable[Iterable[object]]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(HEADER)
        writer.writerows(rows)
    return path


def main(out: Annotated[Path, typer.Argument(help="Where to write the sample.")]) -> None:
    people = [(pace, habit) for pace, habits in SAMPLE.items() for habit in habits]
    misses = generator(0, "misses")
    lines = ["player,condition,planted,round,move,opponent_move"]
    for index, (pace, habit) in enumerate(people, 1):
        for _, number, name, move, answer in simulate(f"sim-{index:02}", habit, SAMPLE_ROUNDS):
            played = "" if misses.random() < SAMPLE_MISSES else move
            lines.append(f"{name},{pace},{habit},{number},{played},{answer}")
    out.write_text("\n".join(["Simulated sample: no real person played these rounds", *lines, ""]))


if __name__ == "__main__":
    typer.run(main)
