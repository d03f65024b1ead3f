"""The kernels are held to the plain version, which is the reference."""

import subprocess
import sys

import numpy as np
import pytest

from outread import Opponent
from outread.prediction import response
from outread.prediction.compiled import response as compiled_response
from outread.prediction.compiled.forecaster import CompiledForecaster
from outread.prediction.forecaster import Forecaster

RPS = ("rock", "paper", "scissors")
DUEL = np.array([[2.0, 0, -1], [0, -2, 1], [-1, 1, 0]])


@pytest.mark.parametrize(("shape", "rounds"), [(None, 1100), ((2, 5), 150), ((32, 32), 150)])
def test_each_round_changes_every_array_alike(shape, rounds):
    """Both start each round from the same memory, so that a near tie cannot part them for good."""
    chance = np.random.default_rng(0)
    payoffs = DUEL if shape is None else chance.normal(size=shape)
    plain, compiled = Forecaster(payoffs), CompiledForecaster(payoffs)
    (height, width), own, differing = payoffs.shape, 0, []
    for number in range(rounds):
        rival = (own + 1) % width if chance.random() < 0.5 else int(chance.integers(width))
        own = int(chance.integers(height))
        compiled.learn(own, rival)
        if 100 < number < rounds - 40:
            continue
        if number == rounds - 40:
            differing.append([])
        else:
            plain.learn(own, rival)
            differing.append(differences(plain, compiled))
        for name, values in plain.memory().items():
            values[...] = compiled.memory()[name]
    assert sum(map(bool, differing)) <= 3, differing


def differences(plain, compiled):
    ours, theirs = plain.memory(), compiled.memory()
    return [name for name in ours if not np.allclose(ours[name], theirs[name], 1e-3, 1e-3)]


@pytest.mark.parametrize("difficulty", [-1.0, -0.4, 0.0, 0.5, 1.0])
@pytest.mark.parametrize("affordable", [0.0, 0.2, 5.0])
def test_both_respond_alike(difficulty, affordable):
    chance, answers = np.random.default_rng(0), []
    stakes = response.stakes_of(chance.normal(size=(4, 6)), 1.5, 2.0)
    forecast = chance.dirichlet(np.ones(6))
    for respond in (response.respond, compiled_response.respond):
        odds, wager = np.zeros(4), np.zeros(6)
        bold = respond(*stakes, forecast, 16.0, difficulty, affordable, odds, wager)
        answers.append([bold, *odds, *wager])
    assert answers[0] == pytest.approx(answers[1])


@pytest.mark.parametrize("compiled", [False, True])
def test_a_saved_opponent_opens_under_the_other_with_its_own_memory(compiled):
    foe, moves = Opponent(seed=0, compiled=compiled), np.random.default_rng(0).choice(RPS, 80)
    for move in moves[:60]:
        foe.observe(move)
    other = Opponent.from_bytes(foe.to_bytes(), compiled=not compiled)
    assert other.to_bytes() == foe.to_bytes()
    for move in moves[60:]:
        other.observe(move, own=foe.choose())
        foe.observe(move)
    assert other.predict() == pytest.approx(foe.predict(), abs=0.01)


ONLY_NUMPY = """
import sys

class OnlyNumPy:
    def find_spec(self, name, path, target=None):
        if name.partition(".")[0] not in {"numpy", "outread", *sys.stdlib_module_names}:
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, OnlyNumPy())
from outread import Opponent, OutreadError

for game, player in [("rps", None), ("rps", "nemesis"), ("rps", "significance"), ("dilemma", None)]:
    foe = Opponent(game, player)
    moves = list(foe.predict())
    for _ in range(20):
        foe.choose(moves[:2], context={"hp": 3})
        foe.observe(moves[0])
    assert Opponent.from_bytes(foe.to_bytes()).explain().habits
try:
    Opponent(compiled=True)
except OutreadError as error:
    print(error)
"""


def test_an_opponent_needs_only_numpy():
    run = subprocess.run([sys.executable, "-c", ONLY_NUMPY], capture_output=True, text=True)
    assert "compiled=True needs Numba" in run.stdout, run.stderr
