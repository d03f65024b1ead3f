import numpy as np
import pytest

from outread import MatrixGame, Opponent, make_game

C, D = 0, 1
DILEMMA = make_game("dilemma")


def habits(person, rounds=60, game=DILEMMA, seed=0):
    """What is found in `person(own last move, rival's last move)`, against a coin."""
    finder, last = game.habit_finder(0), (C, C)
    for rival in np.random.default_rng(seed).integers(2, size=rounds).tolist():
        last = person(*last), rival
        finder.observe(*last)
    return finder.explain().habits


def test_reciprocity_is_told_with_its_count():
    rivals = np.random.default_rng(0).integers(2, size=60)[:-1].tolist()
    kind, harsh = rivals.count(C), rivals.count(D)
    assert sorted(habit.sentence for habit in habits(lambda own, rival: rival)) == [
        f"You cooperate after it cooperates: {kind} of {kind} times; chance is 1 in 2.",
        f"You defect after it defects: {harsh} of {harsh} times; chance is 1 in 2.",
    ]


def test_always_defecting_is_a_habit_although_it_is_the_equilibrium():
    foe = Opponent("dilemma", seed=0)
    for _ in range(20):
        foe.observe("defect")
    assert str(foe.explain()) == "You defect: 20 of 20 times; chance is 1 in 2."


def test_pavlov_is_told_by_payoffs_and_not_by_wins():
    found = habits(lambda own, rival: int(own != rival), 120)
    assert {habit.name for habit in found} == {"win-stay", "lose-shift"}


def test_other_moves_are_played():
    hunt = MatrixGame(["stag", "hare"], [[[4, 4], [0, 3]], [[3, 0], [2, 2]]])
    told = " ".join(habit.sentence for habit in habits(lambda own, rival: rival, game=hunt))
    assert "You play stag after it plays stag" in told


@pytest.mark.parametrize("rounds", [30, 200])
def test_few_people_who_toss_a_coin_get_a_habit(rounds):
    coin = np.random.default_rng(1)
    accused = [habits(lambda *_: int(coin.integers(2)), rounds, seed=seed) for seed in range(100)]
    assert sum(map(bool, accused)) <= 5
