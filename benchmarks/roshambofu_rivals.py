"""Simple rivals at RoShamBoFu, and the most that anybody can take from each."""

from collections.abc import Callable
from statistics import fmean
from typing import TypeAlias

from outread.core.game import Turn
from outread.core.seeds import Dice
from outread.games.roshambofu.nash import Nash
from outread.games.roshambofu.rules import HANDS, RoShamBoFu, RoShamBoFuState

AGENT, RIVAL = 0, 1

Policy: TypeAlias = Callable[[RoShamBoFuState], dict[str, float]]
"""The odds of the rival's hands. It may look at the standing and the last round only."""


def mixing(*odds: float) -> Policy:
    """Fixed odds over the bad hand, the one that beats it, and the one that loses to it."""
    return lambda state: {state.hand_of(role): share for role, share in enumerate(odds)}


UNIFORM = mixing(1 / 3, 1 / 3, 1 / 3)


def win_stay_lose_shift(*, relative: bool) -> Policy:
    """After a loss or a tie it throws what beats its own last hand. It opens at random."""

    def policy(state: RoShamBoFuState) -> dict[str, float]:
        if not state.played:
            return UNIFORM(state)
        last = state.played[-1]
        shift = (last.role(RIVAL) - last.role(AGENT)) % 3 != 1
        if relative:
            return {state.hand_of((last.role(RIVAL) + shift) % 3): 1}
        return {HANDS[(HANDS.index(last.hands[RIVAL]) + shift) % 3]: 1}

    return policy


RIVALS = {
    "uniform": UNIFORM,
    "never the bad hand": mixing(0, 0.5, 0.5),
    "(0.15, 0.25, 0.60)": mixing(0.15, 0.25, 0.6),
    "win-stay, relative": win_stay_lose_shift(relative=True),
    "win-stay, real hands": win_stay_lose_shift(relative=False),
    "match equilibrium": Nash(RoShamBoFu(), RIVAL, 0).policy,
    "one-round mix": Nash(RoShamBoFu(), RIVAL, 0, goal="points").policy,
}


class Follower:
    """Plays a policy."""

    def __init__(self, policy: Policy, seed: int) -> None:
        self.policy, self.dice = policy, Dice(seed)

    def choose(self, state: RoShamBoFuState) -> str:
        odds = self.policy(state)
        return list(odds)[self.dice.weighted(odds.values())]

    def observe(self, turn: Turn) -> None:
        self.dice.next_turn()


def ceiling(policy: Policy, *, remembers: bool = True) -> float:
    """An exact best response's share of matches, by searching the game through its rules alone.

    If the policy never looks at the last round, the search is quicker without `remembers`.
    """
    known: dict[object, float] = {}

    def share(state: RoShamBoFuState) -> float:
        lead = state.scores[AGENT] - state.scores[RIVAL]
        if state.outcome:
            return 0.5 if lead == 0 else float(lead > 0)
        last = [(each.bad_hand, each.hands) for each in state.played[-1:] if remembers]
        key = (len(state.played), state.pot, lead, *last)
        if key not in known:
            known[key] = fmean(best_reply(state.with_bad_hand(hand)) for hand in HANDS)
        return known[key]

    def best_reply(state: RoShamBoFuState) -> float:
        odds = policy(state)
        return max(
            sum(odds[rival] * share(state.play(own, rival)) for rival in odds) for own in HANDS
        )

    return share(RoShamBoFuState())
