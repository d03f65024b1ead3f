"""Back-propagation for the 9-48-9 tic-tac-toe network, on every position and its best moves.

The paper gives the layers and 200 iterations. The loss (cross-entropy) and the optimiser (batches
with momentum, at a rate that falls to nothing) are chosen here.
"""

from typing import NamedTuple

import numpy as np

from outread.core.arrays import Bools, Floats
from outread.core.progress import Advance, ignore
from outread.core.seeds import generator
from outread.games.tictactoe.backprop import SHAPES, Weights, inputs_of
from outread.games.tictactoe.board import CLASSIC
from outread.games.tictactoe.look_ahead import best_of
from outread.games.tictactoe.minimax import Solver

BATCH = 40
RATE = 0.2
MOMENTUM = 0.9
START_SPREAD = 0.3


class TrainingSet(NamedTuple):
    """The network's inputs, and which moves are best, both as `[position, cell]`."""

    inputs: Floats
    best: Bools

    def misplayed(self, weights: Weights) -> int:
        _, outputs = weights.forward(self.inputs)
        moves = np.where(self.inputs == 0, outputs, -1).argmax(axis=1)
        return int((~self.best[np.arange(len(moves)), moves]).sum())


def every_position() -> TrainingSet:
    positions, solver = CLASSIC.open_positions(), Solver(CLASSIC)
    best = np.zeros((len(positions), CLASSIC.cells), bool)
    for row, position in zip(best, positions, strict=True):
        row[best_of(solver.results(position))] = True
    return TrainingSet(np.array([inputs_of(position) for position in positions]), best)


def gradient(weights: Weights, examples: TrainingSet) -> Weights:
    """Of the cross-entropy on the free cells, averaged over the positions."""
    hidden, outputs = weights.forward(examples.inputs)
    at_output = (outputs - examples.best) * (examples.inputs == 0) / len(outputs)
    at_hidden = at_output @ weights.output.T * (1 - hidden**2)
    return Weights(
        examples.inputs.T @ at_hidden, at_hidden.sum(0), hidden.T @ at_output, at_output.sum(0)
    )


def train(examples: TrainingSet, epochs: int, seed: int, advance: Advance = ignore) -> Weights:
    rng = generator(seed, "backprop")
    weights = Weights(*(rng.normal(0, START_SPREAD, shape) for shape in SHAPES))
    velocities = [np.zeros(shape) for shape in SHAPES]
    for epoch in range(epochs):
        rate = RATE * (1 - epoch / epochs)
        order = rng.permutation(len(examples.inputs))
        for batch in np.split(order, range(BATCH, len(order), BATCH)):
            slopes = gradient(weights, TrainingSet(examples.inputs[batch], examples.best[batch]))
            for weight, velocity, slope in zip(weights, velocities, slopes, strict=True):
                velocity *= MOMENTUM
                velocity -= rate * slope
                weight += velocity
        advance(1)
    return weights
