"""A file of rows and columns as rows of text, however it was saved. It knows nothing of games."""

from outread.core.sheets.formats import read_sheets
from outread.core.sheets.records import sheet_of
from outread.core.sheets.sheet import OPENING_ROWS, NoSheet, Row, Sheet

__all__ = ["OPENING_ROWS", "NoSheet", "Row", "Sheet", "read_sheets", "sheet_of"]
