"""Follows the experts that would have earned most lately."""

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import vector_kernel
from outread.prediction.compiled.floats import TINY, ZERO, dot, exp
from outread.prediction.compiled.records import Record, field, scratch


class Selectors(Record):
    decays: Floats
    sharpness: Floats
    drops: Floats
    scores: Floats
    spare: Floats


def sized(count: int, experts: int) -> type[Selectors]:
    class Sized(Selectors):
        decays = field(np.float32, count, 1)
        sharpness = field(np.float32, count, 1)
        drops = field(np.float32, count, 1)
        scores = field(np.float32, count, experts)
        spare = scratch(np.float32, experts)

    return Sized


@vector_kernel
def learn(selectors: Selectors, votes: Floats, gains: Floats) -> None:
    scores, earned = selectors.scores, selectors.spare
    for expert in range(len(earned)):
        earned[expert] = TINY
    for move in range(len(gains)):
        gain = gains[move]
        for expert in range(len(earned) if gain else 0):
            earned[expert] += gain * votes[move, expert]
    for selector in range(len(scores)):
        decay, drop = selectors.decays[selector, 0], selectors.drops[selector, 0]
        for expert in range(len(earned)):
            kept = decay + drop * min(earned[expert], ZERO)
            scores[selector, expert] = scores[selector, expert] * max(kept, ZERO) + earned[expert]


@vector_kernel
def select(selectors: Selectors, selector: int, votes: Floats, odds: Floats) -> None:
    """Write one selector's `odds`."""
    scores, weights = selectors.scores[selector], selectors.spare
    sharpness = selectors.sharpness[selector, 0]
    # A maximum of whole numbers vectorises, and is near enough to keep `exp` in range.
    whole = np.int32(sharpness * scores[0])
    for expert in range(len(weights)):
        whole = max(whole, np.int32(sharpness * scores[expert]))
    top, total = np.float32(whole), ZERO
    for expert in range(len(weights)):
        weights[expert] = exp(sharpness * scores[expert] - top)
        total += weights[expert]
    for move in range(len(odds)):
        odds[move] = dot(weights, votes[move], len(weights)) / total
