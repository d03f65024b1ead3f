"""Follows whichever experts would have earned the most lately, as contest bots do."""

from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import vector_kernel
from outread.prediction.floats import TINY, ZERO, dot, exp


class Selector(NamedTuple):
    """Scores shrink by `decay` each round, and by a further `drop` after a loss."""

    decay: float
    sharpness: float
    drop: float = 0


DECAY, SHARPNESS, DROP = range(3)


def settings(*selectors: Selector) -> Floats:
    return np.array(selectors, np.float32)


@vector_kernel
def score(scores: Floats, rules: Floats, votes: Floats, gains: Floats, earned: Floats) -> None:
    """Credit each expert with `gains[move]` for its vote on each move. `earned` is scratch."""
    experts = scores.shape[1]
    for expert in range(experts):
        earned[expert] = TINY
    for move in range(len(gains)):
        gain = gains[move]
        for expert in range(experts if gain else 0):
            earned[expert] += gain * votes[move, expert]
    for selector in range(len(rules)):
        decay, drop = rules[selector, DECAY], rules[selector, DROP]
        for expert in range(experts):
            kept = decay + drop * min(earned[expert], ZERO)
            scores[selector, expert] = scores[selector, expert] * max(kept, ZERO) + earned[expert]


@vector_kernel
def select(scores: Floats, sharpness: float, votes: Floats, odds: Floats, weights: Floats) -> None:
    """Average the votes into `odds`, leaning on the best scores. `weights` is scratch."""
    # A maximum of whole numbers vectorises, and is near enough to keep `exp` in range.
    whole = np.int32(scores[0])
    for expert in range(len(scores)):
        whole = max(whole, np.int32(scores[expert]))
    top, total = np.float32(whole), ZERO
    for expert in range(len(scores)):
        weights[expert] = exp(sharpness * (scores[expert] - top))
        total += weights[expert]
    for move in range(len(odds)):
        odds[move] = dot(weights, votes[move], len(scores)) / total
