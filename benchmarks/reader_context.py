"""A four-move duel whose payoffs follow the range, against simulated people with habits.

Each figure is a ratio of earnings over 300 rounds, by the players' own odds. Both tables are fair,
so the equilibrium earns nothing. A person keeps to their habit 60% of the time, and otherwise plays
at random. People are numbered, and constants were chosen on those from 1,000 on.
"""

import random
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from benchmarks.throws import mean_of
from outread import MatrixGame, Opponent
from outread.cli.output import show_table, with_interval
from outread.core.arrays import Floats
from outread.core.equilibria import best_reply
from outread.core.intervals import Interval

MOVES = ("strike", "guard", "grab", "fireball")
TABLES = {
    "near": np.array([[0, -1, 2, 2], [1, 0, -2, 1], [-2, 2, 0, 1], [-2, -1, -1, 0]]),
    "far": np.array([[0, 0, 1, -2], [0, 0, -1, 1], [-1, 1, 0, -1], [2, -1, 1, 0]]),
}
DUEL = MatrixGame(MOVES, (TABLES["near"] + TABLES["far"]) / 2)
ROUNDS, STRENGTH = 300, 0.6
SHARES = (0.35, 0.5, 0.65)

Context = dict[str, Any]


class Round(NamedTuple):
    context: Context
    cell: tuple[object, ...]
    """What the habit depends on, which only the counter is told."""
    move: int


def situation(chance: random.Random) -> Context:
    return {
        "range": chance.choice(list(TABLES)),
        "health": chance.randint(1, 100),
        "stance": chance.choice(["high", "middle", "low"]),
        "armed": chance.random() < 0.5,
        "gold": round(chance.lognormvariate(4, 1), 2),
    }


def person(number: int, *, reads_context: bool) -> Iterator[Round]:
    """Their move follows two of the five values, picked at random, or else their own last move."""
    chance, last = random.Random(number), 0
    cuts = {"health": chance.randint(25, 75), "gold": np.exp(chance.uniform(3.4, 4.6))}
    names, order = chance.sample(list(situation(chance)), 2), chance.sample(range(4), 4)
    habit: dict[tuple[object, ...], int] = {}
    for _ in range(ROUNDS):
        now = situation(chance)
        cell = tuple(now[name] < cuts[name] if name in cuts else now[name] for name in names)
        wanted = habit.setdefault(cell, order[len(habit) % 4]) if reads_context else order[last]
        last = wanted if chance.random() < STRENGTH else chance.randrange(4)
        yield Round(now, cell, last)


def counter(number: int) -> float:
    counts: dict[object, Floats] = defaultdict(lambda: np.ones(4))
    total = 0.0
    for context, cell, move in person(number, reads_context=True):
        table = TABLES[context["range"]]
        total += best_reply(table, counts[cell] / counts[cell].sum()) @ table[:, move]
        counts[cell][move] += 1
    return total / ROUNDS


def reader(number: int, *, reads_context: bool, told: bool = True) -> float:
    """Where the habit is in the moves alone, the table is fixed, so that all five are idle."""
    foe, total = Opponent(DUEL, seed=number, compiled=True), 0.0
    for context, _, move in person(number, reads_context=reads_context):
        table = TABLES[context["range"]] if reads_context else np.array(DUEL.payoffs)
        foe.choose(context=context if told else None, payoffs=table if reads_context else None)
        total += foe._player.odds_in(foe._terms) @ table[:, move]
        foe.observe(MOVES[move])
    return total / ROUNDS


def ratio(ours: Callable[[int], float], peer: Callable[[int], float], people: range) -> list[str]:
    scores = np.array([[ours(number), peer(number)] for number in people])
    resampled = np.random.default_rng(0).choice(scores, (2_000, len(scores))).mean(axis=1)
    interval = Interval(*np.quantile(resampled[:, 0] / resampled[:, 1], (0.025, 0.975)))
    means = scores.mean(axis=0)
    return [*(f"{mean:.3f}" for mean in means), with_interval(means[0] / means[1], interval, ".1%")]


def steered(number: int, share: float) -> float:
    """How many points the person's share of the decided rounds ends from the one asked for."""
    foe, results = Opponent(DUEL, f"reader:person_wins={share}", seed=number, compiled=True), []
    for *_, move in person(number, reads_context=False):
        results.append(np.array(DUEL.payoffs)[MOVES.index(foe.choose()), move])
        foe.observe(MOVES[move])
    return float(100 * abs(np.less(results, 0).sum() / np.count_nonzero(results) - share))


def main(
    people: Annotated[int, typer.Option(min=2, help="People of each kind.")] = 100,
    first: Annotated[int, typer.Option(help="The number of the first person.")] = 0,
) -> None:
    numbers = range(first, first + people)
    found = ratio(lambda n: reader(n, reads_context=True), counter, numbers)
    idle = ratio(
        lambda n: reader(n, reads_context=False),
        lambda n: reader(n, reads_context=False, told=False),
        numbers,
    )
    rows = [["two of five values", "a counter told which", *found], ["moves", "no context", *idle]]
    show_table(["habit in", "peer", "a round", "peer's", "share"], rows)
    misses = [[share, mean_of((steered(n, share) for n in numbers), ".1f")] for share in SHARES]
    show_table(["person_wins", "points off"], misses)


if __name__ == "__main__":
    typer.run(main)
