"""The best reply to a model of the rival, by value iteration (Bellman, 1957).

Rewards are payoffs from 0 to 1, with two additions that the model cannot supply: goodwill for
keeping the bargain, and a bonus for cells that are little tried (Kolter and Ng, 2009).
"""

import numpy as np

from outread.core.arrays import Array, Floats, Ints

DISCOUNT = 0.965
GOODWILL, GOODWILL_PER_NOISE = 0.05, 0.4
"""What keeping the bargain is worth to rivals whose memory is longer than the model's."""
CURIOSITY = 0.6
"""What it is worth to reach a cell for the first time, and so to learn the answer to it."""


class Planner:
    """`owed[situation]` is the move that keeps the bargain. See `model.py` for situations."""

    def __init__(self, shape: tuple[int, ...], owed: Ints, stop: float) -> None:
        self.discount = min(DISCOUNT, 1 - stop)
        self.keeps = np.eye(shape[0])[owed]
        self.visits = np.zeros(shape)
        self.worth = np.zeros_like(self.keeps)
        """[situation, move]: what the move earns there, with all that follows from it."""

    def plan(self, payoffs: Floats, odds: Floats, noise: float, sweeps: int) -> None:
        """Improve `worth`, given `odds[situation, rival's move]`. It goes on from the last plan."""
        rewards = payoffs + CURIOSITY / (1 + self.visits)
        goodwill = (GOODWILL + GOODWILL_PER_NOISE * noise) * self.keeps
        comes_out = slips(len(payoffs), noise)
        # The next situation forgets this one's oldest round, keeps the rest, and adds a cell.
        # Each product below is kept small, since BLAS would spend more on threads for a large one.
        by_rest = odds.reshape(*payoffs.shape, -1, odds.shape[1]).swapaxes(1, 2)
        for _ in range(sweeps):
            values = self.worth.max(axis=1).reshape(-1, *payoffs.shape)
            onward = comes_out @ (rewards + self.discount * values)
            expected = (by_rest @ onward.swapaxes(1, 2)).swapaxes(1, 2)
            self.worth[:] = expected.reshape(self.worth.shape) + goodwill

    def memory(self) -> dict[str, Array]:
        return {"worth": self.worth, "visits": self.visits}


def slips(size: int, noise: float) -> Floats:
    """[chosen, came out]: the chance of each, where a move comes out as another with `noise`."""
    return np.where(np.eye(size, dtype=bool), 1 - noise, noise / (size - 1))
