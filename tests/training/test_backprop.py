import numpy as np
import pytest

from outread import OutreadError, make_player
from outread.games.tictactoe.backprop import SHAPES, SHIPPED, Weights, load_weights
from outread.training.backprop import TrainingSet, gradient, train
from tests.games.tictactoe.solver import best_moves, open_states
from tests.support import run_json

EXAMPLES = TrainingSet(np.array([[1.0, -1, 0] * 3, [0, 0, 1] * 3]), np.eye(2, 9, 2, dtype=bool))


def test_the_command_trains_a_network_that_plays_as_well_as_it_says(tmp_path):
    path = tmp_path / "weights.npz"
    said = run_json("train", "backprop", "--out", path, "--epochs", 30)
    player = make_player(f'backprop:weights="{path}"', "tictactoe")
    wrong = sum(player.choose(state) not in best_moves(b) for b, state in open_states().items())
    assert said["misplayed"] == wrong < 4520 / 8


def test_the_gradient_is_that_of_the_cross_entropy():
    def loss(weights):
        _, outputs = weights.forward(EXAMPLES.inputs)
        return (
            -np.log(np.where(EXAMPLES.best, outputs, 1 - outputs))[EXAMPLES.inputs == 0].sum() / 2
        )

    rng = np.random.default_rng(0)
    weights = train(EXAMPLES, epochs=0, seed=0)
    for index, slope in enumerate(gradient(weights, EXAMPLES)):
        step = 1e-7 * rng.normal(size=SHAPES[index])
        moved = weights._replace(**{Weights._fields[index]: weights[index] + step})
        assert loss(moved) - loss(weights) == pytest.approx((slope * step).sum(), rel=1e-3)


def test_the_seed_fixes_the_weights():
    first, again, other = (train(EXAMPLES, 3, seed).output for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("bias", [np.zeros(8), np.full(9, np.nan), np.array(["a"] * 9)])
def test_weights_that_cannot_be_right_are_refused(tmp_path, bias):
    load_weights(SHIPPED)._replace(output_bias=bias).save(tmp_path / "bad.npz")
    with pytest.raises(OutreadError, match="output_bias is damaged"):
        load_weights(tmp_path / "bad.npz")
