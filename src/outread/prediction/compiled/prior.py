"""How people play a three-move cycle: a small LSTM."""

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import single, vector_kernel, wide
from outread.prediction import prior as plain
from outread.prediction.compiled.floats import ONE, TINY, TWO, dot, exp, softmax
from outread.prediction.compiled.history import History, wrapped
from outread.prediction.compiled.records import Record, field, scratch
from outread.prediction.history import OWN, RIVAL, SIDES
from outread.prediction.prior import (
    GATES,
    INPUTS,
    LAGS,
    MOVES,
    PATTERN,
    READ,
    RECENT,
    SIGNALS,
    TRUST,
    UNITS,
    YOUTH,
    YOUTH_ROUNDS,
)

ROWS_AT_ONCE = 8
"""Divides `SIGNALS`. Summing this many rows in registers saves loads and stores."""
TRUST_DECAY, TRUST_STEP = single(plain.TRUST_DECAY), single(plain.TRUST_STEP)


class Prior(Record):
    gate_weights: Floats = field(np.float32, SIGNALS, GATES)
    output_weights: Floats = field(np.float32, MOVES, UNITS + 1)
    signals: Floats = field(np.float32, SIGNALS)
    cells: Floats = field(np.float32, UNITS)
    gates: Floats = scratch(np.float32, GATES)


@vector_kernel
def expect(prior: Prior, history: History, guesses: Floats, odds: Floats) -> None:
    """Take in the latest round, and write odds for the person's next move."""
    _read_guesses(prior.signals, history, guesses)
    _read_rounds(prior.signals, history)
    _think(prior)
    last = wide(history.moves[RIVAL, 0])
    for shift in range(MOVES):
        logit = dot(prior.output_weights[shift], prior.signals[INPUTS:], UNITS + 1)
        odds[wrapped(last + shift, MOVES)] = logit
    softmax(odds, MOVES)


@vector_kernel
def _read_guesses(signals: Floats, history: History, guesses: Floats) -> None:
    last, before = wide(history.moves[RIVAL, 0]), wide(history.moves[RIVAL, 1])
    for side in range(SIDES):
        made = (history.moves[side, 0] - before) % MOVES
        hits, trust = signals[(side * MOVES + made) * READ :], signals[TRUST + side * READ :]
        for column in range(READ):
            trust[column] = trust[column] * TRUST_DECAY + hits[column] * TRUST_STEP + TINY
        for shift in range(MOVES):
            odds = guesses[side, (last + shift) % MOVES]
            inputs = signals[(side * MOVES + shift) * READ :]
            for column in range(READ):
                inputs[column] = single(MOVES) * odds[column] - ONE


@vector_kernel
def _read_rounds(signals: Floats, history: History) -> None:
    for signal in range(RECENT, YOUTH):
        signals[signal] = 0
    moves, last = history.moves, wide(history.moves[RIVAL, 0])
    for lag in range(min(LAGS, history.rounds)):
        signals[RECENT + lag * MOVES + (moves[OWN, lag] - last) % MOVES] = 1
    for lag in range(min(LAGS, history.rounds - 1)):
        signals[RECENT + (LAGS + lag) * MOVES + (moves[RIVAL, lag + 1] - last) % MOVES] = 1
    if history.rounds > 1:
        pattern = 0
        for move in (moves[RIVAL, 1], moves[OWN, 0], moves[OWN, 1]):
            pattern = pattern * MOVES + (move - last) % MOVES
        signals[PATTERN + pattern] = 1
    signals[YOUTH] = YOUTH_ROUNDS / (YOUTH_ROUNDS + history.rounds)


@vector_kernel
def _think(prior: Prior) -> None:
    gates = prior.gates
    for gate in range(GATES):
        gates[gate] = 0
    for block in range(SIGNALS // ROWS_AT_ONCE):
        for gate in range(GATES):
            total = gates[gate]
            for offset in range(ROWS_AT_ONCE):
                row = block * ROWS_AT_ONCE + offset
                total += prior.signals[row] * prior.gate_weights[row, gate]
            gates[gate] = total
    for unit in range(UNITS):
        fresh = _sigmoid(gates[unit]) * _tanh(gates[2 * UNITS + unit])
        prior.cells[unit] = _sigmoid(gates[UNITS + unit]) * prior.cells[unit] + fresh
    for unit in range(UNITS):
        prior.signals[INPUTS + unit] = _sigmoid(gates[3 * UNITS + unit]) * _tanh(prior.cells[unit])


@vector_kernel
def _sigmoid(x: float) -> float:
    return ONE / (ONE + exp(-x))


@vector_kernel
def _tanh(x: float) -> float:
    return TWO * _sigmoid(TWO * x) - ONE
