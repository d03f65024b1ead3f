"""Marple's learners: a Markov decision process over roles, solved by value iteration.

The paper's three agents differ only in their state function. A state is the number of ties in a
row, and the last role of the agent, of its rival, or of both. The rival throws without seeing the
agent's hand, so its odds in each state are all that there is to learn: the rules give the rest.
The paper names no discount and no rate of exploration; these are ours.
"""

from collections.abc import Callable
from functools import cache
from itertools import product
from pathlib import Path
from typing import Annotated, Literal, NamedTuple, TypeAlias

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.equilibria import best_reply, uniform
from outread.core.game import Json, Turn
from outread.core.kernels import kernel
from outread.core.options import Option
from outread.games.roshambofu.experience import Experience
from outread.games.roshambofu.player import RolePlayer
from outread.games.roshambofu.rules import (
    ROLES,
    ROUNDS,
    STAKE,
    RoShamBoFu,
    RoShamBoFuState,
    rewards,
)

DISCOUNT = 0.9 * (ROUNDS - 1) / ROUNDS
"""Its states hold no round number, so to the agent any round may be the last, and lose the pot."""
CURIOSITY = 5
"""It explores with probability CURIOSITY / (CURIOSITY + the visits to its state)."""
PRIOR_THROWS = 0.5
"""Of each role, so that it has odds in a state that it has never been in."""
SETTLED = 1e-6

Memory: TypeAlias = Literal["own", "opponent", "both"]

REMEMBERED: dict[Memory, Callable[[int, int], tuple[int, ...]]] = {
    "own": lambda own, rival: (own,),
    "opponent": lambda own, rival: (rival,),
    "both": lambda own, rival: (own, rival),
}
"""The three state functions: what each keeps of the last round's roles."""


class Process(NamedTuple):
    """The part of the MDP that the rules give. The arrays go by `[state, own, rival]`."""

    numbers: dict[tuple[int, ...], int]
    rewards: Floats
    successors: Ints


@cache
def process_of(memory: Memory) -> Process:
    """States are `(ties, *remembered roles)`. The first round has only its (0,) ties."""
    throws = list(product(range(len(ROLES)), repeat=2))

    def successor(ties: int, own: int, rival: int) -> tuple[int, ...]:
        return (min(ties + 1, ROUNDS - 1) if own == rival else 0, *REMEMBERED[memory](own, rival))

    states = sorted(
        {(0,)} | {successor(ties, *throw) for ties in range(ROUNDS) for throw in throws}
    )
    numbers = {state: number for number, state in enumerate(states)}
    successors = [[numbers[successor(ties, *throw)] for throw in throws] for ties, *_ in states]
    tables = np.array([rewards(STAKE * (ties + 1)) for ties, *_ in states])
    return Process(numbers, tables, np.reshape(successors, tables.shape))


@kernel
def value_iteration(rewards: Floats, successors: Ints, rival_odds: Floats) -> Floats:
    """The discounted points that the best policy gains from each state."""
    states, roles = rival_odds.shape
    values = np.zeros(states)
    change = np.inf
    while change > SETTLED:
        change = 0.0
        for state in range(states):
            best = -np.inf
            for own in range(roles):
                worth = 0.0
                for rival in range(roles):
                    later = DISCOUNT * values[successors[state, own, rival]]
                    worth += rival_odds[state, rival] * (rewards[state, own, rival] + later)
                best = max(best, worth)
            change = max(change, abs(best - values[state]))
            values[state] = best
    return values


class MdpAgent(RolePlayer):
    def __init__(
        self,
        game: RoShamBoFu,
        seat: int,
        seed: int,
        *,
        memory: Annotated[Memory, Option("whose last hand is part of its state")] = "both",
        experience: Annotated[
            Path | None, Option("a file of rounds, replayed at the start and then added to")
        ] = None,
    ) -> None:
        super().__init__(game, seat, seed)
        self.remember = REMEMBERED[memory]
        self.process = process_of(memory)
        self.counts = np.zeros((len(self.process.numbers), len(ROLES)))
        self.experience: Experience | None = None
        if experience:
            stored = Experience(experience)
            stored.prepare()
            stored.replay(self, seat)
            self.experience = stored

    def odds(self, state: RoShamBoFuState) -> Floats:
        number = self._number_of(state)
        greedy = best_reply(self._worths(number), self.forecast(state))
        exploration = self._exploration(number)
        return (1 - exploration) * greedy + exploration * uniform(len(ROLES))

    def forecast(self, state: RoShamBoFuState) -> Floats:
        odds: Floats = self._rival_odds()[self._number_of(state)]
        return odds

    def learn(self, state: RoShamBoFuState, own: int, rival: int) -> None:
        self.counts[self._number_of(state), rival] += 1

    def observe(self, turn: Turn) -> None:
        super().observe(turn)
        if self.experience:
            self.experience.append(turn, self.seat)

    def reasons(self, state: RoShamBoFuState) -> Json:
        number = self._number_of(state)
        worths = self._worths(number) @ self.forecast(state)
        visits = int(self.counts[number].sum())
        been = {0: "never been", 1: "been once"}.get(visits, f"been {visits:,} times")
        best, exploration = state.hand_of(int(worths.argmax())), self._exploration(number)
        summary = (
            f"It had {been} in this state, and rated {best} highest. "
            f"The chance that it would explore instead was {exploration:.0%}."
        )
        return {"kind": "values", "summary": summary, "values": state.by_hand(worths)}

    def _number_of(self, state: RoShamBoFuState) -> int:
        if not state.played:
            return self.process.numbers[0,]
        last = state.played[-1]
        ties = state.pot // STAKE - 1
        return self.process.numbers[
            ties, *self.remember(last.role(self.seat), last.role(1 - self.seat))
        ]

    def _rival_odds(self) -> Floats:
        throws = self.counts + PRIOR_THROWS
        odds: Floats = throws / throws.sum(axis=1, keepdims=True)
        return odds

    def _exploration(self, number: int) -> float:
        return CURIOSITY / (CURIOSITY + float(self.counts[number].sum()))

    def _worths(self, number: int) -> Floats:
        """`[own, rival]`: the reward of a throw, and the discounted value of where it leads."""
        _, tables, successors = self.process
        values = value_iteration(tables, successors, self._rival_odds())
        worths: Floats = tables[number] + DISCOUNT * values[successors[number]]
        return worths
