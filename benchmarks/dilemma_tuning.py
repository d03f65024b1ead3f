"""Tries other values of the constants of the reader of pairs, on the tuning half of its rivals.

Each change is scored beside the default, with the same seeds. A change is `NAME=VALUE`, where NAME
is a constant in `games/matrix/pairs`. Join changes with commas to try them together:

    python -m benchmarks.dilemma_tuning CURIOSITY=0.3 DISCOUNT=0.98,GOODWILL=0.1
    python -m benchmarks.dilemma_tuning --sweep

The constants were chosen for the sum of the four scores times `WEIGHTS`, by an evolution strategy,
and then rounded. The other half of the field, and the tables of seed 0, are kept for reporting.
"""

from collections.abc import Iterator
from contextlib import ExitStack
from itertools import islice, product
from statistics import fmean
from typing import Annotated
from unittest.mock import patch

import numpy as np
import typer

from benchmarks.dilemma_field import FIELD, against_field, earned
from benchmarks.dilemma_tables import RIVALS, random_tables, response_share
from outread.catalog import axelrod_player
from outread.games.matrix.pairs import model, planner, reader

SCORES = ("field", "with noise", "against itself with noise", "share of the best response")
WEIGHTS = (1, 1, 0.15, 0.8)
NOISE, SEED, MATCHES_WITH_ITSELF = 0.05, 1, 10

SIZES = {
    **dict.fromkeys(("PRIOR_WEIGHT", "PRIOR_WEIGHT_PER_NOISE", "HANDICAP"), model),
    **dict.fromkeys(("GOODWILL", "GOODWILL_PER_NOISE", "CURIOSITY"), planner),
    **dict.fromkeys(("CHEATS", "TOLERATED", "MOST_SUSPICION"), reader),
}
SHARES = {
    **dict.fromkeys(("MEMORY", "SHORT_MEMORY", "REPUTATION"), model),
    "DISCOUNT": planner,
    **dict.fromkeys(("KEEPS_FAITH", "RETALIATES"), reader),
}
MODULES = SIZES | SHARES
STEP = 1.5
"""A sweep multiplies and divides each size by this, and each share's distance from 1."""


def sweep() -> Iterator[str]:
    for (name, module), step in product(MODULES.items(), (STEP, 1 / STEP)):
        value = getattr(module, name)
        yield f"{name}={1 - (1 - value) * step if name in SHARES else value * step:.4g}"


def scores(tables: int) -> list[float]:
    field = (against_field(axelrod_player(), noise, 1, SEED, FIELD[::2]) for noise in (0, NOISE))
    with_itself = (
        earned(axelrod_player(), axelrod_player(), NOISE, seed)
        for seed in range(MATCHES_WITH_ITSELF)
    )
    shares = [
        response_share(game, kind, SEED, number)
        for number, game in enumerate(islice(random_tables(SEED), tables))
        for kind in RIVALS
    ]
    return [
        *(float(payoffs.mean()) for payoffs in field),
        fmean(with_itself),
        fmean(share for share in shares if share is not None),
    ]


def scores_with(changes: str, tables: int) -> list[float]:
    with ExitStack() as changed:
        for name, _, value in (change.partition("=") for change in changes.split(",")):
            if name not in MODULES:
                raise typer.BadParameter(f"{name} is not one of {', '.join(MODULES)}")
            changed.enter_context(patch.object(MODULES[name], name, float(value)))
        return scores(tables)


def main(
    changes: Annotated[list[str] | None, typer.Argument()] = None,
    sweep_all: Annotated[bool, typer.Option("--sweep", help="Vary each constant.")] = False,
    tables: Annotated[int, typer.Option(min=1, help="Random tables.")] = 10,
) -> None:
    print("change", *SCORES, "weighted", sep=" | ")
    default = np.array(scores(tables))
    print("default", *map("{:.3f}".format, [*default, default @ WEIGHTS]), sep=" | ", flush=True)
    for change in [*(changes or ()), *(sweep() if sweep_all else ())]:
        gains = scores_with(change, tables) - default
        print(change, *map("{:+.3f}".format, [*gains, gains @ WEIGHTS]), sep=" | ", flush=True)


if __name__ == "__main__":
    typer.run(main)
