"""95% intervals for a sample whose size was fixed in advance."""

import math
from dataclasses import dataclass
from typing import NamedTuple

Z_95 = 1.959963984540054


class Interval(NamedTuple):
    low: float
    high: float


def share_interval(successes: float, trials: int) -> Interval:
    """Wilson's interval for a share, which stays sensible at none and at all."""
    if trials == 0:
        return Interval(0.0, 1.0)
    centre = (successes + Z_95**2 / 2) / (trials + Z_95**2)
    spread = (
        Z_95 * math.sqrt(successes * (1 - successes / trials) + Z_95**2 / 4) / (trials + Z_95**2)
    )
    return Interval(max(0.0, centre - spread), min(1.0, centre + spread))


def student_interval(mean: float, error: float, freedom: float) -> Interval:
    """Student's interval, from a mean's standard error and its degrees of freedom."""
    from scipy.special import stdtrit

    spread = float(stdtrit(freedom, 0.975)) * error
    return Interval(mean - spread, mean + spread)


@dataclass
class RunningMean:
    """The mean of independent values, in constant memory (Welford's method)."""

    count: int = 0
    mean: float = 0.0
    squares: float = 0.0

    def add(self, value: float) -> None:
        self.count += 1
        change = value - self.mean
        self.mean += change / self.count
        self.squares += change * (value - self.mean)

    def interval(self) -> Interval | None:
        """Student's interval, or None until there are two values."""
        if self.count < 2:
            return None
        error = math.sqrt(self.squares / (self.count - 1) / self.count)
        return student_interval(self.mean, error, self.count - 1)
