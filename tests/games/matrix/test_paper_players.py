from collections import Counter

import numpy as np
import pytest
from scipy.stats import chisquare

from outread import MatrixGame, make_game, make_player, play_match
from outread.games.matrix.significance import p_value

RPS = make_game("rps:rounds=300")
START = RPS.start(0)
ROCK, PAPER, SCISSORS = range(3)
LEARNERS = [
    "tdnn",
    "tdnn:hidden=16",
    "tdnn:warmup=100",
    "recurrent",
    "recurrent:kind=jordan",
    "significance",
]


def margin(spec, rival):
    players = [make_player(spec, RPS, 0, seed=1), make_player(rival, RPS, 1, seed=2)]
    won, lost = play_match(RPS, players, seed=0).outcome.scores
    return won - lost


@pytest.mark.parametrize("spec", LEARNERS)
@pytest.mark.parametrize(
    ("rival", "least"), [("mimic", 200), ("cycle:length=4", 100), ("biased:rock=0.9", 150)]
)
def test_learners_beat_the_papers_rivals(spec, rival, least):
    assert margin(spec, rival) > least


@pytest.mark.parametrize(("own", "rate"), [(PAPER, 0.01), (ROCK, 0.2), (SCISSORS, 0.5)])
def test_the_network_closes_its_error_by_the_rate_for_the_result(own, rate):
    player = make_player("tdnn", RPS, seed=0)
    for _ in range(5):
        player.step(PAPER, SCISSORS)
    taps, target = player.inputs.copy(), np.array([1, 0, 0])
    assert (len(taps), taps.sum()) == (30, 10)
    error = target - player.network.outputs(taps)
    player.step(own, ROCK)
    assert target - player.network.outputs(taps) == pytest.approx((1 - rate) * error)


@pytest.mark.parametrize("spec", ["tdnn", "tdnn:rate=1,hidden=8", "recurrent:rate=1"])
def test_weights_stay_small_past_where_the_printed_rates_overflow(spec):
    player = make_player(spec, RPS, seed=0)
    for own, rival in np.random.default_rng(0).integers(3, size=(10_000, 2)):
        player.step(own, rival)
    assert all(np.abs(array).max() < 100 for array in player.memory().values())


def test_mcloones_printed_p_value():
    assert p_value(np.array([3, 0, 1])) == pytest.approx(0.173774, abs=5e-7)


@pytest.mark.parametrize(("name", "columns"), [("person", [1]), ("machine", [0]), ("both", [0, 1])])
def test_kept_counts_agree_with_searching_the_whole_history(name, columns):
    rounds = np.random.default_rng(3).choice(3, size=(60, 2), p=[0.6, 0.3, 0.1])
    player = make_player(f"significance:slice={name},depth=3", RPS, seed=0)
    for now, (own, rival) in enumerate(rounds, start=1):
        player.step(own, rival)
        seen, p_values = rounds[:now, columns], [1.0]
        for length in (1, 2, 3):
            matches = [
                t for t in range(length, now) if (seen[t - length : t] == seen[-length:]).all()
            ]
            if matches:
                p_values.append(chisquare(np.bincount(rounds[matches, 1], minlength=3)).pvalue)
        assert player.reasons(START)["p_value"] == pytest.approx(min(p_values))


def test_significance_says_which_pattern_won():
    player = make_player("significance:slice=both", RPS, seed=0)
    for _ in range(4):
        player.step(PAPER, ROCK)
    assert player.reasons(START)["summary"] == (
        "After your rock against its paper, you had played rock 3 of 3 times (p = 0.05)."
    )


def test_mimic_plays_what_beats_the_last_move():
    player = make_player("mimic", RPS, seat=1, seed=0)
    player.observe(START.turn("scissors", "paper"))
    assert player.choose(START) == "rock"


def test_biased_shares_the_rest_equally():
    player = make_player("biased:Paper=0.6", RPS, seed=0)
    counts = Counter(player.choose(START) for _ in range(2000))
    assert chisquare([counts[move] for move in RPS.moves], [400, 1200, 400]).pvalue > 0.01


def test_a_cycle_repeats_and_each_seed_has_its_own():
    def moves(seed):
        players = [make_player("cycle:length=20", RPS, 0, seed), make_player("nash", RPS, 1, 0)]
        return [turn.moves[0] for turn in play_match(RPS, players, 0).turns]

    assert moves(1) == moves(1)[:20] * 15 != moves(2)


def test_nash_plays_its_own_seats_equilibrium():
    game = MatrixGame(["a", "b"], [[3, -1], [-2, 1]])
    policy = make_player("nash", game, seat=1).policy(game.start())
    assert policy == pytest.approx({"a": 2 / 7, "b": 5 / 7})
