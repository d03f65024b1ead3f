"""The two small networks behind `tdnn` and `recurrent`, with linear outputs.

Each divides its rate by the squared length of its input, which for one-hot inputs is the number
that are active. That keeps the step below 2, past which the delta rule diverges.
"""

import numpy as np

from outread.core.arrays import Array, Floats

STARTING_WEIGHT = 0.01


class OneLayer:
    """Inputs straight to outputs, trained by the delta rule."""

    def __init__(self, inputs: int, outputs: int, rng: np.random.Generator) -> None:
        self.weights = rng.uniform(-STARTING_WEIGHT, STARTING_WEIGHT, (outputs, inputs))

    def outputs(self, inputs: Floats) -> Floats:
        return self.weights @ inputs

    def train(self, inputs: Floats, target: Floats, rate: float) -> None:
        error = target - self.outputs(inputs)
        self.weights += _step(rate, inputs) * np.outer(error, inputs)

    def influence(self, inputs: Floats) -> Floats:
        """How much each output moves with each input, shape (outputs, inputs)."""
        return self.weights

    def arrays(self) -> dict[str, Array]:
        return {"weights": self.weights}


class TwoLayers:
    """Inputs to `tanh` units to outputs, trained by back-propagation."""

    def __init__(self, inputs: int, hidden: int, outputs: int, rng: np.random.Generator) -> None:
        # Large enough that the hidden units tell inputs apart before any training.
        self.weights = rng.normal(0, inputs**-0.5, (hidden, inputs))
        self.top = OneLayer(hidden, outputs, rng)

    def hidden(self, inputs: Floats) -> Floats:
        return np.tanh(self.weights @ inputs)

    def outputs(self, inputs: Floats) -> Floats:
        return self.top.outputs(self.hidden(inputs))

    def train(self, inputs: Floats, target: Floats, rate: float) -> None:
        hidden = self.hidden(inputs)
        blame = (target - self.top.outputs(hidden)) @ self.top.weights * (1 - hidden**2)
        self.top.train(hidden, target, rate)
        self.weights += _step(rate, inputs) * np.outer(blame, inputs)

    def influence(self, inputs: Floats) -> Floats:
        """How much each output moves with each input, near these inputs."""
        return self.top.weights * (1 - self.hidden(inputs) ** 2) @ self.weights

    def arrays(self) -> dict[str, Array]:
        return {"hidden_weights": self.weights} | self.top.arrays()


def _step(rate: float, inputs: Floats) -> float:
    return rate / max(float(inputs @ inputs), 1.0)
