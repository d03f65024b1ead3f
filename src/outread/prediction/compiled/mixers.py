"""Three ways to mix the experts' votes into opinions about the rival's next move."""

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import single, vector_kernel
from outread.prediction import mixers as plain
from outread.prediction.compiled import selectors
from outread.prediction.compiled.floats import ONE, TINY, ZERO, dot, softmax
from outread.prediction.compiled.history import History
from outread.prediction.compiled.panel import EXPERTS
from outread.prediction.compiled.records import Record, field, part, scratch
from outread.prediction.design import DESIGN
from outread.prediction.history import OWN, RIVAL

SELECTORS = len(DESIGN.selectors)
POSTERIORS = len(DESIGN.posteriors)
REGRESSIONS = len(DESIGN.regressions)
FIRST_REGRESSION = SELECTORS + POSTERIORS
MIXERS = FIRST_REGRESSION + REGRESSIONS
GRADIENT_MEMORY = single(plain.GRADIENT_MEMORY)


class Mixers(Record):
    selectors: "selectors.Selectors" = part(selectors.sized(SELECTORS, EXPERTS))
    shares: Floats = field(np.float32, POSTERIORS, 1)
    doubts: Floats = field(np.float32, POSTERIORS, 1)
    beliefs: Floats = field(np.float32, POSTERIORS, EXPERTS)
    rates: Floats = field(np.float32, REGRESSIONS, 1)
    inertias: Floats = field(np.float32, REGRESSIONS, 1)
    weights: Floats = field(np.float32, REGRESSIONS, EXPERTS)
    squares: Floats = field(np.float32, REGRESSIONS, EXPERTS)
    gradient: Floats = scratch(np.float32, EXPERTS)


@vector_kernel
def learn(mixers: Mixers, history: History, votes: Floats, opinions: Floats) -> None:
    size, seen = history.sizes[RIVAL], history.moves[RIVAL, 0]
    selectors.learn(mixers.selectors, votes, history.gains[OWN][:size])
    for index in range(POSTERIORS):
        share, doubt = mixers.shares[index, 0], mixers.doubts[index, 0]
        _update_belief(mixers.beliefs[index], votes[seen], share, doubt)
    for index in range(REGRESSIONS):
        _find_gradient(mixers.gradient, votes, opinions[FIRST_REGRESSION + index], seen, size)
        _climb(mixers, index)


@vector_kernel
def opine(mixers: Mixers, size: int, votes: Floats, opinions: Floats) -> None:
    for index in range(SELECTORS):
        selectors.select(mixers.selectors, index, votes, opinions[index][:size])
    for index in range(POSTERIORS):
        for move in range(size):
            opinions[SELECTORS + index, move] = dot(mixers.beliefs[index], votes[move], EXPERTS)
    for index in range(REGRESSIONS):
        odds = opinions[FIRST_REGRESSION + index]
        for move in range(size):
            odds[move] = dot(mixers.weights[index], votes[move], EXPERTS)
        softmax(odds, size)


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
    rate, inertia = mixers.rates[index, 0], mixers.inertias[index, 0]
    weights, squares = mixers.weights[index], mixers.squares[index]
    for expert in range(EXPERTS):
        gradient = mixers.gradient[expert]
        squares[expert] = squares[expert] * GRADIENT_MEMORY + gradient * gradient + TINY
        weights[expert] += rate * gradient / np.sqrt(squares[expert] + inertia)
