"""Equilibria and best replies in zero-sum tables. Payoffs go to the rows."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats

TOLERANCE = 1e-9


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


@lru_cache(maxsize=1024)
def _solve(cells: bytes, height: int) -> Equilibrium:
    payoffs = np.frombuffer(cells).reshape(height, -1)
    # The solver's tolerances are absolute, so it is given payoffs from 0 to 1.
    scaled = (payoffs - payoffs.min()) / (np.ptp(payoffs) or 1.0)
    rows, columns = uniform(height), uniform(payoffs.shape[1])
    if (scaled @ columns).max() - (rows @ scaled).min() > TOLERANCE:
        rows, columns = _linear_program(scaled)
    rows.flags.writeable = columns.flags.writeable = False
    return Equilibrium(rows, columns, float(rows @ payoffs @ columns))


def _linear_program(payoffs: Floats) -> tuple[Floats, Floats]:
    """Von Neumann's program, for payoffs of zero or more. Its dual gives the columns' odds."""
    from scipy.optimize import linprog

    height, width = payoffs.shape
    solution = linprog(np.ones(height), A_ub=-(payoffs.T + 1), b_ub=-np.ones(width))
    rows = np.maximum(np.asarray(solution.x), 0)
    columns = np.maximum(-np.asarray(solution["ineqlin"].marginals), 0)
    return rows / rows.sum(), columns / columns.sum()
