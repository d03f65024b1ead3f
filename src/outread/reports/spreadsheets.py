"""CSV in which people's text stays text: a spreadsheet runs no cell as a formula."""

import csv
import io
from collections.abc import Iterable, Sequence

from outread.core.files import FilePath, replacing

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
TEXT_MARK = "'"


def as_text(cell: object) -> object:
    """Mark a string that a spreadsheet would run. Numbers pass as they are."""
    risky = isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS)
    return f"{TEXT_MARK}{cell}" if risky else cell


def write_csv(path: FilePath, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Write rows as they come. None is an empty cell, and a mark tells Excel it is UTF-8."""
    with replacing(path) as file:
        text = io.TextIOWrapper(file, "utf-8-sig", newline="")
        writer = csv.writer(text)
        writer.writerow(map(as_text, headings))
        writer.writerows(map(as_text, row) for row in rows)
        text.detach()
