"""How often `explain` finds a habit in a random player, and how often it names a planted one."""

import random
from collections.abc import Callable
from typing import Annotated

import typer

from benchmarks.reader_context import DUEL, MOVES, TABLES, situation
from outread import Opponent
from outread.cli.output import show_table, with_interval
from outread.core.intervals import share_interval
from outread.core.seeds import generator
from outread.games.matrix.rules import RPS_MOVES, RPS_PAYOFFS
from outread.prediction.habits.finder import HabitFinder

RANDOM_ROUNDS, PLANTED_ROUNDS = 300, 200
LOOK_EVERY = 25
SEQUENCE = (0, 0, 2, 1, 2)

HABITS: dict[str, tuple[str, Callable[[int, int, int], int | None]]] = {
    "a favourite move": ("favourite", lambda number, last, answer: 0),
    "win-stay": (
        "win-stay",
        lambda _, last, answer: last if RPS_PAYOFFS[last][answer] > 0 else None,
    ),
    "a rotation": ("cycle", lambda number, last, answer: (last + 1) % 3),
    "a sequence of five": ("cycle", lambda number, last, answer: SEQUENCE[number % 5]),
    "beating the last move": ("beat-last", lambda number, last, answer: (answer + 1) % 3),
}


def ever_accused(person: int) -> bool:
    finder = HabitFinder(RPS_MOVES, RPS_MOVES, RPS_PAYOFFS)
    for move, answer in generator(person, "random").integers(3, size=(RANDOM_ROUNDS, 2)).tolist():
        finder.observe(move, answer)
        if finder.explain().habits:
            return True
    return False


def accused_in_a_duel(person: int) -> bool:
    """A random player with five values of context, two tables and a cooldown."""
    foe, chance, move = Opponent(DUEL, "nash"), random.Random(person), None
    for number in range(1, RANDOM_ROUNDS + 1):
        context, free = situation(chance), MOVES[:-1] if move == MOVES[-1] else MOVES
        foe.choose(person_allowed=free, context=context, payoffs=TABLES[context["range"]])
        foe.observe(move := chance.choice(free))
        if number % LOOK_EVERY == 0 and foe.explain().habits:
            return True
    return False


def named(habit: str, person: int) -> bool:
    name, rule = HABITS[habit]
    finder, chance = HabitFinder(RPS_MOVES, RPS_MOVES, RPS_PAYOFFS), generator(person, habit)
    last = (0, 0)
    for number, (move, answer) in enumerate(chance.integers(3, size=(PLANTED_ROUNDS, 2)).tolist()):
        wanted = rule(number, *last)
        last = (wanted if wanted is not None and chance.random() < 0.5 else move, answer)
        finder.observe(*last)
    return any(found.name == name for found in finder.explain().habits)


def main(people: Annotated[int, typer.Option(min=1, help="People of each kind.")] = 1_000) -> None:
    counts = {"random: any habit, after any round": sum(map(ever_accused, range(people)))}
    counts["random, in a duel with state"] = sum(map(accused_in_a_duel, range(people)))
    counts |= {habit: sum(named(habit, person) for person in range(people)) for habit in HABITS}
    show_table(
        ["person", "found"],
        [
            [kind, with_interval(count / people, share_interval(count, people), ".1%")]
            for kind, count in counts.items()
        ],
    )


if __name__ == "__main__":
    typer.run(main)
