"""What one person's rounds show: their counts, their habits, and what they would have cost."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from outread.analysis.habits import find_habits
from outread.analysis.models.fit import Model, fit_models
from outread.analysis.reading.log import NEW_GAME, PersonRounds
from outread.analysis.replay import Replayer
from outread.analysis.stakes import RESULTS, is_opposed, results, steps_up
from outread.core.arrays import Bools, Floats, Ints
from outread.core.explanation import Habit
from outread.core.progress import Advance, ignore
from outread.games.matrix.rules import MatrixGame, SeatView
from outread.prediction.habits.situations import MISSED

ROUNDS_A_JOB = 2_000
ANY = "any"

Measures: TypeAlias = dict[str, dict[str, float | None]]
"""Values by kind and name, such as `["stay"]["win"]`. None is one that never arose."""


@dataclass(frozen=True)
class Person:
    """One person's play in one group. `rounds` counts the `missed` ones too.

    `transitions[a][b]` is how often move b came straight after a. `after[result]` counts `stay` and
    `shift` in the round after a `win`, a `draw`, a `loss` or `any` round. `score` is their mean
    payoff, and `replay` the mean payoff that each of our players expects against them.

    Where three moves beat each other in turn, `steps[result]` counts `stay`, `up` to the move that
    beats their last, and `down`. Where both sides can gain, `openings` counts the first moves of
    their games, and `replies["a/b"]` their moves after a round of their a and the other's b.
    `response_times` are medians in seconds, of all their moves (`any`) and after each result.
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
    steps: dict[str, dict[str, int]]
    openings: dict[str, int]
    replies: dict[str, dict[str, int]]
    response_times: dict[str, float | None]
    models: tuple[Model, ...]

    def measures(self) -> Measures:
        measures = {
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
        where_they_apply = {
            "up": {result: _shares(counts)["up"] for result, counts in self.steps.items()},
            "down": {result: _shares(counts)["down"] for result, counts in self.steps.items()},
            "openings": _shares(self.openings),
            "replies": {
                transition(last, move): share
                for last, counts in self.replies.items()
                for move, share in _shares(counts).items()
            },
            "response_time": self.response_times,
        }
        return measures | {kind: each for kind, each in where_they_apply.items() if each}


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
    fit: bool,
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
        people.append(_person(record, game, replay, fit_models(record, game) if fit else ()))
        advance_share(len(record.moves))
    return people


def _person(
    record: PersonRounds,
    game: MatrixGame,
    replay: dict[str, float | None],
    models: tuple[Model, ...],
) -> Person:
    side = game.side(record.seat)
    moves, size = record.moves.astype(np.int64), len(side.moves)
    moved = moves != MISSED
    settled = moved & (record.rival_moves != MISSED)
    payoffs = np.where(settled, side.payoffs[moves, record.rival_moves], np.nan)
    follows = moved[:-1] & moved[1:] & (record.steps[1:] == 1)
    last, following = moves[:-1][follows], moves[1:][follows]
    pairs = np.bincount(last * size + following, minlength=size * size).reshape(size, size)
    signs = np.where(settled, results(game, record.seat)[moves, record.rival_moves], np.nan)
    after = {name: signs[:-1][follows] == sign for name, sign in RESULTS.items()}
    after[ANY] = np.ones(len(last), np.bool_)
    ups, shared = steps_up(game, record.seat), not is_opposed(game)
    openings = moves[moved & (record.steps == NEW_GAME)]
    return Person(
        player=record.player,
        group=record.group,
        seat=record.seat,
        games=int((record.steps == NEW_GAME).sum()),
        rounds=len(moves),
        missed=int((~moved).sum()),
        moves=_named(side, np.bincount(moves[moved], minlength=size)),
        transitions={move: _named(side, row) for move, row in zip(side.moves, pairs, strict=True)},
        after={name: _stays((last == following)[rounds]) for name, rounds in after.items()},
        score=float(payoffs[settled].mean()) if settled.any() else None,
        habits=find_habits(record, game),
        replay=replay,
        steps={} if ups is None else _steps(ups, last, following, after),
        openings=_named(side, np.bincount(openings, minlength=size)) if shared else {},
        replies=_replies(side, last, record.rival_moves[:-1][follows], following) if shared else {},
        response_times=_response_times(record.seconds, record.seconds[1:][follows], after),
        models=models,
    )


def _steps(
    ups: Ints, last: Ints, following: Ints, after: dict[str, Bools]
) -> dict[str, dict[str, int]]:
    kinds = {
        "stay": following == last,
        "up": following == ups[last],
        "down": ups[following] == last,
    }
    return {
        result: {name: int(taken[rounds].sum()) for name, taken in kinds.items()}
        for result, rounds in after.items()
    }


def _replies(
    side: SeatView, last: Ints, answers: Ints, following: Ints
) -> dict[str, dict[str, int]]:
    counts = np.zeros((*side.payoffs.shape, len(side.moves)), np.int64)
    known = answers != MISSED
    np.add.at(counts, (last[known], answers[known], following[known]), 1)
    return {
        f"{own}/{theirs}": _named(side, counts[row, column])
        for row, own in enumerate(side.moves)
        for column, theirs in enumerate(side.rival_moves)
    }


def _response_times(
    every: Floats, following: Floats, after: dict[str, Bools]
) -> dict[str, float | None]:
    if np.isnan(every).all():
        return {}
    times = {result: following[rounds] for result, rounds in after.items()} | {ANY: every}
    return {
        result: None if np.isnan(each).all() else float(f"{np.nanmedian(each):.6g}")
        for result, each in times.items()
    }


def _named(side: SeatView, counts: Ints) -> dict[str, int]:
    return dict(zip(side.moves, counts.tolist(), strict=True))


def _stays(stayed: Bools) -> dict[str, int]:
    return {"stay": int(stayed.sum()), "shift": int((~stayed).sum())}


def _shares(counts: dict[str, int]) -> dict[str, float | None]:
    total = sum(counts.values())
    return {name: count / total if total else None for name, count in counts.items()}
