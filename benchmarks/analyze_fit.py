"""The time that `analyze --fit` takes on some logs, beside replaying every player on them."""

import time
from pathlib import Path
from typing import Annotated

import typer

import outread
from outread.cli.output import show_table

RUNS: dict[str, tuple[bool, list[str] | None]] = {
    "--fit": (True, None),
    "--player all": (False, ["all"]),
}


def main(logs: Annotated[list[Path], typer.Argument(help="Logs of rock-paper-scissors.")]) -> None:
    lines = []
    for flags, (fit, players) in RUNS.items():
        warm_up = [{"move": "rock", "opponent_move": "paper"}] * 3
        outread.analyze(warm_up, fit=fit, players=players)
        start = time.process_time()
        analysis = outread.analyze(logs, fit=fit, players=players)
        lines.append([flags, f"{analysis.rounds:,}", f"{time.process_time() - start:.1f}"])
    show_table(["flags", "rounds", "processor seconds"], lines)


if __name__ == "__main__":
    typer.run(main)
