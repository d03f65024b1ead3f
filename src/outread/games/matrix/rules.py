"""A zero-sum table played round after round, with both seats moving at once."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated, NamedTuple

import numpy as np

from outread.core.arrays import Floats
from outread.core.errors import SpecError
from outread.core.game import SEATS, Game, Json, Outcome, Scores, State, Watcher, leader
from outread.core.options import Option
from outread.core.specs import format_spec
from outread.games.matrix import checks
from outread.games.matrix.watcher import TableWatcher

DEFAULT_FIRST_TO = 10
FIRST_TO_ROUNDS = 1_000
"""Where a race stops if nobody gets there."""

RPS_MOVES = ("rock", "paper", "scissors")
RPS_PAYOFFS = ((0, -1, 1), (1, 0, -1), (-1, 1, 0))

FirstTo = Annotated[
    int | None, Option("the score that wins, 10 unless rounds is given", 1, checks.LONGEST_MATCH)
]
Rounds = Annotated[
    int | None, Option("a fixed number of rounds", 1, checks.LONGEST_MATCH, hosted=FIRST_TO_ROUNDS)
]


class SeatView(NamedTuple):
    """A table as one seat sees it: `payoffs[own, rival]` is what that seat gets."""

    moves: tuple[str, ...]
    rival_moves: tuple[str, ...]
    payoffs: Floats


class MatrixGame(Game):
    """Any zero-sum table with 2 to 32 moves a side.

    Seat 0 plays `moves`, the rows, and gets `payoffs`. Seat 1 gets their negative, and plays
    `column_moves` if they differ. A seat's score is the sum of its positive payoffs. A match is a
    race to `first_to` (10 unless told) or lasts a fixed number of `rounds`.
    """

    family = "matrix"
    simultaneous = rewards_each_turn = True
    most_rounds: int

    def __init__(
        self,
        moves: Iterable[str],
        payoffs: Iterable[Iterable[float]],
        *,
        column_moves: Iterable[str] | None = None,
        name: str = "table",
        first_to: FirstTo = None,
        rounds: Rounds = None,
    ) -> None:
        if first_to is not None and rounds is not None:
            raise SpecError("give first_to or rounds, not both")
        self.name = checks.label("name", name)
        self.moves = checks.moves("moves", moves)
        self.column_moves = (
            self.moves if column_moves is None else checks.moves("column_moves", column_moves)
        )
        self.payoffs = checks.payoffs(payoffs, self.moves, self.column_moves)
        self.rounds = checks.length("rounds", rounds)
        self.most_rounds = self.rounds or FIRST_TO_ROUNDS
        self.first_to = (
            None if self.rounds else checks.length("first_to", first_to) or DEFAULT_FIRST_TO
        )

    @property
    def table(self) -> Json:
        """The game with the keys of its `.toml` file."""
        return {
            "name": self.name,
            "moves": list(self.moves),
            "column_moves": list(self.column_moves),
            "payoffs": [list(row) for row in self.payoffs],
        } | ({"rounds": self.rounds} if self.rounds else {"first_to": self.first_to})

    @property
    def spec(self) -> str | Json:
        return self.table

    def side(self, seat: int) -> SeatView:
        payoffs = np.array(self.payoffs, dtype=np.float64)
        if seat == 0:
            return SeatView(self.moves, self.column_moves, payoffs)
        return SeatView(self.column_moves, self.moves, np.ascontiguousarray(0.0 - payoffs.T))

    def start(self, seed: int = 0) -> "MatrixState":
        return MatrixState(self, 0, (0, 0), None)

    def watch(self, seat: int) -> Watcher:
        return TableWatcher(seat, *self.side(seat))

    def judge(self, rounds_played: int, scores: Scores) -> Outcome | None:
        """The outcome, if the match ends at these scores."""
        # Fractional payoffs add up with rounding errors, which must not decide a match.
        best = max(scores)
        if self.first_to and (best >= self.first_to or math.isclose(best, self.first_to)):
            return Outcome(leader(scores), scores, f"first to {self.first_to}")
        if rounds_played < self.most_rounds:
            return None
        winner = None if math.isclose(*scores, rel_tol=1e-12) else leader(scores)
        return Outcome(winner, scores, f"the score after round {rounds_played:,}")


class RockPaperScissors(MatrixGame):
    def __init__(self, *, first_to: FirstTo = None, rounds: Rounds = None) -> None:
        super().__init__(RPS_MOVES, RPS_PAYOFFS, name="rps", first_to=first_to, rounds=rounds)

    @property
    def spec(self) -> str:
        return format_spec(self.name, {"first_to": self.first_to, "rounds": self.rounds})


@dataclass(frozen=True, slots=True)
class MatrixState(State):
    game: MatrixGame
    rounds_played: int
    _scores: Scores
    _outcome: Outcome | None

    @property
    def to_move(self) -> tuple[int, ...]:
        return () if self._outcome else SEATS

    @property
    def scores(self) -> Scores:
        return self._scores

    @property
    def outcome(self) -> Outcome | None:
        return self._outcome

    @property
    def is_opening(self) -> bool:
        return not self.rounds_played

    def legal_moves(self, seat: int) -> tuple[str, ...]:
        if seat not in self.to_move:
            return ()
        return self.game.column_moves if seat else self.game.moves

    def view(self) -> Json:
        return self.game.table

    def __str__(self) -> str:
        if self.game.rounds:
            return f"Round {min(self.rounds_played + 1, self.game.rounds)} of {self.game.rounds}"
        return f"Round {self.rounds_played + (not self._outcome)}, first to {self.game.first_to}"

    def _advance(self, moves: tuple[str, ...]) -> "MatrixState":
        game = self.game
        payoff = game.payoffs[game.moves.index(moves[0])][game.column_moves.index(moves[1])]
        first, second = self._scores
        scores = (first + payoff, second) if payoff > 0 else (first, second - payoff)
        rounds_played = self.rounds_played + 1
        return MatrixState(game, rounds_played, scores, game.judge(rounds_played, scores))
