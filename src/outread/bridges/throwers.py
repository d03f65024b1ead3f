"""What Kaggle's agents and rpscontest's scripts share: one call a round, and one match a load."""

from abc import ABC, abstractmethod

from outread.bridges.python_loading import NotABot
from outread.core.game import Game, State, Turn
from outread.games.matrix.rules import RPS_MOVES, MatrixState
from outread.games.roshambofu.rules import RoShamBoFuState


class Thrower(ABC):
    """A bot that thinks in move numbers. Rock, paper and scissors are 0, 1 and 2 in any table."""

    def __init__(self, game: Game, seat: int) -> None:
        if not game.simultaneous:
            raise NotABot(f"this kind of bot throws hands, so it cannot play {game.name}")
        self.seat = seat
        self.moves = _numbered(game.start().legal_moves(seat))
        self.rival_moves = _numbered(game.start().legal_moves(1 - seat))
        self._begin()

    @abstractmethod
    def load(self) -> None: ...

    @abstractmethod
    def throw(self, state: State) -> int: ...

    def choose(self, state: State) -> str:
        if self.step and _is_opening(state):
            self._begin()
        if self._move is None:
            self._move = self.moves[self.throw(state)]
        return self._move

    def observe(self, turn: Turn) -> None:
        self.choose(turn.before)  # It must see every round, even one that it did not play.
        self.rival_last = self.rival_moves.index(turn.moves[1 - self.seat])
        self.step += 1
        self._move = None

    def _begin(self) -> None:
        self.step = 0
        self.rival_last: int | None = None
        self._move: str | None = None
        self.load()


def _numbered(moves: tuple[str, ...]) -> tuple[str, ...]:
    by_name = {move.casefold(): move for move in moves}
    return tuple(by_name[name] for name in RPS_MOVES) if by_name.keys() == {*RPS_MOVES} else moves


def _is_opening(state: State) -> bool:
    assert isinstance(state, MatrixState | RoShamBoFuState)
    return not (state.rounds_played if isinstance(state, MatrixState) else state.played)
