"""Ways to mix the experts' votes into one opinion: by what they earn, by Bayes, by regression."""

from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import vector_kernel
from outread.prediction import selectors
from outread.prediction.floats import ONE, TINY, ZERO, dot, softmax
from outread.prediction.history import MOST_MOVES, OWN, RIVAL, History
from outread.prediction.panel import EXPERTS
from outread.prediction.records import Record, fixed, learnt
from outread.prediction.selectors import SHARPNESS, Selector


class Posterior(NamedTuple):
    """Bayes's rule, with a `share` of belief given back each round and `doubt` about every vote."""

    share: float
    doubt: float


class Regression(NamedTuple):
    """Online logistic regression by AdaGrad. `inertia` is the squared gradient to start from."""

    rate: float
    inertia: float


SELECTORS = selectors.settings(Selector(0.6, 3), Selector(0.87, 2), Selector(0.995, 0.8))
POSTERIORS = np.array(
    [Posterior(0.0003, 0.1), Posterior(0.002, 0.4), Posterior(0.01, 0.03)], np.float32
)
REGRESSIONS = np.array([Regression(0.025, 0.2), Regression(0.05, 0.5)], np.float32)

FIRST_POSTERIOR = len(SELECTORS)
FIRST_REGRESSION = FIRST_POSTERIOR + len(POSTERIORS)
MIXERS = FIRST_REGRESSION + len(REGRESSIONS)

GRADIENT_MEMORY = np.float32(0.9995)
"""Without forgetting, AdaGrad's steps would shrink to nothing in a long match."""


class Mixers(Record):
    weights: Floats = learnt(np.float32, MIXERS, EXPERTS)
    squares: Floats = learnt(np.float32, len(REGRESSIONS), EXPERTS)
    gains: Floats = fixed(np.float32, MOST_MOVES)
    scratch: Floats = fixed(np.float32, EXPERTS)


def set_up(mixers: Mixers) -> None:
    mixers.weights[FIRST_POSTERIOR:FIRST_REGRESSION] = 1 / EXPERTS


@vector_kernel
def learn(mixers: Mixers, history: History, votes: Floats, opinions: Floats) -> None:
    """Take in the rival's latest move, given the votes and opinions from before it."""
    size, seen = history.sizes[RIVAL], history.moves[RIVAL, 0]
    for move in range(size):
        mixers.gains[move] = history.payoffs[OWN, history.replies[RIVAL, move], seen]
    selectors.score(mixers.weights, SELECTORS, votes, mixers.gains[:size], mixers.scratch)
    for index in range(len(POSTERIORS)):
        share, doubt = POSTERIORS[index, 0], POSTERIORS[index, 1] * np.float32(3 / size)
        _update_belief(mixers.weights[FIRST_POSTERIOR + index], votes[seen], share, doubt)
    for index in range(len(REGRESSIONS)):
        _find_gradient(mixers.scratch, votes, opinions[FIRST_REGRESSION + index], seen, size)
        _climb(mixers, index)


@vector_kernel
def opine(mixers: Mixers, size: int, votes: Floats, opinions: Floats) -> None:
    """Write each mixer's odds for the rival's next move."""
    for mixer in range(FIRST_POSTERIOR):
        scores, sharpness = mixers.weights[mixer], SELECTORS[mixer, SHARPNESS]
        selectors.select(scores, sharpness, votes, opinions[mixer, :size], mixers.scratch)
    for mixer in range(FIRST_POSTERIOR, MIXERS):
        for move in range(size):
            opinions[mixer, move] = dot(mixers.weights[mixer], votes[move], EXPERTS)
    for mixer in range(FIRST_REGRESSION, MIXERS):
        softmax(opinions[mixer], size)


@vector_kernel
def _update_belief(belief: Floats, likelihoods: Floats, share: float, doubt: float) -> None:
    total = ZERO
    for expert in range(EXPERTS):
        belief[expert] *= likelihoods[expert] + doubt
        total += belief[expert]
    kept, returned = (ONE - share) / total, share / np.float32(EXPERTS)
    for expert in range(EXPERTS):
        belief[expert] = belief[expert] * kept + returned


@vector_kernel
def _find_gradient(gradient: Floats, votes: Floats, odds: Floats, seen: int, size: int) -> None:
    for expert in range(EXPERTS):
        gradient[expert] = votes[seen, expert]
    for move in range(size):
        chance = odds[move]
        for expert in range(EXPERTS):
            gradient[expert] -= chance * votes[move, expert]


@vector_kernel
def _climb(mixers: Mixers, index: int) -> None:
    rate, inertia = REGRESSIONS[index, 0], REGRESSIONS[index, 1]
    weights, squares = mixers.weights[FIRST_REGRESSION + index], mixers.squares[index]
    for expert in range(EXPERTS):
        gradient = mixers.scratch[expert]
        squares[expert] = squares[expert] * GRADIENT_MEMORY + gradient * gradient + TINY
        weights[expert] += rate * gradient / np.sqrt(squares[expert] + inertia)
