"""The whole match as a game of 196 positions, and its exact solution by backward induction.

Over roles, the bad hand drops out: only the round, the pot and the lead matter to who wins.
"""

from functools import cache
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats
from outread.core.equilibria import TOLERANCE, solve
from outread.games.roshambofu.rules import (
    ROLES,
    ROUNDS,
    STAKE,
    RoShamBoFuState,
    gain,
    one_round_mix,
)


class MatchPosition(NamedTuple):
    """Where a match stands for one seat."""

    rounds_played: int
    pot: int
    lead: int

    def after(self, own: int, rival: int) -> "MatchPosition":
        carried = self.pot if own == rival else 0
        lead = self.lead + gain(own, rival, self.pot)
        return MatchPosition(self.rounds_played + 1, carried + STAKE, lead)


class Solution(NamedTuple):
    """By position: the equilibrium's odds over the roles, and the share of the match it secures."""

    odds: Floats
    shares: Floats


_THROWS = [(own, rival) for own in range(len(ROLES)) for rival in range(len(ROLES))]


def _reachable() -> list[MatchPosition]:
    layers = [[MatchPosition(0, STAKE, 0)]]
    while len(layers) < ROUNDS:
        layers.append(sorted({each.after(*throw) for each in layers[-1] for throw in _THROWS}))
    return [position for layer in layers for position in layer]


POSITIONS = _reachable()
"""Every position with a round to play, the earlier rounds first."""

FINAL_SHARES = (0.0, 0.5, 1.0)
"""What a loss, a draw and a win are worth. In an array of shares they follow the positions."""

_NUMBERS = {position: number for number, position in enumerate(POSITIONS)}


def _number(position: MatchPosition) -> int:
    if position.rounds_played == ROUNDS:
        return len(POSITIONS) + 1 + int(np.sign(position.lead))
    return _NUMBERS[position]


NEXT = np.array([[_number(each.after(*throw)) for throw in _THROWS] for each in POSITIONS]).reshape(
    len(POSITIONS), len(ROLES), len(ROLES)
)
"""`[position, own, rival]` is the number of the position that a throw leads to."""

MIRROR = np.array([_NUMBERS[each._replace(lead=-each.lead)] for each in POSITIONS])
"""The number of each position as the other seat sees it."""


def number_of(state: RoShamBoFuState, seat: int) -> int:
    """The number of a seat's position."""
    lead = int(state.scores[seat] - state.scores[1 - seat])
    return _number(MatchPosition(len(state.played), state.pot, lead))


def unsolved_shares() -> Floats:
    """An array of shares in which only the ends of the match are filled in."""
    return np.concatenate([np.zeros(len(POSITIONS)), FINAL_SHARES])


@cache
def equilibrium() -> Solution:
    """The match, solved. Where no throw can change who wins, it plays for points."""
    odds, shares = np.zeros((len(POSITIONS), len(ROLES))), unsolved_shares()
    for number in reversed(range(len(POSITIONS))):
        table = shares[NEXT[number]]
        if np.ptp(table) < TOLERANCE:
            odds[number], shares[number] = one_round_mix(POSITIONS[number].pot), table.min()
        else:
            odds[number], _, shares[number] = solve(table)
    odds.flags.writeable = shares.flags.writeable = False
    return Solution(odds, shares)
