"""CSV in which people's text stays text: a spreadsheet runs no cell as a formula."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeAlias

from outread.core.files import FilePath, replacing

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
TEXT_MARK = "'"

AddRow: TypeAlias = Callable[[Iterable[object]], object]


def as_text(cell: object) -> object:
    """Mark a string that a spreadsheet would run. Numbers pass as they are."""
    risky = isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS)
    return f"{TEXT_MARK}{cell}" if risky else cell


@contextmanager
def writing_csv(path: FilePath, headings: Sequence[str]) -> Iterator[AddRow]:
    """A function that adds a row. None is an empty cell, and a mark tells Excel it is UTF-8."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        writer = csv.writer(text)
        writer.writerow(map(as_text, headings))
        yield lambda row: writer.writerow(map(as_text, row))
        text.detach()


def write_csv(path: FilePath, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    with writing_csv(path, headings) as add:
        for row in rows:
            add(row)
