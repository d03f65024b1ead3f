"""What `match`, `compare` and `tournament` share: their arguments, and how they show trouble."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from outread.arena.ledger import Ledger, open_ledger
from outread.arena.plan import Plan
from outread.arena.tally import PairingTally
from outread.cli.output import note, show

MOST_GAMES = 1_000_000_000
LEAST_MOVE_SECONDS = 0.001
MOST_MOVE_SECONDS = 86_400


def _seconds(seconds: float | None) -> float | None:
    if seconds is not None and not LEAST_MOVE_SECONDS <= seconds <= MOST_MOVE_SECONDS:
        raise typer.BadParameter(f"expected {LEAST_MOVE_SECONDS} to {MOST_MOVE_SECONDS:,} seconds")
    return seconds


Cluster = Annotated[
    str | None,
    typer.Option(metavar="ADDRESS", help="Play on the Dask scheduler at this address instead."),
]
MoveSeconds = Annotated[
    float | None,
    typer.Option(
        callback=_seconds, help="An outside player's time for a move: 10, or 60 for a GTP engine."
    ),
]
Log = Annotated[
    Path | None,
    typer.Option(metavar="DIR", help="Keep each game's seed, moves and bots' output here."),
]
OUT = typer.Option(metavar="DIR", help="Keep the results here. A run that is there goes on.")


@contextmanager
def open_run(folder: Path | None, command: str, plan: Plan) -> Iterator[Ledger | None]:
    """The ledger in `folder`, if there is one, once the players are known to be sound."""
    if folder is None:
        plan.check_players()
        yield None
        return
    with open_ledger(folder, command, plan) as ledger:
        try:
            yield ledger
        except KeyboardInterrupt:
            note(f"Stopped. The games so far are in {folder}, and the same command goes on.")
            raise
        warn(
            f"{spec} changed during the run, so its results may mix two versions"
            for spec in ledger.changed_players()
        )


def warn(warnings: Iterable[str | None]) -> None:
    for warning in filter(None, warnings):
        note(f"Warning: {warning}.")


def show_forfeits(tally: PairingTally, a: str, b: str) -> None:
    for (side, cause), count in tally.forfeits.most_common():
        show_forfeit(a if side == "A" else b, cause, count)


def show_forfeit(player: str, cause: str, count: int) -> None:
    show(f"{player} forfeited {count:,} game{'s' * (count > 1)}: {cause}")
