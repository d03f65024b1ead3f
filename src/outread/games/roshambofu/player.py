"""What every player of RoShamBoFu shares: it thinks in roles, and this class speaks in hands."""

from abc import ABC, abstractmethod

from outread.core.arrays import Floats
from outread.core.errors import IllegalMove
from outread.core.game import State, Turn
from outread.core.seeds import Dice
from outread.games.roshambofu.rules import HANDS, RoShamBoFu, RoShamBoFuState


class RolePlayer(ABC):
    quick = True

    def __init__(self, game: RoShamBoFu, seat: int, seed: int) -> None:
        self.seat = seat
        self.dice = Dice(seed)

    @abstractmethod
    def odds(self, state: RoShamBoFuState) -> Floats:
        """The odds of its own next role."""

    @abstractmethod
    def forecast(self, state: RoShamBoFuState) -> Floats:
        """The odds of its rival's next role."""

    def learn(self, state: RoShamBoFuState, own: int, rival: int) -> None:
        """Take in the roles that were thrown in `state`."""
        return

    def choose(self, state: State) -> str:
        assert isinstance(state, RoShamBoFuState)
        if not state.to_move:
            raise IllegalMove("the match is over")
        return HANDS[self.dice.weighted(self.policy(state).values())]

    def observe(self, turn: Turn) -> None:
        state = turn.before
        assert isinstance(state, RoShamBoFuState)
        roles = [state.role_of(hand) for hand in turn.moves]
        self.learn(state, roles[self.seat], roles[1 - self.seat])
        self.dice.next_turn()

    def policy(self, state: RoShamBoFuState) -> dict[str, float]:
        return state.by_hand(self.odds(state)) if state.to_move else {}

    def predict(self, state: RoShamBoFuState) -> dict[str, float]:
        return state.by_hand(self.forecast(state)) if state.to_move else {}
