"""Whether `analyze --fit` finds the model, the parameters and the strategies that made a log."""

import random
from collections import Counter
from typing import Annotated

import numpy as np
import typer

import outread
from benchmarks.model_logs import RANGES, STRATEGIES, draw, play, session
from outread.cli.output import show_table
from outread.games.matrix.rules import MatrixGame, RockPaperScissors

GAMES = (RockPaperScissors(), MatrixGame(["heads", "tails"], [[1, -1], [-1, 1]], name="pennies"))
SHORT_NAMES = ("chance", "bias", "WSLS", "reply", "RL", "FP", "EWA")
PLANTED = (60, 20, 30, 50, 20, 20)
"""How many of 200 people keep each strategy."""


def models(game: MatrixGame, people: int, rounds: int, chance: random.Random) -> None:
    confusion, recovery, table = [], [], game.side(0).payoffs.tolist()
    for model in RANGES:
        truths = [draw(model, chance) for _ in range(people)]
        rows = [("player", "move", "opponent_move")] + [
            (str(person), game.moves[move], game.moves[answer])
            for person, truth in enumerate(truths)
            for move, answer, _ in play(model, truth, table, rounds, chance)
        ]
        found = outread.analyze(rows, game=game, fit=True, players=[]).players
        own = [next(each for each in person.models if each.name == model) for person in found]
        firsts = Counter(person.models[0].name for person in found)
        hits = sum(
            each.bic == person.models[0].bic for each, person in zip(own, found, strict=True)
        )
        confusion.append([model, *(firsts[name] for name in RANGES), f"{hits / people:.0%}"])
        for name in RANGES[model]:
            key = game.moves[0] if model == "bias" else name
            both = [
                (truth[name], each.parameters[key])
                for truth, each in zip(truths, own, strict=True)
                if key in each.parameters
            ]
            if len(both) < 3:
                recovery.append([model, key, len(both), "-", "-"])
                continue
            true, fitted = np.array(both).T
            error, link = np.median(np.abs(true - fitted)), np.corrcoef(true, fitted)[0, 1]
            recovery.append([model, key, len(both), f"{error:.3f}", f"{link:.2f}"])
    title = f"{game.name}: the model ranked first, for {people} people of each kind"
    show_table(["made by", *SHORT_NAMES, "first or tied"], confusion, title=title)
    show_table(["model", "parameter", "people", "median error", "correlation"], recovery)


def strategies(studies: int, games: int, chance: random.Random) -> None:
    kept = [name for name, count in zip(STRATEGIES, PLANTED, strict=True) for _ in range(count)]
    lines, truth = [], np.array(PLANTED) / len(kept)
    for goes_on in (0.5, 0.75):
        errors, covered = [], []
        for _ in range(studies):
            rows = [*session(kept, games, goes_on, 0.05, chance)]
            (group,) = outread.analyze(rows, game="dilemma", fit=True, players=[]).groups
            found = [group.measures["strategies"][name] for name in STRATEGIES]
            errors.append(np.abs([each.mean for each in found] - truth).max())
            low, high = np.array([each.interval for each in found]).T
            covered.append(((low <= truth) & (truth <= high)).mean())
        within = f"{sum(error <= 0.05 for error in errors)} of {studies}"
        sizes = (f"{np.median(errors):.3f}", f"{max(errors):.3f}")
        lines.append([goes_on, within, *sizes, f"{np.mean(covered):.0%}"])
    show_table(
        ["goes on", "all within 0.05", "largest error, median", "at worst", "intervals that hold"],
        lines,
        title=f"Strategy shares of 200 people, in {games} games each, with 5% trembles",
    )


def main(
    people: Annotated[int, typer.Option(min=0, help="For each model.")] = 100,
    rounds: Annotated[int, typer.Option(min=1)] = 300,
    studies: Annotated[int, typer.Option(min=0, help="Of a dilemma.")] = 5,
    games: Annotated[int, typer.Option(min=1, help="For each person in a dilemma.")] = 20,
    seed: int = 0,
) -> None:
    for game in GAMES if people else ():
        models(game, people, rounds, random.Random(seed))
    if studies:
        strategies(studies, games, random.Random(seed))


if __name__ == "__main__":
    typer.run(main)
