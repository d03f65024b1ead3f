import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from outread.core.equilibria import best_reply, solve

TABLES = arrays(
    float, array_shapes(min_dims=2, max_dims=2, min_side=2, max_side=8), elements=st.integers(-9, 9)
)


def test_a_two_by_two_table_has_the_textbook_solution():
    rows, columns, value = solve(np.array([[3.0, -1], [-2, 1]]))
    assert rows == pytest.approx([3 / 7, 4 / 7])
    assert columns == pytest.approx([2 / 7, 5 / 7])
    assert value == pytest.approx(1 / 7)


@given(TABLES, st.sampled_from([1e-9, 1, 1e9]))
def test_neither_side_gains_by_leaving_the_equilibrium(payoffs, scale):
    rows, columns, value = solve(payoffs * scale)
    assert (rows @ payoffs).min() == pytest.approx(value / scale, abs=1e-6)
    assert (payoffs @ columns).max() == pytest.approx(value / scale, abs=1e-6)


def test_equally_good_replies_share_the_odds():
    payoffs = np.array([[1.0, 0], [0, 1], [0.4, 0.4]])
    assert best_reply(payoffs, np.array([0.5, 0.5])).tolist() == [0.5, 0.5, 0]
