import numpy as np
import pytest
from scipy import stats

from outread.core.intervals import RunningMean, share_interval


@pytest.mark.parametrize(("successes", "trials"), [(0, 5), (21, 29), (60, 60)])
def test_a_share_has_wilsons_interval(successes, trials):
    expected = stats.binomtest(successes, trials).proportion_ci(method="wilson")
    assert share_interval(successes, trials) == pytest.approx(tuple(expected))


def test_a_mean_has_students_interval():
    values, mean = [3, -1, 4, 1, -5, 9], RunningMean()
    for value in values:
        mean.add(value)
    assert mean.mean == pytest.approx(np.mean(values))
    assert mean.interval() == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval())
    )
