"""Players that do not adapt: the equilibrium, and the rivals in Niklasson et al. (2001)."""

from typing import Annotated

import numpy as np

from outread.core.arrays import Array, Floats
from outread.core.equilibria import TOLERANCE, best_reply, solve, uniform
from outread.core.errors import SpecError, UnknownMove
from outread.core.game import Json, State, find_move
from outread.core.options import Option
from outread.core.reasons import AT_RANDOM, best_answer, expectation, in_words, listed
from outread.core.seeds import generator
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import MatrixGame
from outread.prediction.terms import Terms

DEFAULT_BIAS = 0.6


class Uniform(MatrixPlayer):
    guesses = False

    def odds(self) -> Floats:
        return uniform(len(self.moves))

    def reasons(self, state: State) -> Json:
        return in_words(AT_RANDOM)


class Nash(MatrixPlayer):
    guesses = False

    def odds(self) -> Floats:
        return solve(self.payoffs).rows

    def odds_in(self, terms: Terms) -> Floats:
        return terms.equilibrium.rows

    def forecast_in(self, terms: Terms) -> Floats:
        return terms.equilibrium.columns

    def reasons(self, state: State) -> Json:
        mix = listed(self.policy(state))
        return in_words(f"It does not look at your play: it draws from the equilibrium, {mix}.")


class Biased(MatrixPlayer):
    """Plays the named moves at the given odds, and shares what is left among the others."""

    guesses = False

    def __init__(
        self,
        game: MatrixGame,
        seat: int,
        seed: int,
        /,
        **shares: Annotated[
            float, Option("a move's odds; by default, 0.6 on the second move", 0, 1)
        ],
    ) -> None:
        super().__init__(game, seat, seed)
        try:
            given = {find_move(move, self.moves): share for move, share in shares.items()}
        except UnknownMove as error:
            raise SpecError(str(error)) from None
        given = given or {1: DEFAULT_BIAS}
        others = len(self.moves) - len(given)
        total = sum(given.values())
        if total > 1 + TOLERANCE or (total < 1 - TOLERANCE and not others):
            raise SpecError(f"the odds add up to {total:g}; expected 1 over all the moves")
        rest = max(1 - total, 0) / max(others, 1)
        self.shares = np.array([given.get(move, rest) for move in range(len(self.moves))])

    def odds(self) -> Floats:
        return self.shares

    def reasons(self, state: State) -> Json:
        mix = listed(self.policy(state))
        return in_words(f"It does not look at your play: it always draws from {mix}.")


class Cycle(MatrixPlayer):
    """Repeats one random sequence of moves, drawn from its seed."""

    guesses = False

    def __init__(
        self,
        game: MatrixGame,
        seat: int,
        seed: int,
        *,
        length: Annotated[int, Option("moves in the cycle", 1, 100_000, hosted=1_000)] = 20,
    ) -> None:
        super().__init__(game, seat, seed)
        self.sequence = generator(seed, "cycle").integers(len(self.moves), size=length)

    def odds(self) -> Floats:
        odds = np.zeros(len(self.moves))
        odds[self.sequence[self.dice.turn % len(self.sequence)]] = 1
        return odds

    def memory(self) -> dict[str, Array]:
        return {"sequence": self.sequence}

    def reasons(self, state: State) -> Json:
        length = len(self.sequence)
        return in_words(f"It does not look at your play: it repeats a cycle of length {length:,}.")


class Mimic(MatrixPlayer):
    """Expects its rival to repeat the last move, and plays what beats that."""

    answers_forecast = True

    def __init__(self, game: MatrixGame, seat: int, seed: int) -> None:
        super().__init__(game, seat, seed)
        self.expected = uniform(len(self.rival_moves))

    def odds(self) -> Floats:
        return best_reply(self.payoffs, self.expected)

    def forecast(self) -> Floats:
        return self.expected

    def learn(self, own: int, rival: int) -> None:
        self.expected[:] = 0
        self.expected[rival] = 1

    def memory(self) -> dict[str, Array]:
        return {"expected": self.expected}

    def reasons(self, state: State) -> Json:
        forecast = self.predict(state)
        guess = expectation(forecast, "because you had just played it")
        return in_words(f"{guess} {best_answer(self.payoffs, forecast, self.policy(state))}")
