"""The whole match as a game of 196 standings, and its exact solution by backward induction.

Over roles, the bad hand drops out: only the round, the pot and the lead matter to who wins.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats
from outread.core.equilibria import TOLERANCE, solve
from outread.games.roshambofu.rules import BONUS, ROLES, ROUNDS, STAKE, RoShamBoFuState, gain


class Standing(NamedTuple):
    """Where a match stands for one seat."""

    rounds_played: int
    pot: int
    lead: int

    def after(self, own: int, rival: int) -> "Standing":
        carried = self.pot if own == rival else 0
        lead = self.lead + gain(own, rival, self.pot)
        return Standing(self.rounds_played + 1, carried + STAKE, lead)


class Solution(NamedTuple):
    """By standing: the equilibrium's odds over the roles, and the share of the match it secures."""

    odds: Floats
    shares: Floats


_THROWS = [(own, rival) for own in range(len(ROLES)) for rival in range(len(ROLES))]


def _reachable() -> list[Standing]:
    layers = [[Standing(0, STAKE, 0)]]
    while len(layers) < ROUNDS:
        layers.append(sorted({each.after(*throw) for each in layers[-1] for throw in _THROWS}))
    return [standing for layer in layers for standing in layer]


STANDINGS = _reachable()
"""Every standing with a round to play, the earlier rounds first."""

FINAL_SHARES = (0.0, 0.5, 1.0)
"""What a loss, a draw and a win are worth. In an array of shares they follow the standings."""

_NUMBERS = {standing: number for number, standing in enumerate(STANDINGS)}


def _number(standing: Standing) -> int:
    if standing.rounds_played == ROUNDS:
        return len(STANDINGS) + 1 + int(np.sign(standing.lead))
    return _NUMBERS[standing]


NEXT = np.array([[_number(each.after(*throw)) for throw in _THROWS] for each in STANDINGS]).reshape(
    len(STANDINGS), len(ROLES), len(ROLES)
)
"""`[standing, own, rival]` is the number of the standing that a throw leads to."""

MIRROR = np.array([_NUMBERS[each._replace(lead=-each.lead)] for each in STANDINGS])
"""The number of each standing as the other seat sees it."""


def number_of(state: RoShamBoFuState, seat: int) -> int:
    """The number of a seat's standing."""
    lead = int(state.scores[seat] - state.scores[1 - seat])
    return _number(Standing(len(state.played), state.pot, lead))


def unsolved_shares() -> Floats:
    """An array of shares in which only the ends of the match are filled in."""
    return np.concatenate([np.zeros(len(STANDINGS)), FINAL_SHARES])


def one_round_mix(pot: int) -> Floats:
    """The equilibrium for the points of one round: the paper's (1/3, 1/9, 5/9) for a pot of 3."""
    return np.array([share / (3 * pot) for share in (pot, pot - BONUS, pot + BONUS)])


@cache
def equilibrium() -> Solution:
    """The match, solved. Where no throw can change who wins, it plays for points."""
    odds, shares = np.zeros((len(STANDINGS), len(ROLES))), unsolved_shares()
    for number in reversed(range(len(STANDINGS))):
        table = shares[NEXT[number]]
        if np.ptp(table) < TOLERANCE:
            odds[number], shares[number] = one_round_mix(STANDINGS[number].pot), table.min()
        else:
            odds[number], _, shares[number] = solve(table)
    odds.flags.writeable = shares.flags.writeable = False
    return Solution(odds, shares)
