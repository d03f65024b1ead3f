"""Each family of games as numbers: its actions, what a seat observes, and its rewards."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from outread.core.arrays import Floats
from outread.core.game import SEATS, Game, State, Turn
from outread.games.matrix.rules import MatrixGame
from outread.games.roshambofu.rules import BONUS, HANDS, ROUNDS, STAKE


class Encoding(ABC):
    """`actions[seat]` names each action's move. Observations run from 0 to 1."""

    actions: list[tuple[str, ...]]

    @abstractmethod
    def observe(self, state: State, last: Turn | None, seat: int) -> Floats: ...

    def reward(self, turn: Turn, seat: int) -> float:
        """1 for winning the match and -1 for losing it."""
        outcome = turn.after.outcome
        if outcome is None or outcome.winner is None:
            return 0.0
        return 1.0 if outcome.winner == seat else -1.0


class Throws(Encoding):
    """The last round, one-hot: the seat's own move, and then its rival's."""

    def __init__(self, game: Game) -> None:
        self.actions = [game.start().legal_moves(seat) for seat in SEATS]

    def observe(self, state: State, last: Turn | None, seat: int) -> Floats:
        sides = (
            _one_hot(last.moves[side] if last else None, self.actions[side])
            for side in (seat, 1 - seat)
        )
        return np.concatenate([*sides])


class Table(Throws):
    def reward(self, turn: Turn, seat: int) -> float:
        """The round's payoff."""
        gains = np.subtract(turn.after.scores, turn.before.scores)
        return float(gains[seat] - gains[1 - seat])


class Pots(Throws):
    """Then the bad hand, one-hot, and the round, pot and scores as shares of their most."""

    def observe(self, state: State, last: Turn | None, seat: int) -> Floats:
        view, most = state.view(), ROUNDS * (STAKE + BONUS)
        shares = [len(view["played"]) / ROUNDS, view["pot"] / (ROUNDS * STAKE)]
        shares += [state.scores[side] / most for side in (seat, 1 - seat)]
        parts = [super().observe(state, last, seat), _one_hot(view["bad_hand"], HANDS)]
        return np.concatenate([*parts, np.array(shares)], dtype=np.float32)


class Board(Encoding):
    """`[row, column, plane]`, the top row first, as the actions are numbered.

    The planes are the seat's own marks, its rival's, and all ones for seat 1.
    """

    def __init__(self, moves: Sequence[str]) -> None:
        self.actions = [tuple(moves)] * len(SEATS)

    def observe(self, state: State, last: Turn | None, seat: int) -> Floats:
        cells = np.array([list(row) for row in state.view()["board"]])
        return np.stack(self.planes(state, cells, seat), axis=-1, dtype=np.float32)

    def planes(self, state: State, cells: Floats, seat: int) -> list[Floats]:
        return [cells == "XO"[seat], cells == "XO"[1 - seat], np.full(cells.shape, seat)]


class GoBoard(Board):
    """A fourth plane is all ones if the last move was a pass, so that another ends the game."""

    def __init__(self, size: int) -> None:
        from outread.games.go.points import COLUMNS

        points = [f"{column}{row}" for row in range(size, 0, -1) for column in COLUMNS[:size]]
        super().__init__([*points, "pass"])

    def planes(self, state: State, cells: Floats, seat: int) -> list[Floats]:
        passed = state.view()["passes"] > 0
        return [*super().planes(state, cells, seat), np.full(cells.shape, passed)]


def encoding_for(game: Game) -> Encoding:
    if isinstance(game, MatrixGame):
        return Table(game)
    if game.family == "roshambofu":
        return Pots(game)
    start = game.start()
    return GoBoard(start.view()["size"]) if game.family == "go" else Board(start.legal_moves(0))


def _one_hot(move: str | None, moves: Sequence[str]) -> Floats:
    return np.array([move == each for each in moves], np.float32)
