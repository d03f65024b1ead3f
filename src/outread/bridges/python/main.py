"""The program of a process that hosts a Python bot: `main PREFIX FILE [CLASS]`.

A request is a line of words: a method of `Session`, and its arguments. The answer is `ok VALUE`,
`forfeit CAUSE`, or `refuse` and why the file is no bot at all.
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

from outread.bridges.python.kaggle import KaggleAgent
from outread.bridges.python.loading import BotFile, NotABot, WrongAnswer, class_player
from outread.bridges.python.rpscontest import ContestScript
from outread.bridges.python.seeding import Seeder
from outread.core.game import Game, State, Turn
from outread.core.player import Player, close

LONGEST_CAUSE = 200


class Session:
    game: Game
    state: State
    player: Player | None = None
    thrower: KaggleAgent | ContestScript

    def __init__(self, prefix: str, path: Path, names: Sequence[str]) -> None:
        self.prefix, self.names = prefix, names
        self.file = BotFile(path)
        self.seeder = Seeder()

    def boot(self, game: str) -> None:
        self.game = _unpacked(game)
        # The rules may need compiling, which must not count against the bot's time.
        state = self.game.start()
        state.play(*(state.legal_moves(seat)[0] for seat in state.to_move))

    def load(self, seat: str, seed: str, move_seconds: str) -> None:
        self.seeder.seed(int(seed))
        if self.prefix == "kaggle":
            self.thrower = KaggleAgent(self.file, self.game, int(seat), float(move_seconds))
        elif self.prefix == "rpscontest":
            self.thrower = ContestScript(self.file, self.game)
        else:
            self.player = class_player(self.file, self.names[0], self.game, int(seat), int(seed))

    def throw(self, step: str, rival_last: str, reward: str) -> int:
        return self.thrower.throw(int(step), int(rival_last), float(reward))

    def observe(self, steps: str) -> None:
        assert self.player is not None
        for step in _unpacked(steps):
            if isinstance(step, tuple):
                turn = step if isinstance(step, Turn) else self.state.turn(*step)
                self.state = turn.after
                self.player.observe(turn)
            else:
                self.state = step

    def choose(self, steps: str) -> str:
        self.observe(steps)
        assert self.player is not None
        move: object = self.player.choose(self.state)
        if not isinstance(move, str):
            raise WrongAnswer(move, "a move as a string")
        return json.dumps(move[:LONGEST_CAUSE])

    def unload(self) -> bool:
        player, self.player = self.player, None
        if player is not None:
            close(player)
        return threading.active_count() == 1

    def answer(self, method: str, *arguments: str) -> str:
        try:
            return f"ok {getattr(self, method)(*arguments)}"
        except NotABot as error:
            return f"refuse {_printable(str(error))}"
        except BaseException as error:
            return f"forfeit {_printable(self._cause(error)[:LONGEST_CAUSE])}"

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


def _printable(text: str) -> str:
    return "".join(char if char.isprintable() else " " for char in text)


def _unpacked(text: str) -> Any:
    return pickle.loads(base64.b64decode(text))


def main(prefix: str, file: str, *names: str) -> None:
    # The pipes move out of the bot's way: it reads nothing, and all it prints is standard error.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.argv = [file]
    session = Session(prefix, Path(file), names)
    for line in requests:
        os.write(answers, f"{session.answer(*line.decode().split())}\n".encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
