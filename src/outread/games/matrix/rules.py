"""A table of payoffs played round after round, with both seats moving at once."""

import math
import warnings
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Annotated, NamedTuple

import numpy as np

from outread.core.arrays import Floats
from outread.core.equilibria import solve, uniform
from outread.core.errors import SpecError
from outread.core.game import SEATS, Game, Json, Outcome, Scores, State, Watcher, leader
from outread.core.options import Option
from outread.core.seeds import FLOAT_BITS, SEED_BITS, derive_seed
from outread.core.specs import format_spec
from outread.games.matrix import checks
from outread.games.matrix.watcher import TableWatcher
from outread.prediction.habits.finder import HabitFinder
from outread.prediction.habits.reciprocity import list_pair_rules

DEFAULT_FIRST_TO = 10
DEFAULT_ROUNDS = 100
FIRST_TO_ROUNDS = 1_000
"""Where a race stops if nobody gets there."""
MEAN_LENGTHS = 30
"""A match that only chance ends is cut at this many times its mean length, once in 10^13."""

RPS_MOVES = ("rock", "paper", "scissors")
RPS_PAYOFFS = ((0, -1, 1), (1, 0, -1), (-1, 1, 0))

ONE_SIDED = (
    "no payoff in this table is {sign}, so the {side} can never score: a single number is what "
    "the rows win from the columns. To give each side its own payoff, write pairs, such as "
    "payoffs = [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]"
)

FirstTo = Annotated[
    int | None,
    Option("the score that wins, 10 unless rounds or stop is given", 1, checks.LONGEST_MATCH),
]
Rounds = Annotated[
    int | None, Option("a fixed number of rounds", 1, checks.LONGEST_MATCH, hosted=FIRST_TO_ROUNDS)
]
Stop = Annotated[float | None, Option("the chance that the match ends after each round", 0, 1)]
Noise = Annotated[float | None, Option("the chance that a move comes out as another", 0, 1)]


class SeatView(NamedTuple):
    """A table as one seat sees it: `payoffs[own, rival]` is what that seat gets."""

    moves: tuple[str, ...]
    rival_moves: tuple[str, ...]
    payoffs: Floats


