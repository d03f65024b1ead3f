"""People's first hands at RoShamBoFu beside the equilibrium: Marple's figure 4, live."""

from collections import Counter
from typing import NamedTuple

from outread.core.intervals import Interval, share_interval
from outread.games.roshambofu.positions import equilibrium
from outread.games.roshambofu.rules import ROLES, STAKE, RoShamBoFu, RoShamBoFuState, one_round_mix
from outread.hosting.host import Host
from outread.hosting.results import openings


class FirstHand(NamedTuple):
    role: str
    throws: int
    share: float
    interval: Interval
    match_equilibrium: float
    round_equilibrium: float


def first_hands(host: Host) -> list[FirstHand]:
    counts = Counter(
        state.role_of(hand)
        for state, hand in openings(host.store, RoShamBoFu.name)
        if isinstance(state, RoShamBoFuState)
    )
    if not (total := counts.total()):
        return []
    return [
        FirstHand(
            name,
            counts[role],
            counts[role] / total,
            share_interval(counts[role], total),
            float(equilibrium().odds[0, role]),
            float(one_round_mix(STAKE)[role]),
        )
        for role, name in enumerate(ROLES)
    ]
