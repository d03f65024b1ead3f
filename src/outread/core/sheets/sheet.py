"""What every format is read into."""

from collections.abc import Iterator
from typing import NamedTuple, TypeAlias

from outread.core.errors import BadFile

OPENING_ROWS = 200
"""The header is looked for among this many rows."""

Row: TypeAlias = tuple[int, list[str]]
"""A line's number, from 1, and its cells."""


class Sheet(NamedTuple):
    where: str
    """The file and the part of it, as messages name them."""
    rows: Iterator[Row]
    length: int | None = None
    """About how many rows it has."""
    tab: str | None = None
    """Its name, in a workbook or an archive that has several."""
    guess: str | None = None
    """Its encoding, if that had to be guessed."""
    keyed: bool = False
    """Its values came with their names, which are row 0. The others count rows, and not lines."""


class NoSheet(BadFile):
    """Something other than the rows that were looked for. Beside others, it can be passed over."""


def as_typed(value: object) -> str:
    """A value as a person would have typed it into a cell."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)
