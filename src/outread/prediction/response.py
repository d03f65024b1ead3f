"""From a forecast to our own odds: a softened best reply, mixed with the equilibrium for safety."""

from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats
from outread.core.equilibria import solve
from outread.prediction.bank import boldness


class Stakes(NamedTuple):
    """A round's open table, `[own, rival]`, made ready for `respond`."""

    aims: Floats
    """What the reply seeks, in wins of this table."""
    gains: Floats
    """What the bank counts: payoffs above the round's value, in wins of the game's own table."""
    equilibrium: Floats


def stakes_of(payoffs: Floats, unit: float, win: float) -> Stakes:
    """`unit` is one win of the game's own table, and `win` one of this."""
    rows, _, value = solve(payoffs)
    return Stakes((payoffs - value) / win, (payoffs - value) / unit, rows.copy())


def respond(
    aims: Floats,
    gains: Floats,
    equilibrium: Floats,
    forecast: Floats,
    decisiveness: float,
    difficulty: float,
    affordable: float,
    odds: Floats,
    wager: Floats,
) -> float:
    """Write our `odds`, and in `wager` what they gain against each move. Return their boldness.

    Below a `difficulty` of 0 the reply is the worst one, and the bank has no say.
    """
    worth = (decisiveness if difficulty > 0 else -decisiveness) * (aims @ forecast)
    reply = np.exp(worth - worth.max())
    reply /= reply.sum()
    bold = abs(difficulty)
    if difficulty > 0:
        bold = min(bold, boldness(affordable, -float((reply @ gains).min())))
    odds[:] = bold * reply + (1 - bold) * equilibrium
    wager[:] = odds @ gains
    return bold
