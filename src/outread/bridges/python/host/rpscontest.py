"""A script from rpscontest.com. It runs again each round, reads `input` and sets `output`."""

from outread.bridges.python2 import runtime
from outread.bridges.python2.syntax import compile_python2

from .loading import BotFile, WrongAnswer

LETTERS = ("R", "P", "S")


class ContestScript:
    def __init__(self, file: BotFile) -> None:
        self.code = file.code(compile_python2)
        self.names = file.fresh_globals()
        self.names["__builtins__"] = runtime.builtin_names()

    def throw(self, step: int, rival_last: int, reward: float, bank: float) -> int:
        self.names["input"] = LETTERS[rival_last] if step else ""
        exec(self.code, self.names)
        output = self.names.get("output")
        if not isinstance(output, str) or output not in LETTERS:
            raise WrongAnswer(output, '`output` to be "R", "P" or "S"')
        return LETTERS.index(output)
