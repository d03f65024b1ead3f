from collections import Counter

import pytest

from outread import IllegalMove, make_game
from outread.games.roshambofu.rules import RoShamBoFuState, rewards

# The paper's figure 1, by the number of ties. Its rows are the opponent's hand.
FIGURE_1 = [
    [[0, 5, -1], [-5, 0, 3], [1, -3, 0]],
    [[0, 8, -4], [-8, 0, 6], [4, -6, 0]],
    [[0, 11, -7], [-11, 0, 9], [7, -9, 0]],
]
A0_A1_A2 = {
    "rock": ("rock", "paper", "scissors"),
    "paper": ("paper", "scissors", "rock"),
    "scissors": ("scissors", "rock", "paper"),
}


def after(*rounds):
    state = RoShamBoFuState()
    for bad_hand, *hands in map(str.split, rounds):
        state = state.with_bad_hand(bad_hand).play(*hands)
    return state


@pytest.mark.parametrize("ties", range(3))
@pytest.mark.parametrize("bad_hand", A0_A1_A2)
def test_rewards_are_those_of_figure_1(ties, bad_hand):
    state, hands = after(*["rock paper paper"] * ties).with_bad_hand(bad_hand), A0_A1_A2[bad_hand]
    scores = [[state.play(agent, opponent).scores for agent in hands] for opponent in hands]
    assert [[own - rival for own, rival in row] for row in scores] == FIGURE_1[ties]
    assert rewards(state.pot).T.tolist() == FIGURE_1[ties]


def test_a_tie_carries_the_pot_and_a_good_hand_earns_its_bonus_even_in_losing():
    state = after("rock paper paper", "paper paper paper")
    assert (state.pot, state.scores) == (9, (2, 2))
    state = state.with_bad_hand("rock").play("rock", "scissors")
    assert (state.pot, state.scores) == (3, (11, 4))


def test_six_ties_are_a_draw_and_the_pot_is_lost():
    state = after(*["rock paper paper"] * 6)
    assert (state.outcome.winner, state.scores, state.bad_hand) == (None, (12, 12), None)


def test_each_round_draws_its_own_bad_hand():
    game, pairs = make_game("roshambofu"), Counter()
    for seed in range(900):
        state = game.start(seed)
        pairs[state.bad_hand, state.play("rock", "rock").bad_hand] += 1
    assert len(pairs) == 9
    assert all(70 < count < 130 for count in pairs.values())


def test_nothing_public_tells_later_bad_hands():
    game, shown, sequels = make_game("roshambofu"), set(), set()
    for state in map(game.start, range(40)):
        if state.bad_hand == "rock":
            values = [getattr(state, name) for name in dir(state) if not name.startswith("_")]
            public = [value for value in values if not callable(value)]
            shown.add(repr((public, state.view(), state, str(state), hash(state))))
            sequels.add(state.play("rock", "rock").bad_hand)
    assert (len(shown), len(sequels)) == (1, 3)


def test_a_terminal_is_told_the_pot_and_the_bad_hand():
    text = str(after("rock rock rock").with_bad_hand("paper"))
    assert "Round 2 of 6. The pot is 6. The bad hand is paper" in text


def test_a_round_cannot_be_played_before_it_is_dealt():
    with pytest.raises(IllegalMove, match="not dealt"):
        RoShamBoFuState().play("rock", "rock")


def test_states_that_differ_in_their_bad_hand_are_different_keys():
    starts = set(map(make_game("roshambofu").start, range(40)))
    assert sorted(state.bad_hand for state in starts) == ["paper", "rock", "scissors"]
