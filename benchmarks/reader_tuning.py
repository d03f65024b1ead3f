"""Ablates the reader's parts, and tries other values of its constants.

Each change is scored beside the default on the tuning half of the rivals, with the same seeds:
every other RoShamBo bot, every other contest script, and folds 0 and 1 of the people. A change is
`NAME=VALUE`, where NAME is a field of `Design` or `Limits`, and may go on into it:

    python -m benchmarks.reader_tuning ADAPTIVE.csv SCRIPTS ceiling=20 selectors.0.decay=0.7
    python -m benchmarks.reader_tuning ADAPTIVE.csv SCRIPTS --ablate
    python -m benchmarks.reader_tuning ADAPTIVE.csv SCRIPTS --sweep

Join changes with commas to try them together. The kernels have fixed sizes, so a part is ablated by
putting a copy of its neighbour in its place: `posteriors.2=posteriors.1`. Ablation replays
the games that the default played, since a rival that reacts adds more noise than a part is worth.
"""

from collections.abc import Iterator
from functools import partial
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import numpy as np
import typer

from benchmarks.reader_bots import bot_named
from benchmarks.reader_contest import PAYOFFS, ROUNDS, RPS, Match, play, script_in
from benchmarks.reader_races import chance_to_win, replayed
from benchmarks.throws import mean_of, seated
from outread.analysis.games import read_games
from outread.bridges.roshambo import bot_names
from outread.games.matrix.reader import Reader
from outread.prediction.bank import LIMITS, Bank, Limits
from outread.prediction.design import DESIGN, PEOPLE_TABLES
from outread.prediction.selectors import softmax

Rounds = list[tuple[int, int]]

SHARP = 100
STEP = 1.5
"""A sweep multiplies and divides each constant by this, or a decay's distance from 1."""


def looked_up(whole: Any, path: list[str]) -> Any:
    for step in path:
        whole = whole[int(step)] if step.isdigit() else getattr(whole, step)
    return whole


def replaced(whole: Any, path: list[str], value: Any) -> Any:
    if not path:
        return value
    part = replaced(looked_up(whole, path[:1]), path[1:], value)
    if path[0].isdigit():
        return (*whole[: int(path[0])], part, *whole[int(path[0]) + 1 :])
    return whole._replace(**{path[0]: part})


def reader_with(changes: str, *labels: int | str) -> Reader:
    design, limits = DESIGN, LIMITS
    for name, _, text in (change.partition("=") for change in changes.split(",") if change):
        value = looked_up(DESIGN, text.split(".")) if text[0].isalpha() else float(text)
        if name in Limits._fields:
            limits = replaced(limits, [name], value)
        else:
            design = replaced(design, name.split("."), value)
    reader = seated("reader", RPS, 0, "tuning", *labels)
    assert isinstance(reader, Reader)
    reader.bank = Bank(limits)
    if design != DESIGN:
        reader.forecaster = reader.engine.forecaster(reader.payoffs, None, design)
    return reader


def ablations() -> Iterator[str]:
    for name in ("match_limits", "followers", "matchers", "selectors", "posteriors", "regressions"):
        count = len(getattr(DESIGN, name))
        yield from (f"{name}.{n}={name}.{n - 1 if n else 1}" for n in range(count))
    for name in ("earnings", "fits"):
        yield from (f"{name}.{n}.worth=0" for n in range(len(getattr(DESIGN, name))))
    for n, table in list(enumerate(DESIGN.tables))[len(PEOPLE_TABLES) :]:
        if not (table.replied or table.extremes):
            yield f"tables.{n}=tables.0"
    yield from ("prior_start=-1000", "mirror_start=-1000")


def sweep(whole: Any, prefix: str = "") -> Iterator[str]:
    for name, value in zip(getattr(whole, "_fields", range(len(whole))), whole, strict=True):
        if isinstance(value, tuple):
            if name not in ("tables", "match_limits"):
                yield from sweep(value, f"{prefix}{name}.")
        elif value != (name == "decay") and name != "drop":
            for step in (STEP, 1 / STEP):
                other = 1 - (1 - value) * step if name == "decay" else value * step
                yield f"{prefix}{name}={other:.5g}"


def matches_of(changes: str, scripts: list[Path], count: int) -> tuple[list[Match], list[Match]]:
    bots, paths = product(bot_names()[::2], range(count)), product(scripts, range(2 * count))
    return (
        [play(reader_with(changes, name, n), bot_named(name, -1 - n)) for name, n in bots],
        [play(reader_with(changes, path.name, n), script_in(path, -1 - n)) for path, n in paths],
    )


def live(changes: str, people: list[Rounds], scripts: list[Path], count: int) -> list[list[float]]:
    """The scores against bots and scripts, and in replay against people and in games to ten."""
    scores = [[match.score for match in group] for group in matches_of(changes, scripts, count)]
    results = [list(replayed(reader_with(changes), game)) for game in people]
    rounds = [ROUNDS * fmean(win - loss for loss, _, win in each) for each in results]
    return [*scores, rounds, [100 * chance_to_win(each) for each in results]]


def recorded(changes: str, groups: list[list[Rounds]]) -> list[list[float]]:
    """What the best reply to each forecast would have earned in 1,000 rounds of each record."""

    def earnings(game: Rounds) -> float:
        forecaster, forecasts = reader_with(changes).forecaster, np.empty((len(game), 3))
        for forecast, (move, own) in zip(forecasts, game, strict=True):
            forecast[:] = forecaster.odds
            forecaster.learn(own, move)
        replies = softmax(SHARP * forecasts @ PAYOFFS.T)
        return float(ROUNDS * (replies * PAYOFFS.T[np.array(game)[:, 0]]).sum() / len(game))

    return [[earnings(game) for game in group] for group in groups]


def main(
    log: Annotated[Path, typer.Argument(help="People's games.")],
    folder: Annotated[Path, typer.Argument(help="rpscontest scripts.")],
    changes: Annotated[list[str] | None, typer.Argument()] = None,
    ablate: Annotated[bool, typer.Option(help="Take out each part in turn.")] = False,
    sweep_all: Annotated[bool, typer.Option("--sweep", help="Vary each constant.")] = False,
    matches: Annotated[int, typer.Option(min=1, help="Matches a rival.")] = 10,
    people: Annotated[int, typer.Option(min=2, help="People to replay, at most.")] = 96,
) -> None:
    games = [game.tolist() for n, game in enumerate(read_games(log)) if n % 4 < 2][:people]
    scripts = sorted(folder.glob("*.py"))[::2]
    tried = [*(changes or ()), *(ablations() if ablate else ())]
    tried += [*sweep(DESIGN), *sweep(LIMITS)] if sweep_all else []
    measure = partial(live, people=games, scripts=scripts, count=matches)
    if ablate:
        played = [[match.rounds for match in group] for group in matches_of("", scripts, matches)]
        measure = partial(recorded, groups=[*played, games])
    print("change | bots | contest scripts | people" + ("" if ablate else " | games to ten, %"))
    default = measure("")
    print("default", *(f"{fmean(scores):.1f}" for scores in default), sep=" | ", flush=True)
    for change in tried:
        gains = map(np.subtract, measure(change), default)
        print(change, *(mean_of(gain, "+.1f") for gain in gains), sep=" | ", flush=True)


if __name__ == "__main__":
    typer.run(main)
