"""Weighs the mixers' opinions against each other, by what each has earned and how well it fits."""

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import vector_kernel
from outread.prediction.floats import ONE, TINY, ZERO, dot, softmax
from outread.prediction.history import MOST_MOVES, OWN, RIVAL, History
from outread.prediction.mixers import FIRST_POSTERIOR, MIXERS
from outread.prediction.records import Record, fixed, learnt

PRIOR = MIXERS
OPINIONS = MIXERS + 1

# Three accounts of each opinion: its earnings, long and short, and its log-likelihood.
LONG, SHORT, FIT = range(3)
DECAYS = np.array([0.997, 0.85, 0.97], np.float32)
WORTHS = np.array([0.12, 0.15, 0.35], np.float32)

CLAIM_DECAY = np.float32(0.98)
FIRST_CLAIM, FIRST_PROOF = np.float32(1.5), np.float32(0.45)
LEAST_FAITH, MOST_FAITH = np.float32(0.02), np.float32(0.995)
TIE = np.float32(1e-5)


class Hedge(Record):
    head_starts: Floats = fixed(np.float32, OPINIONS)
    opinions: Floats = learnt(np.float32, OPINIONS, MOST_MOVES)
    tempered: Floats = learnt(np.float32, OPINIONS, MOST_MOVES)
    """The opinions, moved towards even odds as far as they have overstated their case."""
    claims: Floats = learnt(np.float32, FIRST_POSTERIOR)
    proofs: Floats = learnt(np.float32, FIRST_POSTERIOR)
    accounts: Floats = learnt(np.float32, OPINIONS, len(DECAYS))
    weights: Floats = learnt(np.float32, OPINIONS)


@vector_kernel
def learn(hedge: Hedge, history: History, count: int) -> None:
    """Judge the first `count` opinions by the rival's latest move."""
    size, seen = history.sizes[RIVAL], history.moves[RIVAL, 0]
    moves = np.float32(size)
    for opinion in range(count):
        odds, accounts = hedge.tempered[opinion], hedge.accounts[opinion]
        earned = _earned(odds, history, seen) + TINY
        fit = np.log(odds[seen] * moves) + TINY
        for account, amount in enumerate((earned, earned, fit)):
            accounts[account] = accounts[account] * DECAYS[account] + amount
    for selector in range(FIRST_POSTERIOR):
        odds = hedge.opinions[selector]
        claim, proof = moves * dot(odds, odds, size) - ONE, moves * odds[seen] - ONE
        hedge.claims[selector] = hedge.claims[selector] * CLAIM_DECAY + claim + TINY
        hedge.proofs[selector] = hedge.proofs[selector] * CLAIM_DECAY + proof + TINY


@vector_kernel
def combine(hedge: Hedge, size: int, count: int) -> None:
    """Temper the opinions and weigh them."""
    for opinion in range(count):
        faith = MOST_FAITH
        if opinion < FIRST_POSTERIOR:
            faith = (hedge.proofs[opinion] + FIRST_PROOF) / (hedge.claims[opinion] + FIRST_CLAIM)
            faith = min(max(faith, LEAST_FAITH), MOST_FAITH)
        even = (ONE - faith) / np.float32(size)
        for move in range(size):
            hedge.tempered[opinion, move] = faith * hedge.opinions[opinion, move] + even
        standing = dot(hedge.accounts[opinion], WORTHS, len(WORTHS))
        hedge.weights[opinion] = hedge.head_starts[opinion] + standing
    softmax(hedge.weights, count)


@vector_kernel
def _earned(odds: Floats, history: History, seen: int) -> float:
    """What the best replies to `odds` earn against the move seen, on average."""
    best, total, ties = np.float32(-1e9), ZERO, ZERO
    for move in range(history.sizes[OWN]):
        expected = ZERO
        for other in range(history.sizes[RIVAL]):
            expected += history.payoffs[OWN, move, other] * odds[other]
        if expected > best + TIE:
            best, total, ties = expected, ZERO, ZERO
        if expected >= best - TIE:
            total += history.payoffs[OWN, move, seen]
            ties += ONE
    return total / ties
