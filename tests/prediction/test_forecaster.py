from itertools import permutations

import numpy as np
import pytest

from outread.games.matrix.rules import RPS_PAYOFFS
from outread.prediction.compiled.forecaster import CompiledForecaster as Forecaster
from outread.prediction.history import cycle_order

RPS = np.array(RPS_PAYOFFS, float)
DUEL = np.array([[0, -1, 2], [1, 0, -1], [-2, 1, 0]], float)


def share_foreseen(payoffs, rule, rounds):
    """How often the likeliest move was the one played, in the last third of the rounds."""
    forecaster, own_moves = Forecaster(payoffs), np.random.default_rng(0)
    hits, own, rival = [], 0, 0
    for number in range(rounds):
        own, rival = int(own_moves.integers(len(payoffs))), rule(number, own, rival)
        hits.append(forecaster.odds.argmax() == rival)
        forecaster.learn(own, rival)
    return np.mean(hits[-rounds // 3 :])


@pytest.mark.parametrize(
    "rule",
    [
        lambda number, own, rival: 2,
        lambda number, own, rival: (rival + 1) % 3,
        lambda number, own, rival: (own + 1) % 3,
        lambda number, own, rival: rival if RPS[rival, own] > 0 else (rival + 2) % 3,
    ],
    ids=["constant", "rotation", "beat the last move", "win-stay"],
)
def test_simple_rules_are_learnt_within_forty_rounds(rule):
    assert share_foreseen(RPS, rule, 60) == 1


@pytest.mark.parametrize(("shape", "period"), [((3, 3), 300), ((2, 32), 50), ((32, 2), 50)])
def test_a_long_cycle_is_learnt_on_its_second_time_round(shape, period):
    chance = np.random.default_rng(1)
    sequence = chance.integers(shape[1], size=period).tolist()
    payoffs = chance.normal(size=shape)
    assert share_foreseen(payoffs, lambda n, own, rival: sequence[n % period], 3 * period) == 1


def test_odds_against_a_biased_coin_are_calibrated():
    forecaster, chance = Forecaster(RPS), np.random.default_rng(2)
    seen = []
    for rival in chance.choice(3, 1500, p=[0.6, 0.3, 0.1]).tolist():
        forecaster.learn(int(chance.integers(3)), rival)
        seen.append(forecaster.odds.copy())
    assert np.allclose(np.sum(seen, axis=1), 1)
    assert np.allclose(np.mean(seen[500:], axis=0), [0.6, 0.3, 0.1], atol=0.05)


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_the_order_of_a_cycles_moves_does_not_change_the_forecast(order):
    rows, columns = [0, 2, 1], list(order)
    plain, shuffled = Forecaster(RPS), Forecaster(RPS[np.ix_(rows, columns)])
    for own, rival in [(0, 0), (1, 2), (2, 2), (1, 0), (0, 1), (0, 1), (2, 0)]:
        plain.learn(own, rival)
        shuffled.learn(rows.index(own), columns.index(rival))
    assert np.ptp(plain.odds) > 0.02
    assert np.allclose(shuffled.odds, plain.odds[columns])


def test_the_prior_serves_cycles_and_nothing_else():
    assert cycle_order(DUEL) is not None
    assert cycle_order(np.eye(3)) is None
    assert Forecaster(DUEL).sources()[0][0] == "how people tend to play"
    assert "how people tend to play" not in dict(Forecaster(np.eye(3)).sources())


def test_a_move_outside_the_table_never_reaches_the_kernel():
    with pytest.raises(IndexError):
        Forecaster(RPS).learn(0, 3)
