"""How an engine ends a game when its search is wrong, whatever the network's weights."""

import numpy as np
import pytest

from outread.games.go.engine import Analysis, Candidate, Engine
from tests.games.go.diagrams import SEKI, WHITE, position


class Gloomy(Engine):
    """Sure that White's stones in the seki are dead, and that White has lost."""

    def search(self, state, budget):
        ownership = np.ones((9, 9))
        ownership[:4] = ownership[4, 8] = -1
        chance = float(state.seat != WHITE)
        return Analysis(chance, 0, 1, (Candidate("E1", 1, chance, 1, ("E1",)),), ownership)


@pytest.mark.parametrize("dead", ["remove", "capture"])
@pytest.mark.parametrize(("komi", "move"), [(-8.5, "pass"), (-9.5, "resign")])
def test_a_finished_board_is_resigned_only_if_its_count_is_lost(dead, komi, move):
    state = position(SEKI, WHITE, komi=komi, dead=dead)
    assert Gloomy(state.game, WHITE, 0, playouts=10).choose(state) == move
