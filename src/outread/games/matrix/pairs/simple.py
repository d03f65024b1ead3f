"""The classic strategies of the prisoner's dilemma, for any table of pairs.

To cooperate is to play one's part of the cell that is best for both. Each starts afresh with a new
match, and goes by the moves as they came out.
"""

from abc import abstractmethod
from typing import Annotated

import numpy as np

from outread.core.arrays import Array, Floats
from outread.core.equilibria import uniform
from outread.core.errors import SpecError, UnknownMove
from outread.core.game import Json, State, Turn, find_move
from outread.core.options import Option
from outread.core.reasons import in_words
from outread.games.matrix.pairs.bargain import cooperation, retaliation
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import MatrixGame


class Rule(MatrixPlayer):
    """A player whose next move follows from the last round."""

    guesses = False

    def __init__(self, game: MatrixGame, seat: int, seed: int) -> None:
        super().__init__(game, seat, seed)
        cell = cooperation(game)
        self.cooperate, self.rival_cooperates = cell[seat], cell[1 - seat]
        self.retaliate = retaliation(game, seat)
        self.opening = self.cooperate
        self.next_move = np.array([self.opening])

    @abstractmethod
    def answer(self, own: int, rival: int) -> int: ...

    @abstractmethod
    def rule(self) -> str:
        """How it plays, in a sentence."""

    def reasons(self, state: State) -> Json:
        return in_words(self.rule())

    def odds(self) -> Floats:
        odds: Floats = np.eye(len(self.moves))[self.next_move[0]]
        return odds

    def forecast(self) -> Floats:
        return uniform(len(self.rival_moves))

    def choose(self, state: State) -> str:
        return self.moves[int(self.next_move[0])]

    def learn(self, own: int, rival: int) -> None:
        self.next_move[0] = self.answer(own, rival)

    def observe(self, turn: Turn) -> None:
        super().observe(turn)
        if turn.after.outcome:
            self.new_match()

    def new_match(self) -> None:
        self.next_move[0] = self.opening

    def memory(self) -> dict[str, Array]:
        return {"next_move": self.next_move}


class TitForTat(Rule):
    """Rapoport's entry in Axelrod (1980). Where it cannot copy a move, it retaliates."""

    def answer(self, own: int, rival: int) -> int:
        if self.moves == self.rival_moves:
            return rival
        return self.cooperate if rival == self.rival_cooperates else self.retaliate

    def rule(self) -> str:
        if self.moves == self.rival_moves:
            return f"It opens with {self.moves[self.opening]}, and then copies your last move."
        kind, harsh = self.moves[self.cooperate], self.moves[self.retaliate]
        awaited = self.rival_moves[self.rival_cooperates]
        return f"It plays {kind} at first and after your {awaited}, and otherwise {harsh}."


class Grim(Rule):
    """The trigger strategy of Friedman (1971)."""

    def __init__(self, game: MatrixGame, seat: int, seed: int) -> None:
        super().__init__(game, seat, seed)
        self.crossed = np.array([False])

    def answer(self, own: int, rival: int) -> int:
        if rival != self.rival_cooperates:
            self.crossed[0] = True
        return self.retaliate if self.crossed[0] else self.cooperate

    def rule(self) -> str:
        kind, harsh = self.moves[self.cooperate], self.moves[self.retaliate]
        awaited = self.rival_moves[self.rival_cooperates]
        return f"It plays {kind} until you once do not play {awaited}, and then {harsh} to the end."

    def new_match(self) -> None:
        super().new_match()
        self.crossed[0] = False

    def memory(self) -> dict[str, Array]:
        return super().memory() | {"crossed": self.crossed}


class WinStay(Rule):
    """Nowak and Sigmund's Pavlov (1993). A win is a round that pays as much as cooperation."""

    def answer(self, own: int, rival: int) -> int:
        won = self.payoffs[own, rival] >= self.payoffs[self.cooperate, self.rival_cooperates]
        return own if won else (own + 1) % len(self.moves)

    def rule(self) -> str:
        enough = self.payoffs[self.cooperate, self.rival_cooperates]
        return f"It keeps a move that has just paid it at least {enough:g}, and otherwise changes."


class Always(Rule):
    def __init__(
        self,
        game: MatrixGame,
        seat: int,
        seed: int,
        *,
        move: Annotated[str | None, Option("its move; by default it cooperates")] = None,
    ) -> None:
        super().__init__(game, seat, seed)
        try:
            self.opening = self.cooperate if move is None else find_move(move, self.moves)
        except UnknownMove as error:
            raise SpecError(str(error)) from None
        self.new_match()

    def answer(self, own: int, rival: int) -> int:
        return self.opening

    def rule(self) -> str:
        return f"It always plays {self.moves[self.opening]}, whatever you do."
