"""Safe exploitation: leave the equilibrium only as far as past winnings and a small stake can pay.

The idea is Ganzfried and Sandholm's (2015), "risk what you've won in expectation". Sums are in
units of one win, above the value of the round, and are what the player's odds *expected* against
the move that the rival made, so luck is never counted. The balance cannot fall below zero. Hence no
rival, however well informed, wins more than the stake on average over any number of rounds. Counted
from any later round, it wins at most the ceiling and what is then left of the stake.
"""

from typing import NamedTuple

import numpy as np


class Limits(NamedTuple):
    opening: float = 8.0
    """The part of the stake that is there from the start."""
    stake: float = 9.5
    release: float = 300.0
    """The round by which half of the rest of the stake has come in."""
    ceiling: float = 27.0
    """Winnings above this are put away, so that gifts cannot buy a long run of losses."""
    margin: float = 6.0
    """A round risks no more than the balance divided by this."""


class Bank:
    def __init__(self, limits: Limits = Limits()) -> None:  # noqa: B008
        self.limits = limits
        self.books = np.array([limits.opening, 0.0, 1.0])
        """The balance, the rounds settled, and the largest win that any round has offered."""

    @property
    def rounds(self) -> float:
        return float(self.books[1])

    def affordable(self) -> float:
        """The most that the coming round may expect to lose."""
        balance, _, _ = self.books.tolist()
        return float(max(balance, 0.0) / self.limits.margin)

    def settle(self, gain: float, win: float = 1.0) -> None:
        """End a round in which the odds expected `gain`, on a table whose own win is `win`."""
        limits, (balance, rounds, largest) = self.limits, self.books.tolist()
        clock, largest = limits.release + rounds, max(largest, win)
        released = (limits.stake - limits.opening) * limits.release / (clock * (clock + 1))
        balance = min(balance + gain + released, limits.ceiling * largest)
        self.books[:] = balance, rounds + 1, largest


def boldness(affordable: float, risk: float) -> float:
    """How far, from 0 to 1, to go from the equilibrium to odds that could lose `risk` a round."""
    return 1.0 if risk <= affordable else affordable / risk
