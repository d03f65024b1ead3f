"""What two sides could agree on in a table of pairs, and what each can get without the other."""

import numpy as np

from outread.core.arrays import Floats
from outread.core.equilibria import solve
from outread.games.matrix.rules import MatrixGame

DIGITS = 9
"""Merits are rounded, so that equal ones tie and the first of them is taken."""


def cooperation(game: MatrixGame) -> tuple[int, int]:
    """The row and the column of the one cell that is best for both. To play it is to cooperate."""
    row, column = np.unravel_index(
        _fairest(_gains(game).reshape(-1, 2)), game.side(0).payoffs.shape
    )
    return int(row), int(column)


def retaliation(game: MatrixGame, seat: int) -> int:
    """The move that leaves the seat's rival the least, when the rival answers it well."""
    theirs = game.side(1 - seat).payoffs
    return int(np.lexsort((theirs.mean(axis=0), theirs.max(axis=0)))[0])


def _gains(game: MatrixGame) -> Floats:
    """[row, column, seat]: payoffs above the security value, as shares of that seat's range."""
    payoffs = np.array(game.points, dtype=np.float64)
    security = [solve(game.side(seat).payoffs).value for seat in (0, 1)]
    spans = np.ptp(payoffs, axis=(0, 1))
    gains: Floats = (payoffs - security) / np.where(spans > 0, spans, 1)
    return gains


def _fairest(gains: Floats) -> int:
    """The index of Nash's (1950) choice among pairs of gains: the largest product.

    Where no pair is good for both, it is the one that costs the loser least, and then the largest.
    """
    merits = gains.sum(axis=1), np.minimum(gains.min(axis=1), 0), gains.clip(0).prod(axis=1)
    return int(np.lexsort(-np.round(merits, DIGITS))[0])
