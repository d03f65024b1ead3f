"""A CSV, TSV or xlsx file as rows of text, however it was saved. It knows nothing about games."""

import codecs
import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from typing import NamedTuple, TypeAlias

from outread.core.errors import BadFile, quoted
from outread.core.files import MEGABYTE, FilePath, encoding_of, read_bytes
from outread.core.legacy_text import guess_encoding

LARGEST_FILE = 1024 * MEGABYTE
LARGEST_UNPACKED = 4 * LARGEST_FILE
SEPARATORS = ",;\t|"
OPENING_ROWS = 200
"""The header is looked for among this many rows."""
OPENING_CHARACTERS = 1 << 17

_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FOREIGN_WORD = re.compile(rb"[A-Za-z]?[\x80-\xff][@-\xff]*")

Row: TypeAlias = tuple[int, list[str]]
"""A line's number, from 1, and its cells."""


class Sheet(NamedTuple):
    tab: str | None
    """Its name, in a workbook that has several."""
    rows: Iterator[Row]
    length: int | None
    """About how many rows it has."""
    guess: str | None = None
    """Its encoding, if that had to be guessed."""


def read_sheets(
    path: FilePath,
    encoding: str | None,
    is_heading: Callable[[str], bool],
    limit: int = LARGEST_FILE,
) -> Iterator[Sheet]:
    """The sheets of a file, whose content decides its format. Headings reveal the separator."""
    data = read_bytes(path, limit=limit)
    if data.startswith(_OLD_OFFICE):
        raise BadFile(f"{path}: an old or locked workbook; save it as .xlsx or CSV")
    if data.startswith(_ZIP):
        yield from _workbook(path, data)
    else:
        yield _text(path, data, encoding, is_heading)


def _text(
    path: FilePath, data: bytes, named: str | None, is_heading: Callable[[str], bool]
) -> Sheet:
    guess, encoding = None, named or encoding_of(data)
    if not named and encoding == "cp1252":
        words = sorted(set(_FOREIGN_WORD.findall(data)))
        encoding = guess = guess_encoding(b" ".join(words[:OPENING_ROWS]))
    _check_text(path, data, encoding)
    text = io.TextIOWrapper(io.BytesIO(data), encoding, newline="")
    opening = text.read(OPENING_CHARACTERS)
    if "\0" in opening.rstrip("\0"):
        raise BadFile(f"{path}: not a CSV, TSV or xlsx file")
    text.seek(0)
    separator = max(SEPARATORS, key=lambda each: _fit(opening, each, is_heading))
    length = max(data.count(b"\n"), data.count(b"\r"))
    return Sheet(None, _text_rows(path, text, separator), length, guess)


def _check_text(path: FilePath, data: bytes, encoding: str) -> None:
    try:
        data.decode(encoding)
    except LookupError:
        raise BadFile(f"{quoted(encoding)} is not an encoding; try utf-8 or cp1250") from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise BadFile(
            f"{path}, line {line}: not {codecs.lookup(encoding).name} text; "
            "save the file as UTF-8, or name its --encoding"
        ) from None


def _fit(opening: str, separator: str, is_heading: Callable[[str], bool]) -> tuple[int, int]:
    """The most headings that a separator finds in one row, and then the most cells in all."""
    rows: list[list[str]] = []
    with suppress(csv.Error):
        lines = io.StringIO(opening, newline="")
        rows.extend(
            islice(csv.reader(lines, delimiter=separator, skipinitialspace=True), OPENING_ROWS)
        )
    headings = max((sum(map(is_heading, row)) for row in rows), default=0)
    return headings if headings > 1 else 0, sum(map(len, rows))


def _text_rows(path: FilePath, text: io.TextIOWrapper, separator: str) -> Iterator[Row]:
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if reader.line_num > line and _swallowed_rows(cells, separator):
                raise BadFile(f"{path}, line {line}: a quotation mark is never closed")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise BadFile(
            f"{path}, line {line}: a cell is too long, or a quotation mark is never closed"
        ) from None


def _swallowed_rows(cells: Sequence[str], separator: str) -> bool:
    """A cell may run over several lines, but these then do not look like rows of their own."""
    width = max(len(cells) - 1, 2)
    return any(line.count(separator) >= width for cell in cells for line in cell.splitlines()[1:])


def _workbook(path: FilePath, data: bytes) -> Iterator[Sheet]:
    import openpyxl

    with _workbook_errors(path), warnings.catch_warnings(action="ignore"):
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist())
        if unpacked > LARGEST_UNPACKED:
            raise BadFile(f"{path}: it unpacks to over {LARGEST_UNPACKED // MEGABYTE} MB")
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    with closing(book):
        for tab in book.worksheets:
            length = tab.max_row
            # Some programs state a size that is too small, and the rest would be dropped.
            tab.reset_dimensions()
            rows = _tab_rows(path, tab.iter_rows(values_only=True))
            yield Sheet(tab.title if len(book.worksheets) > 1 else None, rows, length)


def _tab_rows(path: FilePath, rows: Iterator[Sequence[object]]) -> Iterator[Row]:
    with _workbook_errors(path):
        for line, values in enumerate(rows, 1):
            yield line, list(map(_as_typed, values))


def _as_typed(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


@contextmanager
def _workbook_errors(path: FilePath) -> Iterator[None]:
    try:
        yield
    except (BadFile, MemoryError):
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise BadFile(f"{path}: not a whole .xlsx workbook; save it as .xlsx or CSV") from error
