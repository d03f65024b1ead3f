"""A script from rpscontest.com. It runs again each round, reads `input` and sets `output`."""

from outread.bridges import python2_runtime
from outread.bridges.python2_syntax import compile_python2
from outread.bridges.python_loading import BotFile, NotABot, WrongAnswer
from outread.bridges.throwers import Thrower
from outread.core.game import Game, State

LETTERS = ("R", "P", "S")


class ContestScript(Thrower):
    def __init__(self, file: BotFile, game: Game, seat: int) -> None:
        self.file = file
        super().__init__(game, seat)
        if not len(self.moves) == len(self.rival_moves) == len(LETTERS):
            raise NotABot(f"rpscontest: scripts play three moves a side, and {game.name} has not")

    def load(self) -> None:
        self.code = self.file.code(compile_python2)
        self.names = self.file.fresh_globals()
        self.names["__builtins__"] = python2_runtime.builtin_names()

    def throw(self, state: State) -> int:
        self.names["input"] = "" if self.rival_last is None else LETTERS[self.rival_last]
        exec(self.code, self.names)
        output = self.names.get("output")
        if not isinstance(output, str) or output not in LETTERS:
            raise WrongAnswer(output, '`output` to be "R", "P" or "S"')
        return LETTERS.index(output)
