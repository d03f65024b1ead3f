"""Simulated people who follow a model or a strategy. Nothing here is shared with the fitting."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

Table: TypeAlias = Sequence[Sequence[float]]
Parameters: TypeAlias = Mapping[str, float]
Row: TypeAlias = dict[str, object]

RANGES: dict[str, dict[str, tuple[float, float]]] = {
    "chance": {},
    "bias": {"first": (0.6, 0.85)},
    "win-stay-lose-shift": {"follows": (0.7, 0.95)},
    "best-reply": {"follows": (0.65, 0.95)},
    "reinforcement-learning": {"learning_rate": (0.1, 0.7), "sensitivity": (1.5, 5)},
    "fictitious-play": {"memory": (0.5, 0.95), "sensitivity": (2, 6)},
    "experience-weighted-attraction": {
        "memory": (0.6, 0.95),
        "imagination": (0.2, 0.7),
        "cumulation": (0, 0.5),
        "sensitivity": (2, 6),
    },
}
"""Each person's parameters are drawn evenly from these."""

History: TypeAlias = Sequence[tuple[bool, bool]]
"""Whether the person, and the other, cooperated in each round so far."""


def _t2(history: History) -> bool:
    punishing = 0
    for both in history:
        punishing = punishing - 1 if punishing else 2 * (not all(both))
    return not punishing


STRATEGIES: dict[str, Callable[[History], bool]] = {
    "always-defect": lambda history: False,
    "always-cooperate": lambda history: True,
    "grim": lambda history: all(map(all, history)),
    "tit-for-tat": lambda history: not history or history[-1][1],
    "win-stay": lambda history: not history or history[-1][0] == history[-1][1],
    "t2": _t2,
}


def draw(model: str, chance: random.Random) -> dict[str, float]:
    return {name: chance.uniform(*ends) for name, ends in RANGES[model].items()}


def play(
    model: str, given: Parameters, table: Table, rounds: int, chance: random.Random
) -> Iterator[tuple[int, int, float]]:
    """Each round's move, a random opponent's, and the chance that the move had."""
    moves = range(len(table))
    values, beliefs = [0.0 for _ in moves], [1 / len(table) for _ in moves]
    experience, last = 1.0, None

    def favouring(move: int, rate: float) -> list[float]:
        return [rate if each == move else (1 - rate) / (len(table) - 1) for each in moves]

    for _ in range(rounds):
        odds = [1.0 for _ in moves]
        if model == "fictitious-play":
            values = [
                sum(map(math.prod, zip(row, beliefs, strict=True))) / sum(beliefs) for row in table
            ]
        if "sensitivity" in given:
            odds = [math.exp(given["sensitivity"] * value) for value in values]
        elif model == "bias":
            odds = favouring(0, given["first"])
        elif model == "best-reply" and last:
            replies = [row[last[1]] for row in table]
            odds = favouring(replies.index(max(replies)), given["follows"])
        elif model == "win-stay-lose-shift" and last and (result := table[last[0]][last[1]]):
            odds = favouring(last[0], given["follows"] if result > 0 else 1 - given["follows"])
        last = move, answer = chance.choices(moves, odds)[0], chance.choice(moves)
        yield move, answer, odds[move] / sum(odds)

        if model == "reinforcement-learning":
            values[move] += given["learning_rate"] * (table[move][answer] - values[move])
        elif model == "fictitious-play":
            beliefs = [given["memory"] * beliefs[each] + (each == answer) for each in moves]
        elif model == "experience-weighted-attraction":
            phi, delta, before = given["memory"], given["imagination"], experience
            experience = phi * (1 - given["cumulation"]) * before + 1
            values = [
                (phi * before * values[j] + (delta + (1 - delta) * (j == move)) * table[j][answer])
                / experience
                for j in moves
            ]


def session(
    strategies: Sequence[str], games: int, goes_on: float, tremble: float, chance: random.Random
) -> Iterator[Row]:
    """A dilemma with a new partner for each game, in the layout of Dal Bó and Fréchette's data."""
    people = [*range(len(strategies))]
    for game in range(1, games + 1):
        chance.shuffle(people)
        length = 1
        while chance.random() < goes_on:
            length += 1
        for couple in zip(people[::2], people[1::2], strict=True):
            histories: tuple[list[tuple[bool, bool]], ...] = ([], [])
            for period in range(1, length + 1):
                moves = [
                    STRATEGIES[strategies[person]](history) != (chance.random() < tremble)
                    for person, history in zip(couple, histories, strict=True)
                ]
                for side, person in enumerate(couple):
                    own, other = moves[side], moves[1 - side]
                    histories[side].append((own, other))
                    place: Row = {"id": person, "game": game, "period": period}
                    yield place | {"choice": "dc"[own], "other.choice": "dc"[other]}
