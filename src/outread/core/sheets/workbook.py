"""Excel's workbooks."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager

from outread.core.errors import BadFile, quoted
from outread.core.sheets.sheet import Row, Sheet, as_typed

EXCEL_ROWS = 1 << 20


def workbook_sheets(where: str, data: bytes) -> Iterator[Sheet]:
    import openpyxl

    with _workbook_errors(where), warnings.catch_warnings(action="ignore"):
        book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    with closing(book):
        for tab in book.worksheets:
            length = tab.max_row
            # Some programs state a size that is too small, and the rest would be dropped.
            tab.reset_dimensions()
            rows = _tab_rows(where, tab.iter_rows(values_only=True))
            if len(book.worksheets) > 1:
                yield Sheet(f"{where}, sheet {quoted(tab.title)}", rows, length, tab.title)
            else:
                yield Sheet(where, rows, length)


def _tab_rows(where: str, rows: Iterator[Sequence[object]]) -> Iterator[Row]:
    with _workbook_errors(where):
        filled = 0
        for line, values in enumerate(rows, 1):
            if values:
                filled = line
            elif line - filled > EXCEL_ROWS:
                # openpyxl makes up every empty row before one whose number is damaged.
                raise ValueError("a row's number is too high")
            yield line, list(map(as_typed, values))


@contextmanager
def _workbook_errors(where: str) -> Iterator[None]:
    try:
        yield
    except MemoryError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise BadFile(f"{where}: not a whole .xlsx workbook; save it as .xlsx or CSV") from error
