"""`outread screen` plays unattended in a real browser, whose window moves and zooms under it."""

import tempfile
import time
from itertools import chain, cycle
from pathlib import Path
from typing import Annotated

import typer

from benchmarks.desk import Placement, open_desk
from outread.cli.output import note, show_table
from outread.games.roshambofu.experience import Experience

PLACEMENTS = (
    Placement(0, 0, 1200, 1000, 1.0),
    Placement(230, 60, 1350, 1130, 1.25),
    Placement(817, 153, 700, 1000, 1.0),
    Placement(41, 287, 1000, 800, 0.8),
    Placement(455, 11, 900, 1180, 1.25),
)


def main(
    games: int = 50,
    move_every: Annotated[int, typer.Option(min=1, help="Matches between moves.")] = 5,
    player: str = "reader",
    patience: float = 30,
) -> None:
    with tempfile.TemporaryDirectory() as scratch, open_desk(Path(scratch)) as desk:
        desk.page.goto(f"{desk.url}/play/roshambofu")
        desk.place(PLACEMENTS[0])
        stays = [None] * (move_every - 1)
        desk.move_between_matches(chain.from_iterable([each, *stays] for each in cycle(PLACEMENTS)))
        options = ["--patience", patience, "--out", scratch]
        began = time.monotonic()
        run = desk.finish(desk.start("--games", games, "--player", player, *options))
        seconds = time.monotonic() - began
        seen = Experience(Path(scratch) / "experience.jsonl")
        rounds, results = desk.servers_record()
    same = (seen.rounds, seen.results) == (rounds, results)
    show_table(
        ["", "matches", "rounds"],
        [
            ["its record", len(seen.results), len(seen.rounds)],
            ["the server's", len(results), len(rounds)],
        ],
        title=f"After {seconds:.0f} seconds the two records {'are equal' if same else 'differ'}",
    )
    if run.returncode or not same:
        note(run.stderr)
        raise typer.Exit(1)


if __name__ == "__main__":
    typer.run(main)
