from collections import Counter

from scipy.stats import chisquare

from outread.core.seeds import Dice


def test_weighted_draws_follow_their_odds_and_skip_what_has_none():
    dice = Dice(0)
    counts = Counter(dice.weighted([0, 0.7, 0, 0.3, 0]) for _ in range(5000))
    assert set(counts) == {1, 3}
    assert chisquare([counts[1], counts[3]], [3500, 1500]).pvalue > 0.01


def test_a_turns_draws_do_not_depend_on_how_many_came_before():
    used, rebuilt = Dice(1), Dice(1)
    shown = [used.uniform() for _ in range(3)]
    used.next_turn()
    rebuilt.next_turn()
    assert used.uniform() == rebuilt.uniform() not in shown
