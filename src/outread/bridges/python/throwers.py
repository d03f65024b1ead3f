"""Kaggle's agents and rpscontest's scripts as players: one call a round, and one match a load."""

import time

from outread.bridges.processes import bots
from outread.bridges.python.hosts import Host
from outread.bridges.python.player import PythonPlayer
from outread.core.errors import SpecError
from outread.core.game import State, Turn
from outread.games.matrix.rules import RPS_MOVES

KAGGLE_ROUNDS = 999
KAGGLE_LEAST_LEAD = 20
KAGGLE_RUN_SECONDS = 1200

QUICK_ROUND = 0.01
"""After a round within this part of the time limit, a bot is asked for its next move at once.

Two quick bots then think at the same time. Slow ones take turns, and do not compete for a core.
"""


class Thrower(PythonPlayer):
    """A bot that thinks in move numbers. Rock, paper and scissors are 0, 1 and 2 in any table."""

    _step: int
    _ended: bool
    _rival_last: int
    _move: str | None

    def _begin(self, seed: int) -> tuple[object, ...]:
        if not self.game.simultaneous:
            raise SpecError(f"{self.prefix}: bots throw hands, and cannot play {self.game.name}")
        self._moves = _numbered(self.game.numbered_moves(self.seat))
        self._rival_moves = _numbered(self.game.numbered_moves(1 - self.seat))
        self._step, self._rival_last, self._move, self._ended = 0, 0, None, False
        self._round_began = time.monotonic()
        return ()

    def _loaded(self, state: State) -> Host:
        if self._ended or (self._step and state.is_opening):
            self.close()
        return super()._loaded(state)

    def _choose(self, host: Host, state: State) -> str:
        if self._move is None:
            if not host.owes_answer:
                self._request(host, state)
            self._move = self._moves[int(self._move_from(host))]
        return self._move

    def _observe(self, host: Host, turn: Turn) -> None:
        self._choose(host, turn.before)  # It must see every round, even one that it did not play.
        self._rival_last = self._rival_moves.index(turn.moves[1 - self.seat])
        self._step += 1
        self._move, self._ended = None, not turn.after.to_move
        began, self._round_began = self._round_began, time.monotonic()
        if turn.after.to_move and self._round_began - began < QUICK_ROUND * self.clock.move_seconds:
            self._request(host, turn.after)

    def _request(self, host: Host, state: State) -> None:
        reward = self.game.utility(state.scores, self.seat)
        clock = self.clock
        host.request(f"throw {self._step} {self._rival_last} {reward} {clock.bank}", clock.allowed)


class KagglePlayer(Thrower):
    prefix = "kaggle"

    def _begin(self, seed: int) -> tuple[object, ...]:
        super()._begin(seed)
        configuration = {
            "signs": len(self._moves),
            "episodeSteps": (self.game.most_rounds or KAGGLE_ROUNDS) + 1,  # The start is a step.
            "actTimeout": self.clock.move_seconds,
            "agentTimeout": bots.KAGGLE_BANK_SECONDS,
            "runTimeout": KAGGLE_RUN_SECONDS,
            "tieRewardThreshold": KAGGLE_LEAST_LEAD,
        }
        return configuration, self.kaggle_rules


class ContestPlayer(Thrower):
    prefix = "rpscontest"

    def _begin(self, seed: int) -> tuple[object, ...]:
        super()._begin(seed)
        if not len(self._moves) == len(self._rival_moves) == len(RPS_MOVES):
            name = self.game.name
            raise SpecError(f"rpscontest: scripts play three moves a side, and {name} has not")
        return ()


def _numbered(moves: tuple[str, ...]) -> tuple[str, ...]:
    by_name = {move.casefold(): move for move in moves}
    return tuple(by_name[name] for name in RPS_MOVES) if by_name.keys() == {*RPS_MOVES} else moves
