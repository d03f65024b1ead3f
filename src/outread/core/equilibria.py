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
    # Most tables are small, and a game may bring a new one each round, so lists beat arrays here.
    table = payoffs.tolist()
    low, high = min(map(min, table)), max(map(max, table))
    # The tolerances are absolute, so the solver is given payoffs from 1 to 2.
    table = [[1 + (cell - low) / (high - low or 1) for cell in row] for row in table]
    width = len(table[0])
    best_row, worst_column = max(map(sum, table)), min(map(sum, zip(*table, strict=True)))
    if best_row / width - worst_column / height > TOLERANCE:
        rows, columns = _simplex(table)
    else:
        rows, columns = uniform(height), uniform(width)
    rows.flags.writeable = columns.flags.writeable = False
    return Equilibrium(rows, columns, float(rows @ payoffs @ columns))


def _simplex(payoffs: list[list[float]]) -> tuple[Floats, Floats]:
    """Von Neumann's linear program for positive payoffs, by the simplex method on Tucker's tableau.

    The columns maximise the sum of their weights, while no row earns over 1 from them. The prices
    of those limits are the rows' weights. Bland's (1977) rule prevents cycling.
    """
    height, width = len(payoffs), len(payoffs[0])
    tableau = [*([*row, 1.0] for row in payoffs), [-1.0] * width + [0.0]]
    # Variables are numbered: first the columns' weights, and then the slack of each row's limit.
    outside, basis = list(range(width)), list(range(width, width + height))
    for step in range(_MOST_PIVOTS):
        costs = tableau[-1]
        if not (gainful := [place for place in range(width) if costs[place] < -_ROUNDING]):
            break
        column = min(gainful, key=(costs if step < _GREEDY_PIVOTS else outside).__getitem__)
        _, _, row = min(
            (max(line[-1], 0) / line[column], basis[place], place)
            for place, line in enumerate(tableau[:-1])
            if line[column] > _ROUNDING
        )
        _pivot(tableau, row, column)
        basis[row], outside[column] = outside[column], basis[row]
    prices = dict(zip(outside, tableau[-1], strict=False))
    weights = {variable: line[-1] for variable, line in zip(basis, tableau, strict=False)}
    return _as_odds(prices, range(width, width + height)), _as_odds(weights, range(width))


def _pivot(tableau: list[list[float]], row: int, column: int) -> None:
    divisor, tableau[row][column] = tableau[row][column], 1.0
    tableau[row] = pivots = [cell / divisor for cell in tableau[row]]
    for place, line in enumerate(tableau):
        if place != row:
            factor, line[column] = line[column], 0.0
            line[:] = [cell - factor * pivot for cell, pivot in zip(line, pivots, strict=True)]


def _as_odds(values: dict[int, float], variables: range) -> Floats:
    weights = [values[each] if values.get(each, 0) > _ROUNDING else 0.0 for each in variables]
    odds: Floats = np.array(weights) / sum(weights)
    return odds
