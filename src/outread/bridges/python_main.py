"""The program of a process that hosts a Python bot: `python_main PREFIX FILE [CLASS]`.

A request is a JSON list on a line: a method of `Session`, and its arguments. The answer is
`["ok", value]`, `["forfeit", cause]`, or `["refuse", why the file is no bot at all]`.
"""

import base64
import json
import os
import pickle
import sys
import threading
import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from outread.bridges.kaggle import KaggleAgent
from outread.bridges.python_loading import BotFile, NotABot, WrongAnswer, class_player
from outread.bridges.python_seeding import Seeder
from outread.bridges.rpscontest import ContestScript
from outread.core.game import Game, State
from outread.core.player import Player, close

LONGEST_CAUSE = 200

Steps = Sequence[str | list[str]]


class Session:
    game: Game
    state: State

    def __init__(self, prefix: str, path: Path, names: Sequence[str]) -> None:
        self.prefix, self.names = prefix, names
        self.file = BotFile(path)
        self.seeder = Seeder()
        self.player: Player | None = None

    def boot(self, game: str) -> None:
        self.game = _unpacked(game)
        # The rules may need compiling, which must not count against the bot's time.
        state = self.game.start()
        state.play(*(state.legal_moves(seat)[0] for seat in state.to_move))

    def load(self, seat: int, seed: int, move_seconds: float) -> None:
        self.seeder.seed(seed)
        if self.prefix == "kaggle":
            self.player = KaggleAgent(self.file, self.game, seat, move_seconds)
        elif self.prefix == "rpscontest":
            self.player = ContestScript(self.file, self.game, seat)
        else:
            self.player = class_player(self.file, self.names[0], self.game, seat, seed)

    def observe(self, steps: Steps) -> None:
        assert self.player is not None
        for step in steps:
            if isinstance(step, str):
                self.state = _unpacked(step)
            else:
                turn = self.state.turn(*step)
                self.state = turn.after
                self.player.observe(turn)

    def choose(self, steps: Steps) -> str:
        self.observe(steps)
        assert self.player is not None
        move: object = self.player.choose(self.state)
        if not isinstance(move, str):
            raise WrongAnswer(move, "a move as a string")
        return move[:LONGEST_CAUSE]

    def close(self) -> bool:
        """Whether the process is fit for another game."""
        player, self.player = self.player, None
        if player is not None:
            close(player)
        return threading.active_count() == 1

    def answer(self, method: str, *arguments: object) -> tuple[str, object]:
        try:
            return "ok", getattr(self, method)(*arguments)
        except NotABot as error:
            return "refuse", str(error)
        except BaseException as error:
            cause = self._cause(error)[:LONGEST_CAUSE]
            return "forfeit", "".join(char if char.isprintable() else " " for char in cause)

    def _cause(self, error: BaseException) -> str:
        if isinstance(error, WrongAnswer):
            return str(error)
        if isinstance(error, SystemExit):
            return f"exited with status {error.code or 0}"
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self.file.path)]
        place = f" at line {lines[-1]}" if lines else ""
        # The bot may have closed or replaced `sys.stderr`.
        os.write(2, "".join(traceback.format_exception(error)).encode(errors="replace"))
        return f"raised {type(error).__name__}{place}: {error}".removesuffix(": ")


def _unpacked(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


def main(prefix: str, file: str, *names: str) -> None:
    # The pipes move out of the bot's way: it reads nothing, and all it prints is standard error.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv = [file]
    session = Session(prefix, Path(file), names)
    for line in requests:
        answers.write(json.dumps(session.answer(*json.loads(line.decode()))).encode() + b"\n")
        answers.flush()


if __name__ == "__main__":
    main(*sys.argv[1:])
