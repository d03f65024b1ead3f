"""Python bots as players: each runs in a host, and these classes stand in for it."""

import json
from abc import ABC, abstractmethod
from contextlib import suppress
from pathlib import Path
from typing import ClassVar

from outread.bridges.processes import bots
from outread.bridges.python.hosts import Host, IdleHosts, packed
from outread.core.errors import Forfeit, IllegalMove, SpecError, quoted
from outread.core.files import MEGABYTE, read_bytes
from outread.core.game import Game, State, Turn
from outread.core.seeds import derive_seed

LARGEST_SOURCE = 128 * MEGABYTE  # Kaggle agents carry their weights in their source.


class PythonPlayer(ABC):
    """A bot from a file. After a forfeit, the next game loads it afresh.

    Without `hosts`, its process ends when it is closed.
    """

    prefix: ClassVar[str]

    def __init__(
        self,
        rest: str,
        game: Game,
        seat: int,
        seed: int,
        *,
        move_seconds: float = bots.MOVE_SECONDS,
        hosts: IdleHosts | None = None,
    ) -> None:
        file, *names = self.split(rest)
        path = Path(file).expanduser()
        if not path.is_file():
            read_bytes(path, limit=LARGEST_SOURCE)  # Raises, with the cause.
        self.bot = (self.prefix, str(path.absolute()), *names)
        self.game, self.seat, self.seed, self.move_seconds = game, seat, seed, move_seconds
        self._hosts = hosts or IdleHosts(most=0)
        self._host: Host | None = None
        self._printed = ""
        self._failure: Forfeit | None = None
        try:
            self._load()
        except Forfeit as failure:
            self._failure = failure  # It loses the game when it first has to move.

    @classmethod
    def split(cls, rest: str) -> list[str]:
        """What follows the prefix, as the file and then any names in it."""
        if not rest.strip():
            raise SpecError(f"{cls.prefix}: names no file; expected {cls.prefix}:FILE")
        return [rest]

    def choose(self, state: State) -> str:
        if self.seat not in state.to_move:
            raise IllegalMove("this seat has no move to choose from")
        try:
            return self._choose(self._loaded(state), state)
        except Forfeit:
            self.close()
            raise

    def observe(self, turn: Turn) -> None:
        try:
            self._observe(self._loaded(turn.before), turn)
        except Forfeit:
            self.close()
            raise

    def take_output(self) -> str:
        printed, self._printed = self._printed, ""
        return printed + (self._host.process.take_stderr() if self._host else "")

    def close(self) -> None:
        host, self._host = self._host, None
        if host is None:
            return
        reusable = False
        try:
            with suppress(Forfeit):
                reusable = host.unload(self.move_seconds)
            self._printed += host.process.take_stderr()
        finally:
            if reusable:
                self._hosts.keep(host)
            else:
                host.process.close()

    @abstractmethod
    def _begin(self) -> None:
        """Forget all about the bot that was loaded before."""

    @abstractmethod
    def _choose(self, host: Host, state: State) -> str: ...

    @abstractmethod
    def _observe(self, host: Host, turn: Turn) -> None: ...

    def _loaded(self, state: State) -> Host:
        if failure := self._failure:
            self._failure = None
            raise failure
        return self._host or self._load()

    def _load(self) -> Host:
        self._begin()
        self._host = host = self._hosts.take(self.bot, self.game)
        seed, self.seed = self.seed % bots.BOT_SEEDS, derive_seed(self.seed, "again")
        seconds = bots.start_seconds(self.move_seconds)
        try:
            host.ask(f"load {self.seat} {seed} {self.move_seconds}", seconds)
        except BaseException:
            self.close()
            raise
        return host


class ClassPlayer(PythonPlayer):
    """The host follows the game by its moves, and is sent a state only where it cannot."""

    prefix = "py"
    _state: State | None
    _untold: list[State | Turn | tuple[str, ...]]

    @classmethod
    def split(cls, rest: str) -> list[str]:
        file, _, name = rest.rpartition(":")
        if not file or not name.isidentifier():
            raise SpecError(f"py: cannot read {quoted(rest)}; expected py:FILE:CLASS")
        return [file, name]

    def _begin(self) -> None:
        self._state, self._untold = None, []

    def _choose(self, host: Host, state: State) -> str:
        self._follow(state)
        return bots.legal_answer(state, self.seat, json.loads(self._tell(host, "choose")))

    def _observe(self, host: Host, turn: Turn) -> None:
        """Turns travel with the next request for a move, which halves the waiting on pipes."""
        self._follow(turn.before)
        self._state = turn.after
        if self.game.simultaneous and not turn.after.to_move:
            # Chance may have ended the match, which the moves do not tell.
            self._untold.append(Turn(turn.before.public(), turn.moves, turn.after.public()))
        else:
            self._untold.append(turn.moves)
        if not turn.after.to_move:
            self._tell(host, "observe")

    def _follow(self, state: State) -> None:
        if state is not self._state:
            self._untold.append(state.public())
            self._state = state

    def _tell(self, host: Host, request: str) -> str:
        steps, self._untold = self._untold, []
        return host.ask(f"{request} {packed(steps)}", self.move_seconds)
