"""Safe play: leave the equilibrium only as far as past winnings, plus one small stake, can pay for.

A bank is an array of floats. Sums are in units of one win, above the value of the game, and are
what the player's odds *expected* against the move that the rival made, so luck is never counted.
The balance cannot fall below zero. Hence no rival, however well informed, wins more than `STAKE` on
average over any number of rounds. Counted from any later round, it wins at most `CEILING` and what
is then left of the stake.
"""

import numpy as np

from outread.core.arrays import Floats
from outread.core.kernels import leaf_kernel

STAKE = 9.5
OPENING = 8.0
"""The part of the stake that is there from the start. The rest comes in ever more slowly."""
CEILING = 27.0
"""Winnings above this are put away, so that gifts cannot buy a long run of losses."""
RELEASE = 300.0
"""The round by which half of the rest of the stake has come in."""
MARGIN = 6.0
"""A round risks no more than the balance divided by this."""

BALANCE, ROUNDS = range(2)


def new_bank() -> Floats:
    return np.array([OPENING, 0.0])


@leaf_kernel
def boldness(bank: Floats, risk: float) -> float:
    """How far, from 0 to 1, to go from the equilibrium to odds that could lose `risk` a round."""
    affordable = max(bank[BALANCE], 0.0) / MARGIN
    return 1.0 if risk <= affordable else affordable / risk


@leaf_kernel
def settle(bank: Floats, gain: float) -> None:
    """End a round in which the odds that were played expected `gain`."""
    clock = RELEASE + bank[ROUNDS]
    released = (STAKE - OPENING) * RELEASE / (clock * (clock + 1))
    bank[BALANCE] = min(bank[BALANCE] + gain + released, CEILING)
    bank[ROUNDS] += 1
