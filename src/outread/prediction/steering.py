"""Steers the person's share of the decided rounds, by integral control of the difficulty."""

import numpy as np

FULL_EFFORT = 2.0
"""It plays its hardest once the person is this many wins ahead of their share, and the reverse."""
MOST_OWED = 8.0
"""A larger gap is forgotten, so that a spell out of reach is not repaid by a long run of gifts."""


class Steering:
    def __init__(self, share: float) -> None:
        self.share = share
        self.surplus = np.array(0.0)
        """The rounds that the person has won, beyond their share."""

    def difficulty(self) -> float:
        return min(max(float(self.surplus) / FULL_EFFORT, -1.0), 1.0)

    def count(self, payoff: float) -> None:
        """Take in a round that paid our side `payoff`. A draw counts for neither."""
        if payoff:
            surplus = float(self.surplus) + (payoff < 0) - self.share
            self.surplus[...] = min(max(surplus, -MOST_OWED), MOST_OWED)
