"""Arithmetic in single precision. One Python float in a loop would halve its vector width."""

from outread.core.arrays import Floats
from outread.core.kernels import single, vector_kernel

ZERO, HALF, ONE, TWO = map(single, (0, 0.5, 1, 2))
TINY = single(1e-12)
"""Keeps a decaying number from becoming subnormal, which some processors are slow at."""

_RANGE, _STEP, _SIXTH = map(single, (30, 1 / 64, 1 / 6))


@vector_kernel
def exp(x: float) -> float:
    """A Taylor series for exp(x / 64), squared six times. Unlike the library's, it vectorises."""
    small = min(max(x, -_RANGE), _RANGE) * _STEP
    power = ONE + small * (ONE + small * (HALF + small * _SIXTH))
    for _ in range(6):
        power *= power
    return power


@vector_kernel
def softmax(values: Floats, size: int) -> None:
    """Turn the first `size` values from logits into odds, in place."""
    top, total = values[0], ZERO
    for index in range(size):
        top = max(top, values[index])
    for index in range(size):
        values[index] = exp(values[index] - top)
        total += values[index]
    for index in range(size):
        values[index] /= total


@vector_kernel
def dot(first: Floats, second: Floats, size: int) -> float:
    total = ZERO
    for index in range(size):
        total += first[index] * second[index]
    return total
