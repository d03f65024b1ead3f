"""The random player of Go programs, whose games end: it leaves its own eyes alone."""

from outread.core.game import Json, State
from outread.core.player import RandomPlayer
from outread.core.reasons import in_words
from outread.games.go.points import name_of
from outread.games.go.rules import GoState


class RandomGo(RandomPlayer):
    """Plays each legal move outside its own eyes equally often, and passes when there is none."""

    def policy(self, state: State) -> dict[str, float]:
        moves = _sensible_moves(state)
        return dict.fromkeys(moves, 1 / len(moves))

    def reasons(self, state: State) -> Json:
        return in_words("It plays anywhere at random, except in its own eyes.")

    def choose(self, state: State) -> str:
        return self.dice.pick(_sensible_moves(state))


def _sensible_moves(state: State) -> list[str]:
    assert isinstance(state, GoState)
    if state.count_is_offered:
        return ["pass"]
    return [name_of(point) for point in state.sensible_points.tolist()] or ["pass"]