class MatrixGame(Game):
    """Any table with 2 to 32 moves a side. Seat 0 plays the rows, and seat 1 the columns.

    The rows are `moves`, and so are the columns unless `column_moves` is given.

    If `payoffs` are numbers, seat 1 gets their negative. A seat's score is the sum of its positive
    payoffs, and a match is a race to `first_to` (10 by default) or lasts `rounds`.

    If they are pairs, each holds the row's payoff and then the column's. A seat's score is the sum
    of its own payoffs, a match lasts `rounds` (100 by default), and nobody wins it.

    `stop` is the chance that the match ends after each round, and replaces the default length.
    `noise` is the chance that a move comes out as another.
    """

    family = "matrix"
    simultaneous = rewards_each_turn = True
    most_rounds: int

    def __init__(
        self,
        moves: Iterable[str],
        payoffs: Iterable[Iterable[float | Iterable[float]]],
        *,
        column_moves: Iterable[str] | None = None,
        name: str = "table",
        first_to: FirstTo = None,
        rounds: Rounds = None,
        stop: Stop = None,
        noise: Noise = None,
    ) -> None:
        self.name = checks.label("name", name)
        self.moves = checks.moves("moves", moves)
        self.column_moves = (
            self.moves if column_moves is None else checks.moves("column_moves", column_moves)
        )
        self.payoffs = checks.payoffs(payoffs, self.moves, self.column_moves)
        self.points = tuple(tuple(map(_points, row)) for row in self.payoffs)
        """What each cell adds to the two scores."""
        self.most_together = max(sum(cell) for row in self.points for cell in row)
        self.general_sum = isinstance(self.payoffs[0][0], tuple)
        self.stop, self.noise = checks.chance("stop", stop), checks.chance("noise", noise)
        self._set_length(checks.length("first_to", first_to), checks.length("rounds", rounds))
        if self.general_sum:
            self.family = "pairs"
        elif np.min(self.payoffs) >= 0:
            warnings.warn(ONE_SIDED.format(sign="negative", side="columns"), stacklevel=2)
        elif np.max(self.payoffs) <= 0:
            warnings.warn(ONE_SIDED.format(sign="positive", side="rows"), stacklevel=2)

    def _set_length(self, first_to: int | None, rounds: int | None) -> None:
        if first_to and self.general_sum:
            raise SpecError(
                "nobody wins a table of pairs, so it takes rounds or stop, not first_to"
            )
        if first_to and rounds:
            raise SpecError("give first_to or rounds, not both")
        if not (first_to or rounds or self.stop):
            first_to, rounds = (
                (None, DEFAULT_ROUNDS) if self.general_sum else (DEFAULT_FIRST_TO, None)
            )
        self.first_to, self.rounds = first_to, rounds
        self.most_rounds = rounds or FIRST_TO_ROUNDS
        if not (first_to or rounds):
            self.most_rounds = math.ceil(min(MEAN_LENGTHS / self.stop, checks.LONGEST_MATCH))

    @property
    def options(self) -> Json:
        """The match's length and its chances, leaving out those that are not set."""
        keys = ("first_to", "rounds", "stop", "noise")
        return {key: value for key in keys if (value := getattr(self, key))}

    @property
    def table(self) -> Json:
        """The game with the keys of its `.toml` file."""
        return {
            "name": self.name,
            "moves": list(self.moves),
            "column_moves": list(self.column_moves),
            "payoffs": [
                [list(cell) if isinstance(cell, tuple) else cell for cell in row]
                for row in self.payoffs
            ],
        } | self.options

    @property
    def spec(self) -> str | Json:
        return self.table

    def side(self, seat: int) -> SeatView:
        payoffs = np.array(self.payoffs, dtype=np.float64)
        if self.general_sum:
            payoffs = payoffs[..., seat]
        elif seat:
            payoffs = 0.0 - payoffs
        if seat == 0:
            return SeatView(self.moves, self.column_moves, np.ascontiguousarray(payoffs))
        return SeatView(self.column_moves, self.moves, np.ascontiguousarray(payoffs.T))

    def points_for(self, moves: tuple[str, ...]) -> Scores:
        """What a round with these moves adds to the two scores."""
        return self.points[self.moves.index(moves[0])][self.column_moves.index(moves[1])]

    def worst_lead(self, seat: int, seed: int) -> float:
        """Each round is lost by the most, until the rounds run out or the rival wins the race."""
        payoffs = self.side(seat).payoffs
        most_lost = max(0.0, -float(payoffs.min()))
        lost = most_lost * self._longest_match(seed)
        if self.first_to:
            whole_numbers = not (payoffs % 1).any()
            nearest_miss = self.first_to - 1 if whole_numbers else self.first_to
            lost = min(lost, nearest_miss + most_lost)
        return 0 - lost

    def _longest_match(self, seed: int) -> int:
        if self.first_to or not self.stop:
            return self.most_rounds
        state = self.start(seed)
        while state.to_move:  # Where chance ends the match does not depend on the moves.
            state = state.play(self.moves[0], self.column_moves[0])
        return state.rounds_played

    def mean_payoffs(self, outcome: Outcome, rounds: int) -> Scores:
        """A seat that forfeits gets its worst payoff, and its rival at least its security value."""
        means = list(super().mean_payoffs(outcome, rounds))
        if outcome.forfeit and (stayed := outcome.winner) is not None:
            security = solve(self.side(stayed).payoffs).value
            means[stayed] = max(means[stayed], security) if rounds else security
            means[1 - stayed] = float(self.side(1 - stayed).payoffs.min())
        return means[0], means[1]

    def start(self, seed: int = 0) -> "MatrixState":
        return MatrixState(self, 0, (0, 0), None, (), seed if self.stop or self.noise else None)

    def habit_finder(self, seat: int) -> HabitFinder:
        """Where both can gain, the equilibrium is no excuse: always defecting is a habit."""
        side = self.side(seat)
        if self.general_sum:
            return HabitFinder(*side, uniform(len(side.moves)), rules=list_pair_rules)
        return HabitFinder(*side)

    def watch(self, seat: int) -> Watcher:
        moves, rival_moves, _ = self.side(seat)
        return TableWatcher(seat, moves, rival_moves, self.habit_finder(seat))

    def judge(self, rounds_played: int, scores: Scores, *, stopped: bool = False) -> Outcome | None:
        """The outcome, if the match ends at these scores, or has been `stopped` by chance."""
        # Fractional payoffs add up with rounding errors, which must not decide a match.
        best = max(scores)
        if self.first_to and (best >= self.first_to or math.isclose(best, self.first_to)):
            return Outcome(leader(scores), scores, f"first to {self.first_to}")
        if rounds_played >= self.most_rounds:
            reason = f"the score after round {rounds_played:,}"
        elif stopped:
            reason = f"chance ended the match after round {rounds_played:,}"
        else:
            return None
        has_no_winner = self.general_sum or math.isclose(*scores, rel_tol=1e-12)
        return Outcome(None if has_no_winner else leader(scores), scores, reason)


