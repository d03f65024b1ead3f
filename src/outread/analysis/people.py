"""What one person's rounds show: their counts, their habits, and what they would have cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from outread.analysis.log import NEW_GAME, PersonRounds
from outread.analysis.replay import Replayer
from outread.core.arrays import Bools, Ints
from outread.core.explanation import Habit
from outread.core.progress import Advance, ignore
from outread.games.matrix.rules import MatrixGame, SeatView
from outread.prediction.habits.finder import HabitFinder
from outread.prediction.habits.situations import MISSED, PERIODS

ROUNDS_A_JOB = 2_000
LONGEST_GAP = int(PERIODS.max())
"""Up to this many absent rounds are taken as missed, so that a cycle keeps its place."""
RESULTS = {"win": 1, "draw": 0, "loss": -1}
ANY = "any"

Measures: TypeAlias = dict[str, dict[str, float | None]]
"""Values by kind and name, such as `["stay"]["win"]`. None is one that never arose."""


@dataclass(frozen=True)
class Person:
    """One person's play in one group. `rounds` counts the `missed` ones too.

    `transitions[a][b]` is how often move b came straight after a. `after[result]` counts `stay` and
    `shift` in the round after a `win`, a `draw`, a `loss` or `any` round. `score` is their mean
    payoff, and `replay` the mean payoff that each of our players expects against them.
    """

    player: str
    group: str
    seat: int
    games: int
    rounds: int
    missed: int
    moves: dict[str, int]
    transitions: dict[str, dict[str, int]]
    after: dict[str, dict[str, int]]
    score: float | None
    habits: tuple[Habit, ...]
    replay: dict[str, float | None]

    def measures(self) -> Measures:
        return {
            "shares": _shares(self.moves),
            "transitions": {
                transition(last, move): share
                for last, counts in self.transitions.items()
                for move, share in _shares(counts).items()
            },
            "stay": {result: _shares(counts)["stay"] for result, counts in self.after.items()},
            "shift": {result: _shares(counts)["shift"] for result, counts in self.after.items()},
            "score": {"own": self.score},
            "replay": self.replay,
        }


def transition(last: str, move: str) -> str:
    return f"{last}>{move}"


def batches(records: Sequence[PersonRounds]) -> Iterator[list[PersonRounds]]:
    batch: list[PersonRounds] = []
    rounds = 0
    for record in records:
        batch.append(record)
        rounds += len(record.moves)
        if rounds >= ROUNDS_A_JOB:
            yield batch
            batch, rounds = [], 0
    if batch:
        yield batch


def examine(
    game: MatrixGame,
    players: Sequence[str],
    seed: int,
    records: Sequence[PersonRounds],
    advance: Advance = ignore,
) -> list[Person]:
    """Examine a batch of people. `advance` is told of each round once, in parts."""
    replayers = {
        seat: [Replayer(spec, game, 1 - seat, seed) for spec in players]
        for seat in {record.seat for record in records}
    }

    def advance_share(rounds: float) -> None:
        advance(rounds / (len(players) + 1))

    people = []
    for record in records:
        replay = {
            each.spec: each.earnings(record, advance_share) for each in replayers[record.seat]
        }
        people.append(_person(record, game.side(record.seat), replay))
        advance_share(len(record.moves))
    return people


def _person(record: PersonRounds, side: SeatView, replay: dict[str, float | None]) -> Person:
    moves, size = record.moves.astype(np.int64), len(side.moves)
    moved = moves != MISSED
    settled = moved & (record.rival_moves != MISSED)
    payoffs = np.where(settled, side.payoffs[moves, record.rival_moves], np.nan)
    follows = moved[:-1] & moved[1:] & (record.steps[1:] == 1)
    last, following = moves[:-1][follows], moves[1:][follows]
    pairs = np.bincount(last * size + following, minlength=size * size).reshape(size, size)
    stayed, results = last == following, np.sign(payoffs[:-1][follows])
    return Person(
        player=record.player,
        group=record.group,
        seat=record.seat,
        games=int((record.steps == NEW_GAME).sum()),
        rounds=len(moves),
        missed=int((~moved).sum()),
        moves=_named(side, np.bincount(moves[moved], minlength=size)),
        transitions={move: _named(side, row) for move, row in zip(side.moves, pairs, strict=True)},
        after={name: _stays(stayed[results == sign]) for name, sign in RESULTS.items()}
        | {ANY: _stays(stayed)},
        score=float(payoffs[settled].mean()) if settled.any() else None,
        habits=_habits(record, side),
        replay=replay,
    )


def _habits(record: PersonRounds, side: SeatView) -> tuple[Habit, ...]:
    finder = HabitFinder(*side)
    columns = (record.moves.tolist(), record.rival_moves.tolist(), record.steps.tolist())
    for move, rival_move, step in zip(*columns, strict=True):
        if step == NEW_GAME or step > LONGEST_GAP + 1:
            finder.new_game()
        else:
            for _ in range(step - 1):
                finder.observe(MISSED)
        finder.observe(move, rival_move)
    return tuple(finder.explain().habits)


def _named(side: SeatView, counts: Ints) -> dict[str, int]:
    return dict(zip(side.moves, counts.tolist(), strict=True))


def _stays(stayed: Bools) -> dict[str, int]:
    return {"stay": int(stayed.sum()), "shift": int((~stayed).sum())}


def _shares(counts: dict[str, int]) -> dict[str, float | None]:
    total = sum(counts.values())
    return {name: count / total if total else None for name, count in counts.items()}
