"""The self-taught player (Gurjar, 2008): it moves to the position that its network likes best."""

from pathlib import Path
from typing import Annotated

from outread.core.game import Json, State, Turn
from outread.core.options import Option
from outread.core.reasons import in_words
from outread.core.seeds import Dice
from outread.games.go.points import name_of
from outread.games.go.rules import Go, GoState
from outread.games.go.td.network import Network, best_point, load_network

SHIPPED = Path(__file__).with_name("weights.npz")


class Greedy:
    """Plays by a network, but for a share `explore` of its moves. It never fills its own eyes."""

    def __init__(self, network: Network, seed: int, explore: float = 0) -> None:
        self.network, self.explore = network, explore
        self.dice = Dice(seed)

    def choose(self, state: State) -> str:
        assert isinstance(state, GoState)
        points = state.sensible_points
        if state.count_is_offered or not len(points):
            return "pass"
        if self.dice.uniform() < self.explore:
            return name_of(self.dice.pick(points.tolist()))
        return name_of(best_point(self.network, state.board, points))

    def reasons(self, state: State) -> Json:
        return in_words("It moves to the position that its network rates best, with no search.")

    def observe(self, turn: Turn) -> None:
        self.dice.next_turn()


class SelfTaught(Greedy):
    def __init__(
        self,
        game: Go,
        seat: int,
        seed: int,
        *,
        weights: Annotated[Path | None, Option("a file from `outread train td`")] = None,
    ) -> None:
        super().__init__(load_network(weights or SHIPPED)[0], seed)
        start = game.start()
        start.play(self.choose(start))  # Compiles now, and not on a move's time.
