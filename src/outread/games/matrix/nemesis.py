"""The targeted strategy (McLoone, 2014): know a player's code, and play to beat it.

It runs its own copy of the player on the public history. The copy has another seed, so it shows the
odds of the real player's next move, and never the draw.
"""

from typing import Annotated

from outread.core.arrays import Array, Floats
from outread.core.equilibria import best_reply
from outread.core.game import Json, State
from outread.core.options import Option
from outread.core.reasons import best_answer, expectation, in_words
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import MatrixGame


class Nemesis(MatrixPlayer):
    answers_forecast = True

    def __init__(
        self,
        game: MatrixGame,
        seat: int,
        seed: int,
        *,
        of: Annotated[MatrixPlayer, Option("the player that it expects; reader by default")],
    ) -> None:
        super().__init__(game, seat, seed)
        self.copy = of
        self.revision = of.revision

    def odds(self) -> Floats:
        return best_reply(self.payoffs, self.forecast())

    def forecast(self) -> Floats:
        return self.copy.odds()

    def learn(self, own: int, rival: int) -> None:
        self.copy.step(rival, own)

    def memory(self) -> dict[str, Array]:
        return self.copy.memory()

    def reasons(self, state: State) -> Json:
        forecast = self.predict(state)
        guess = expectation(forecast, "as the player that it takes you for would play")
        return in_words(f"{guess} {best_answer(self.payoffs, forecast, self.policy(state))}")

    def resume(self, rounds: int) -> None:
        super().resume(rounds)
        self.copy.resume(rounds)
