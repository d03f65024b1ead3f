"""Equilibria and best replies in zero-sum tables. Payoffs go to the rows."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats

TOLERANCE = 1e-9

_ROUNDING = 1e-11
_GREEDY_PIVOTS, _MOST_PIVOTS = 200, 20_000


class Equilibrium(NamedTuple):
    """Odds for each side that neither can improve on, and what they are worth to the rows."""

    rows: Floats
    columns: Floats
    value: float


def solve(payoffs: Floats) -> Equilibrium:
    """An equilibrium of the table: the uniform one if there is one. Its arrays are read-only."""
    return _solve(np.ascontiguousarray(payoffs, dtype=np.float64).tobytes(), payoffs.shape[0])


def best_reply(payoffs: Floats, column_odds: Floats) -> Floats:
    """Odds shared equally among the rows that earn the most against `column_odds`."""
    earnings = payoffs @ column_odds
    best = earnings >= earnings.max() - TOLERANCE * np.abs(payoffs).max()
    odds: Floats = best / best.sum()
    return odds


def uniform(size: int) -> Floats:
    return np.full(size, 1 / size)


@lru_cache(maxsize=256)
def _solve(cells: bytes, height: int) -> Equilibrium:
    payoffs = np.frombuffer(cells).reshape(height, -1)
    # The solver's tolerances are absolute, so it is given payoffs from 0 to 1.
    scaled = payoffs - payoffs.min()
    scaled /= scaled.max() or 1.0
    rows, columns = uniform(height), uniform(payoffs.shape[1])
    if (scaled @ columns).max() - (rows @ scaled).min() > TOLERANCE:
        rows, columns = _simplex(scaled)
    rows.flags.writeable = columns.flags.writeable = False
    return Equilibrium(rows, columns, float(rows @ payoffs @ columns))


def _simplex(payoffs: Floats) -> tuple[Floats, Floats]:
    """Von Neumann's linear program, for payoffs from 0 to 1, by Dantzig's simplex method.

    The columns maximise the sum of their weights, while no row earns over 1 from `payoffs + 1`.
    The prices of those limits are the rows' weights. Bland's (1977) rule prevents cycling.
    """
    height, width = payoffs.shape
    tableau = np.zeros((height + 1, width + height + 1))
    tableau[:-1, :width], tableau[:-1, width:-1] = payoffs + 1, np.eye(height)
    tableau[:-1, -1], tableau[-1, :width] = 1, -1
    basis = list(range(width, width + height))
    for step in range(_MOST_PIVOTS):
        costs = tableau[-1, :-1]
        entering = costs.argmin() if step < _GREEDY_PIVOTS else (costs < -_ROUNDING).argmax()
        if costs[entering] >= -_ROUNDING:
            break
        column = tableau[:, entering].copy()
        limits = zip(tableau[:-1, -1].tolist(), column.tolist(), basis, strict=False)
        _, leaving = min(
            (max(room, 0) / rate, variable) for room, rate, variable in limits if rate > _ROUNDING
        )
        row = basis.index(leaving)
        pivot = tableau[row] / column[row]
        tableau -= column[:, None] * pivot
        tableau[row], basis[row] = pivot, int(entering)
    weights = np.zeros(width + height)
    weights[basis] = tableau[:-1, -1]
    return _as_odds(tableau[-1, width:-1]), _as_odds(weights[:width])


def _as_odds(weights: Floats) -> Floats:
    weights = np.where(weights > _ROUNDING, weights, 0.0)
    return weights / float(weights.sum())
