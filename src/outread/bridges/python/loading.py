"""Loading a bot's file afresh, again and again, in the process that hosts it."""

import inspect
import io
import os
import site
import sys
import sysconfig
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, cast

from outread.bridges.python.player import LARGEST_SOURCE
from outread.core.errors import BadFile, not_one_of, quoted
from outread.core.files import read_text
from outread.core.game import Game
from outread.core.player import Player

MODULE = "outread_bot"
ARGUMENTS = ("game", "seat", "seed")

_LIBRARIES = (
    sysconfig.get_path("stdlib"),
    *site.getsitepackages(),
    site.getusersitepackages(),
    str(Path(__file__).parents[2]) + os.sep,
)


class NotABot(Exception):
    """The file cannot play this game at all, which is bad input and not a lost game."""


class WrongAnswer(Exception):
    def __init__(self, answer: object, expected: str) -> None:
        plain = answer is None or isinstance(answer, int | float | str)
        shown = quoted(answer) if plain else f"an object of type {type(answer).__name__}"
        super().__init__(f"answered {shown}; expected {expected}")


def compile_python3(source: str, filename: str) -> CodeType:
    return compile(source, filename, "exec", dont_inherit=True)


class BotFile:
    """A bot's source, read and compiled once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._code: CodeType | None = None
        self._folder = Path.cwd()
        self._search_path = [str(path.parent), *sys.path]
        self._libraries = set(sys.modules)

    def code(self, compiler: Callable[[str, str], CodeType] = compile_python3) -> CodeType:
        if self._code is None:
            try:
                if not (source := read_text(self.path, limit=LARGEST_SOURCE)).strip():
                    raise NotABot(f"{self.path}: the file is empty")
                self._code = compiler(source, str(self.path))
            except BadFile as error:
                raise NotABot(str(error)) from None
            except SyntaxError as error:
                line = f", line {error.lineno}" if error.lineno else ""
                raise NotABot(f"{self.path}{line}: not valid Python: {error.msg}") from None
            except ValueError as error:
                raise NotABot(f"{self.path}: not valid Python: {error}") from None
        return self._code

    def fresh_globals(self) -> dict[str, Any]:
        """An empty module to run it in. Its own modules are forgotten; libraries stay loaded."""
        for name in sys.modules.keys() - self._libraries:
            if _is_library(sys.modules[name]):
                self._libraries.add(name)
            else:
                del sys.modules[name]
        os.chdir(self._folder)
        sys.path[:] = self._search_path
        sys.stdout = sys.stderr = io.TextIOWrapper(
            io.FileIO(2, "w", closefd=False), "utf-8", "backslashreplace", write_through=True
        )
        module = sys.modules[MODULE] = ModuleType(MODULE)
        module.__file__ = str(self.path)
        return vars(module)

    def run(self) -> dict[str, Any]:
        code, names = self.code(), self.fresh_globals()
        exec(code, names)
        return names


def _is_library(module: object) -> bool:
    names = getattr(module, "__dict__", {})
    place = names.get("__file__") or next(iter(names.get("__path__") or ()), None)
    return not isinstance(place, str) or place.startswith(_LIBRARIES)


def class_player(file: BotFile, name: str, game: Game, seat: int, seed: int) -> Player:
    """Call the class with whichever of `game`, `seat` and `seed` its constructor asks for."""
    names = file.run()
    if not callable(constructor := names.get(name)):
        classes = [key for key, value in names.items() if isinstance(value, type)]
        raise NotABot(f"{file.path}: {not_one_of(name, 'a class in it', classes)}")
    offered = dict(zip(ARGUMENTS, (game, seat, seed), strict=True))
    try:
        signature = inspect.signature(constructor)
    except ValueError:  # It has the constructor of a built-in class, such as `dict`.
        signature = inspect.Signature()
    arguments = {key: offered[key] for key in signature.parameters if key in offered}
    try:
        signature.bind(**arguments)
    except TypeError as error:
        raise NotABot(f"{file.path}: {name} can be given game, seat and seed; {error}") from None
    player = constructor(**arguments)
    for method in ("choose", "observe"):
        if not callable(getattr(player, method, None)):
            raise NotABot(f"{file.path}: {name} has no {method} method")
    return cast("Player", player)
