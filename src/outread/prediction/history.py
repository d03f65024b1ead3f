"""What every predictor reads: the table of payoffs, and the latest rounds played on it."""

from itertools import permutations, product

import numpy as np

from outread.core.arrays import Floats

WINDOW = 1024

RIVAL, OWN = 0, 1
SIDES = 2

CYCLE = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]])
"""The results of a three-move cycle, in which each move beats the one before it."""


class History:
    """Moves are renumbered so that a three-move cycle runs as `CYCLE` does, whatever its order."""

    def __init__(self, payoffs: Floats) -> None:
        cycle = cycle_order(payoffs)
        rows, columns = cycle or map(list, map(range, payoffs.shape))
        self.is_cycle = cycle is not None
        self.places = np.argsort(columns), np.argsort(rows)
        """`places[side][move]` is the number that the move has here."""
        self.sizes = len(columns), len(rows)
        scaled = (payoffs[np.ix_(rows, columns)] - np.median(payoffs)) / (np.ptp(payoffs) / 2 or 1)
        self.payoffs = -scaled.T.astype(np.float32), scaled.astype(np.float32)
        """`payoffs[side][its move, the other's move]`, with a range of 2 about their median."""
        self.replies = tuple(table.argmin(axis=1) for table in self.payoffs)
        """`replies[side][its move]` is the other side's best answer."""
        self.moves = np.zeros((SIDES, WINDOW), np.uint8)
        """`moves[side, 0]` is the latest."""
        self.rounds = np.array(0)

    def record(self, own: int, rival: int) -> None:
        self.moves[:, 1:] = self.moves[:, :-1]
        self.moves[:, 0] = self.places[RIVAL][rival], self.places[OWN][own]
        self.rounds += 1

    def gains_of_forecasts(self) -> Floats:
        """What we would have earned in the latest round, by answering each of the rival's moves."""
        gains: Floats = self.payoffs[OWN][self.replies[RIVAL], self.moves[RIVAL, 0]]
        return gains


def cycle_order(payoffs: Floats) -> tuple[list[int], list[int]] | None:
    """An order of the rows and of the columns that shows a table to be a three-move cycle."""
    if payoffs.shape == CYCLE.shape:
        results = np.sign(payoffs - np.median(payoffs))
        for rows, columns in product(permutations(range(3)), repeat=2):
            if (results[np.ix_(rows, columns)] == CYCLE).all():
                return list(rows), list(columns)
    return None
