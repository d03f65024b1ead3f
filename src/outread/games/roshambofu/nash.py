"""The equilibrium of the whole match, or the paper's mix for the points of one round."""

from typing import Annotated, Literal

from outread.core.arrays import Floats
from outread.core.game import Json
from outread.core.options import Option
from outread.core.reasons import in_words, listed
from outread.games.roshambofu.player import RolePlayer
from outread.games.roshambofu.positions import equilibrium, number_of
from outread.games.roshambofu.rules import RoShamBoFu, RoShamBoFuState, one_round_mix


class Nash(RolePlayer):
    guesses = False

    def __init__(
        self,
        game: RoShamBoFu,
        seat: int,
        seed: int,
        *,
        goal: Annotated[
            Literal["match", "points"], Option("to win the match, or each round's points")
        ] = "match",
    ) -> None:
        super().__init__(game, seat, seed)
        self.goal = goal

    def odds(self, state: RoShamBoFuState) -> Floats:
        return self._mix(state, self.seat)

    def forecast(self, state: RoShamBoFuState) -> Floats:
        return self._mix(state, 1 - self.seat)

    def reasons(self, state: RoShamBoFuState) -> Json:
        goal = "the match" if self.goal == "match" else "this round's points"
        mix = f"the equilibrium for {goal}, {listed(self.policy(state))}"
        return in_words(f"It does not guess at your hand: it draws from {mix}.")

    def _mix(self, state: RoShamBoFuState, seat: int) -> Floats:
        if self.goal == "points":
            return one_round_mix(state.pot)
        odds: Floats = equilibrium().odds[number_of(state, seat)]
        return odds
