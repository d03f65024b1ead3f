"""Weighs the mixers' opinions against each other, by what each has earned and how well it fits."""

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import single, vector_kernel
from outread.prediction.floats import ONE, TINY, ZERO, dot, softmax
from outread.prediction.history import MOST_MOVES, OWN, RIVAL, History
from outread.prediction.mixers import FIRST_POSTERIOR, MIXERS
from outread.prediction.records import Record, learnt

PRIOR = MIXERS
OPINIONS = MIXERS + 1

HEAD_START = single(4)
"""How far ahead of the mixers the prior starts, in nats."""

# Four accounts of each opinion: its earnings, long and short, and its log-likelihood likewise.
DECAYS = np.array([0.997, 0.85, 0.997, 0.97], np.float32)
WORTHS = np.array([0.12, 0.15, 0.1, 0.3], np.float32)

# A selector's odds are not calibrated, so what they claim is regressed on what came true.
CLAIM_DECAY = single(0.98)
FIRST_CLAIM, FIRST_PROOF = single(1.5), single(0.45)
LEAST_FAITH, MOST_FAITH = single(0.02), single(0.995)
TIE = single(1e-5)


class Hedge(Record):
    opinions: Floats = learnt(np.float32, OPINIONS, MOST_MOVES)
    tempered: Floats = learnt(np.float32, OPINIONS, MOST_MOVES)
    """The opinions, moved towards even odds as far as they have overstated their case."""
    claims: Floats = learnt(np.float32, FIRST_POSTERIOR)
    proofs: Floats = learnt(np.float32, FIRST_POSTERIOR)
    accounts: Floats = learnt(np.float32, OPINIONS, len(DECAYS))
    weights: Floats = learnt(np.float32, OPINIONS)
    odds: Floats = learnt(np.float32, MOST_MOVES)


@vector_kernel
def learn(hedge: Hedge, history: History) -> None:
    """Judge the opinions by the rival's latest move."""
    size, seen = history.sizes[RIVAL], history.moves[RIVAL, 0]
    moves = single(size)
    for opinion in range(OPINIONS):
        odds, accounts = hedge.tempered[opinion], hedge.accounts[opinion]
        earned = _earned(odds, history, seen) + TINY
        fit = np.log(odds[seen] * moves) + TINY
        for account, amount in enumerate((earned, earned, fit, fit)):
            accounts[account] = accounts[account] * DECAYS[account] + amount
    for selector in range(FIRST_POSTERIOR):
        odds = hedge.opinions[selector]
        claim, proof = moves * dot(odds, odds, size) - ONE, moves * odds[seen] - ONE
        hedge.claims[selector] = hedge.claims[selector] * CLAIM_DECAY + claim + TINY
        hedge.proofs[selector] = hedge.proofs[selector] * CLAIM_DECAY + proof + TINY


@vector_kernel
def combine(hedge: Hedge, size: int) -> None:
    """Temper the opinions, and average them into `odds`."""
    for opinion in range(OPINIONS):
        faith = MOST_FAITH
        if opinion < FIRST_POSTERIOR:
            faith = (hedge.proofs[opinion] + FIRST_PROOF) / (hedge.claims[opinion] + FIRST_CLAIM)
            faith = min(max(faith, LEAST_FAITH), MOST_FAITH)
        even = (ONE - faith) / single(size)
        for move in range(size):
            hedge.tempered[opinion, move] = faith * hedge.opinions[opinion, move] + even
        hedge.weights[opinion] = dot(hedge.accounts[opinion], WORTHS, len(WORTHS))
    hedge.weights[PRIOR] += HEAD_START
    softmax(hedge.weights, OPINIONS)
    for move in range(size):
        hedge.odds[move] = 0
        for opinion in range(OPINIONS):
            hedge.odds[move] += hedge.weights[opinion] * hedge.tempered[opinion, move]


@vector_kernel
def _earned(odds: Floats, history: History, seen: int) -> float:
    """What the best replies to `odds` earn against the move seen, on average."""
    best, total, ties = single(-1e9), ZERO, ZERO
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
