"""How often `compare` cries wolf, and how soon it finds a real gap, beside a fixed-size interval.

Games are coin flips with known odds, put through the same `Comparison` as the command's. With
`--played`, they are real one-round games between `biased` players.
"""

import random
from collections.abc import Callable, Iterator
from functools import partial
from statistics import median

import typer

from outread import make_game
from outread.arena.comparison import Comparison
from outread.arena.plan import Plan, Slot
from outread.arena.runs import Run
from outread.arena.series import GameResult
from outread.cli.output import show_table

Games = Callable[[int, int], Iterator[GameResult]]

CHANCES = {
    "equal": (0.5, 0.5, 0.0),
    "equal, half the games drawn": (0.25, 0.25, 0.5),
    "equal, seat 0 wins 80%": (0.8, 0.2, 0.0),
    "55%": (0.55, 0.55, 0.0),
    "60%": (0.6, 0.6, 0.0),
    "70%": (0.7, 0.7, 0.0),
}
"""A's chance of a win from seat 0 and from seat 1, and the chance of a draw."""


def flipped(chances: tuple[float, float, float], seed: int, count: int) -> Iterator[GameResult]:
    rng = random.Random(seed)
    for number in range(count):
        win, luck = chances[number % 2], rng.random()
        points = 1.0 if luck < win else 0.5 if luck < win + chances[2] else 0.0
        yield GameResult(number, points, 0, None, str(number))


def played_out(chance: float, seed: int, count: int) -> Iterator[GameResult]:
    players = (f"biased:paper={chance},rock=0", "biased:rock=1")
    plan = Plan.of(make_game("rps:rounds=1"), players, count, seed)
    return (result for _, result in Run(plan).games())


def row(label: str, games: Games, runs: int, most_games: int) -> list[object]:
    verdicts, lengths, naive = [], [], 0
    plan = Plan.of(make_game("rps:rounds=1"), ("random", "random"), most_games, 0)
    for seed in range(runs):
        comparison, alarm = Comparison(plan), False
        for result in games(seed, most_games):
            comparison.add(Slot(0, 1, result.number), result)
            low, high = comparison.tally.interval
            alarm |= not low <= 0.5 <= high
            if comparison.is_over:
                break
        verdicts.append(comparison.verdict)
        lengths.append(comparison.tally.games)
        naive += alarm
    shares = (verdicts.count("better"), verdicts.count("worse"), naive)
    better, worse, peeking = (f"{count / runs:.1%}" for count in shares)
    return [label, better, worse, f"{median(lengths):.0f}", peeking]


def main(runs: int = 1_000, most_games: int = 1_000, played: bool = False) -> None:
    cases: dict[str, Games] = (
        {"equal": partial(played_out, 0.5), "60%": partial(played_out, 0.6)}
        if played
        else {label: partial(flipped, chances) for label, chances in CHANCES.items()}
    )
    show_table(
        ["A against B", "better", "worse", "median games", "a plain 95% interval ever decides"],
        [row(label, games, runs, most_games) for label, games in cases.items()],
        title=f"{runs:,} runs of at most {most_games:,} games",
    )


if __name__ == "__main__":
    typer.run(main)
