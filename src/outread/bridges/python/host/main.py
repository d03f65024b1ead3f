"""The host's loop.

A request is a line of JSON: a method of `Session` or of its bot, and the arguments. The answer is
`["ok", VALUE, SECONDS]`, `["forfeit", CAUSE]`, or `["refuse", WHY]` if the bot cannot be loaded.
"""

from __future__ import annotations

import json
import os
import sys
import threading
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from .failures import cause_of, missing_library
from .kaggle import KaggleAgent
from .loading import BotFile, NotABot
from .seeding import Seeder

OUTREAD_NEEDS = (3, 11)


class Session:
    file: BotFile
    make: Callable[..., object]
    bot: Any = None

    def __init__(self, prefix: str, path: Path, names: Sequence[str]) -> None:
        self.prefix, self.path, self.names = prefix, path, names

    def boot(self, source: str, game: str) -> None:
        """Import all that the host itself needs, before the bot's time starts."""
        if self.prefix != "kaggle" and sys.version_info < OUTREAD_NEEDS:
            raise NotABot(f"{self.prefix}: bots need Python 3.11 or later, not {sys.executable}")
        if self.prefix == "py":
            from .classes import ClassBot, read_game

            rules = read_game(game)
            self.make = lambda *seat_seed: ClassBot(self.file, self.names[0], rules, *seat_seed)
        elif self.prefix == "rpscontest":
            from .rpscontest import ContestScript

            self.make = lambda *_: ContestScript(self.file)
        else:
            self.make = lambda *settings: KaggleAgent(self.file, *settings)
        self.seeder = Seeder()
        self.file = BotFile(self.path, source, folder_first=self.prefix == "py")

    def load(self, seed: int, entropy: int, *arguments: Any) -> None:
        self.seeder.seed(seed, entropy)
        self.bot = self.make(*arguments)

    def unload(self) -> bool:
        bot, self.bot = self.bot, None
        if hasattr(bot, "close"):
            bot.close()
        return threading.active_count() == 1

    def answer(self, method: str, *arguments: Any) -> list[object]:
        began = time.perf_counter()
        try:
            value = getattr(self if hasattr(self, method) else self.bot, method)(*arguments)
        except NotABot as error:
            return ["refuse", str(error)]
        except BaseException as error:
            return self._failure(error, loading=method in ("boot", "load"))
        return ["ok", value, time.perf_counter() - began]

    def _failure(self, error: BaseException, *, loading: bool) -> list[object]:
        advice = missing_library(error, self.path)
        if advice:
            return ["refuse", advice]
        cause, doubt = cause_of(error, self.path), getattr(self.bot, "doubt", "")
        if loading:
            return ["refuse", f"{self.path} cannot be loaded: it {cause}"]
        return ["forfeit", f"{cause} ({doubt})" if doubt else cause]


def main(prefix: str, file: str, *names: str) -> None:
    # The pipes move out of the bot's way: it reads nothing, and all it prints is standard error.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv = [file]
    session = Session(prefix, Path(file), names)
    for line in requests:
        os.write(answers, f"{json.dumps(session.answer(*json.loads(line)))}\n".encode())