class RockPaperScissors(MatrixGame):
    def __init__(
        self,
        *,
        first_to: FirstTo = None,
        rounds: Rounds = None,
        stop: Stop = None,
        noise: Noise = None,
    ) -> None:
        options: Json = {"first_to": first_to, "rounds": rounds, "stop": stop, "noise": noise}
        super().__init__(RPS_MOVES, RPS_PAYOFFS, name="rps", **options)

    @property
    def spec(self) -> str:
        return format_spec(self.name, self.options)


@dataclass(frozen=True, slots=True)
class MatrixState(State):
    game: MatrixGame
    rounds_played: int
    _scores: Scores
    _outcome: Outcome | None
    last_moves: tuple[str, ...]
    """As they came out; none before the first round."""
    _seed: int | None = field(repr=False, compare=False)
    """Decides noise and stopping. Without it, moves come out as chosen and chance ends nothing."""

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

    @property
    def most_together(self) -> float:
        """The most that the two scores could add up to by now."""
        return self.rounds_played * self.game.most_together

    def legal_moves(self, seat: int) -> tuple[str, ...]:
        if seat not in self.to_move:
            return ()
        return self.game.column_moves if seat else self.game.moves

    def public(self) -> "MatrixState":
        return self if self._seed is None else replace(self, _seed=None)

    def view(self) -> Json:
        game, moves = self.game, self.last_moves
        if not game.general_sum:
            return game.table
        last = {"moves": list(moves), "payoffs": list(game.points_for(moves))} if moves else None
        return game.table | {
            "rounds_played": self.rounds_played,
            "last": last,
            "totals": list(self._scores),
            "most_together": self.most_together,
        }

    def __str__(self) -> str:
        game = self.game
        text = f"Round {self.rounds_played + (not self._outcome)}"
        if game.rounds:
            text += f" of at most {game.rounds}" if game.stop else f" of {game.rounds}"
        if game.first_to:
            text += f", first to {game.first_to}"
        return text

    def _carried_out(self, moves: tuple[str, ...]) -> tuple[str, ...]:
        if not self.game.noise:
            return moves
        return tuple(map(self._trembled, SEATS, moves))

    def _trembled(self, seat: int, move: str) -> str:
        if not self._happens(self.game.noise, "noise", seat):
            return move
        others = [other for other in self.legal_moves(seat) if other != move]
        return others[int(self._draw("instead", seat) * len(others))]

    def _advance(self, moves: tuple[str, ...]) -> "MatrixState":
        game, rounds_played = self.game, self.rounds_played + 1
        first, second = game.points_for(moves)
        scores = (self._scores[0] + first, self._scores[1] + second)
        outcome = game.judge(rounds_played, scores, stopped=self._happens(game.stop, "stop"))
        return MatrixState(game, rounds_played, scores, outcome, moves, self._seed)

    def _happens(self, chance: float, *labels: int | str) -> bool:
        return bool(chance) and self._seed is not None and self._draw(*labels) < chance

    def _draw(self, *labels: int | str) -> float:
        """A number in [0, 1) for this round, which says nothing about any other."""
        bits = derive_seed(self._seed or 0, self.rounds_played, *labels)
        return (bits >> (SEED_BITS - FLOAT_BITS)) / (1 << FLOAT_BITS)


def _points(cell: checks.Cell) -> Scores:
    return cell if isinstance(cell, tuple) else (max(0, cell), max(0, -cell))
