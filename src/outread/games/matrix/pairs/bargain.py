"""What two sides could agree on in a table of pairs, and what each can get without the other.

The bargain is Nash's (1950), reached as Littman and Stone (2005) reach it: by taking turns between
two cells. Their turns can be of any length. Here one of the cells comes once in each cycle,
which a rival can see.
"""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.equilibria import solve
from outread.games.matrix.rules import MatrixGame

Cell: TypeAlias = tuple[int, int]
"""A move for each seat, by number."""

LONGEST_CYCLE = 12
WEIGHTINGS = 31
DIGITS = 9
"""Merits are rounded, so that equal ones tie and the simplest bargain is taken."""


def cooperation(game: MatrixGame) -> Cell:
    """The row and the column of the one cell that is best for both. To play it is to cooperate."""
    return bargain(game, longest=1)[0]


def bargain(game: MatrixGame, longest: int = LONGEST_CYCLE) -> tuple[Cell, ...]:
    """The cycle of cells with the largest product of the two sides' gains over security."""
    gains = _gains(game).reshape(-1, 2)
    cells = np.union1d(_frontier(gains), [_fairest(gains)])
    # A cycle is one cell for all its rounds but the last, and then another.
    length, often, once = (
        axis.ravel() for axis in np.meshgrid(np.arange(1, longest + 1), cells, cells, indexing="ij")
    )
    best = _fairest(gains[often] + (gains[once] - gains[often]) / length[:, None])
    cycle = [often[best]] * (length[best] - 1) + [once[best]]
    return tuple(divmod(int(cell), len(game.column_moves)) for cell in cycle)


def due(cycle: Sequence[Cell], rounds: Sequence[Cell]) -> Cell:
    """The bargain's next cell after the latest `rounds`. After any other cell, it starts again."""
    *often, once = cycle
    return once if list(rounds[len(rounds) - len(often) :]) == often else cycle[0]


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


def _frontier(gains: Floats) -> Ints:
    """The cells that are best for some weighting of the two sides: the corners worth mixing."""
    weights = np.linspace(0, 1, WEIGHTINGS + 2)[1:-1]
    return np.unique(np.round(gains @ [weights, 1 - weights], DIGITS).argmax(axis=0))


def _fairest(gains: Floats) -> int:
    """The index of the pair of gains with the largest product.

    Where no pair is good for both, it is the one that costs the loser least, and then the largest.
    """
    merits = gains.sum(axis=1), np.minimum(gains.min(axis=1), 0), gains.clip(0).prod(axis=1)
    return int(np.lexsort(-np.round(merits, DIGITS))[0])
