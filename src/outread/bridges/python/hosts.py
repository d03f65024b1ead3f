"""The processes that run Python bots. Starting one takes far longer than most games do."""

import base64
import os
import pickle
import sys
import threading
from contextlib import suppress

from outread.bridges.processes import bots
from outread.bridges.processes.lines import LineProcess
from outread.core.errors import Forfeit, SpecError
from outread.core.game import Game

BOOT_SECONDS = 300.0
"""For Outread's own start in the new process, which may have to compile a game's rules."""

MOST_IDLE = 8


class Host:
    """One process, which loads one bot afresh as often as asked. `main.py` is its program."""

    def __init__(self, bot: tuple[str, ...], game: Game) -> None:
        self.key = key_of(bot, game)
        self.process = LineProcess(
            [sys.executable, "-P", "-m", "outread.bridges.python.main", *bot],
            name=bots.NAME,
            environment=os.environ | bots.ENVIRONMENT,
        )
        self.owes_answer = False
        self.ask(f"boot {packed(game)}", BOOT_SECONDS)

    def ask(self, request: str, seconds: float) -> str:
        self.request(request, seconds)
        return self.answer()

    def request(self, request: str, seconds: float) -> None:
        self.owes_answer = True
        self.process.send(request, seconds)

    def answer(self) -> str:
        try:
            kind, _, value = self.process.read_line().partition(" ")
        except BaseException:
            self.process.close()  # After Ctrl-C, nobody should wait for it again.
            raise
        self.owes_answer = False
        if kind == "forfeit":
            raise Forfeit(f"{bots.NAME} {value}")
        if kind == "refuse":
            raise SpecError(value)
        if kind != "ok":
            self.process.fail("wrote to a file descriptor that is not its own")
        return value

    def unload(self, seconds: float) -> bool:
        """Let go of the bot, and say whether the process is fit for another game."""
        if self.owes_answer and self.process.running:
            with suppress(Forfeit):
                self.answer()
        return self.ask("unload", seconds) == "True"


class IdleHosts:
    """Hosts between games. Each only ever serves one bot, so bots cannot affect each other."""

    def __init__(self, most: int = MOST_IDLE) -> None:
        self.most = most
        self._hosts: list[Host] = []
        self._lock = threading.Lock()

    def take(self, bot: tuple[str, ...], game: Game) -> Host:
        key = key_of(bot, game)
        with self._lock:
            for host in self._hosts:
                if host.key == key:
                    self._hosts.remove(host)
                    return host
        return Host(bot, game)

    def keep(self, host: Host) -> None:
        with self._lock:
            self._hosts.append(host)
            if len(self._hosts) > self.most:
                self._hosts.pop(0).process.close()

    def close(self) -> None:
        with self._lock:
            while self._hosts:
                self._hosts.pop().process.close()


def key_of(bot: tuple[str, ...], game: Game) -> tuple[object, ...]:
    return *bot, game.spec


def packed(value: object) -> str:
    """Pickles only ever go to a host. What comes back is text."""
    return base64.b64encode(pickle.dumps(value)).decode()
