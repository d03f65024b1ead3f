"""Tables that users write down: a `.toml` file, or the same keys in a request."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from outread.core.errors import BadFile, SpecError, not_one_of
from outread.core.files import FilePath, read_toml
from outread.core.options import read_options
from outread.games.matrix.rules import MatrixGame

REQUIRED_KEYS = ("moves", "payoffs")
LENGTH_KEYS = ("first_to", "rounds")
KEYS = ("name", *REQUIRED_KEYS, "column_moves", *LENGTH_KEYS, "stop", "noise")


def table_game(
    table: Mapping[str, Any], options: Mapping[str, str], *, hosted: bool = False
) -> MatrixGame:
    """The game that a table describes. A length among the options replaces the table's own."""
    for key in table:
        if key not in KEYS:
            raise SpecError(not_one_of(key, "a key of a table", KEYS))
    for key in REQUIRED_KEYS:
        if key not in table:
            raise SpecError(f"the table has no {key}")
    if any(key in options for key in LENGTH_KEYS):
        table = {**table, **dict.fromkeys(LENGTH_KEYS)}
    game = MatrixGame(**{**table, **read_options(MatrixGame, options)})
    if hosted and game.rounds:
        read_options(MatrixGame, {"rounds": str(game.rounds)}, hosted=True)
    return game


def read_table(path: FilePath, options: Mapping[str, str]) -> MatrixGame:
    """The game in a `.toml` file. Without a `name`, it takes the file's."""
    try:
        return table_game({"name": Path(path).stem} | read_toml(path), options)
    except SpecError as error:
        raise BadFile(f"{path}: {error}") from None
