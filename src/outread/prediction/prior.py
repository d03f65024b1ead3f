"""How people play a three-move cycle: a small LSTM, trained by `outread train prior`.

It reads the last few rounds, the counts' guesses, and how well each count has done lately. Every
move is taken relative to the person's last one, so the names of the moves do not matter.
"""

from functools import cache
from importlib.resources import as_file, files
from typing import NamedTuple

import numpy as np

from outread.core.archives import ArchiveFormat
from outread.core.arrays import Floats
from outread.prediction.design import PEOPLE_TABLES
from outread.prediction.history import RIVAL, SIDES, History
from outread.prediction.selectors import softmax

FORMAT = ArchiveFormat("outread-prior", 1)

MOVES = 3
UNITS = 32
GATES = 4 * UNITS
READ = len(PEOPLE_TABLES)
LAGS = 3

# Where each kind of input starts.
GUESSES = 0
TRUST = GUESSES + SIDES * MOVES * READ
RECENT = TRUST + SIDES * READ
PATTERN = RECENT + SIDES * LAGS * MOVES
YOUTH = PATTERN + MOVES**3
INPUTS = YOUTH + 1
SIGNALS = INPUTS + UNITS + 2

TRUST_DECAY = 0.95
TRUST_STEP = (1 - TRUST_DECAY**2) ** 0.5
YOUTH_ROUNDS = 10


class Weights(NamedTuple):
    """`gates` has a row for each input, each unit and each bias, in PyTorch's order of columns."""

    gates: Floats
    outputs: Floats


@cache
def shipped_weights() -> Weights:
    with as_file(files("outread.prediction") / "people.npz") as path:
        return Weights(**FORMAT.read(path).arrays)


class Prior:
    def __init__(self, history: History, weights: Weights) -> None:
        self.history = history
        self.gate_weights, self.output_weights = weights
        self.signals = np.zeros(SIGNALS, np.float32)
        """The inputs, then the units' outputs, then a 1 for each of PyTorch's two biases."""
        self.signals[-2:] = 1
        self.cells = np.zeros(UNITS, np.float32)

    def expect(self, guesses: list[Floats]) -> Floats:
        """Take in the latest round, and give odds for the person's next move."""
        self._read_guesses(guesses)
        self._read_rounds()
        gates = (self.signals @ self.gate_weights).reshape(4, UNITS)
        admit, keep, _, show = 0.5 + 0.5 * np.tanh(0.5 * gates)  # The logistic function.
        self.cells[:] = keep * self.cells + admit * np.tanh(gates[2])
        self.signals[INPUTS:-2] = show * np.tanh(self.cells)
        if not self.history.rounds:
            return np.full(MOVES, 1 / MOVES, np.float32)
        shifts = softmax(self.output_weights @ self.signals[INPUTS:-1])
        return shifts.take(np.arange(MOVES) - int(self.history.moves[RIVAL, 0]), mode="wrap")

    def _read_guesses(self, guesses: list[Floats]) -> None:
        inputs = self.signals[GUESSES:TRUST].reshape(SIDES, MOVES, READ)
        trust = self.signals[TRUST:RECENT].reshape(SIDES, READ)
        moves = self.history.moves[:, :2].tolist()
        last, before = moves[RIVAL]
        for side in range(SIDES):
            hits = inputs[side, (moves[side][0] - before) % MOVES]
            trust[side] = trust[side] * TRUST_DECAY + hits * TRUST_STEP
            odds = guesses[side][:, :READ].take(range(last, last + MOVES), axis=0, mode="wrap")
            inputs[side] = MOVES * odds - 1

    def _read_rounds(self) -> None:
        signals, rounds = self.signals, int(self.history.rounds)
        rival, own = self.history.moves[:, : LAGS + 1].tolist()
        rival, own = ([(move - rival[0]) % MOVES for move in moves] for moves in (rival, own))
        signals[RECENT:YOUTH] = 0
        for lag in range(min(LAGS, rounds)):
            signals[RECENT + lag * MOVES + own[lag]] = 1
        for lag in range(min(LAGS, rounds - 1)):
            signals[RECENT + (LAGS + lag) * MOVES + rival[lag + 1]] = 1
        if rounds > 1:
            signals[PATTERN + (rival[1] * MOVES + own[0]) * MOVES + own[1]] = 1
        signals[YOUTH] = YOUTH_ROUNDS / (YOUTH_ROUNDS + rounds)
