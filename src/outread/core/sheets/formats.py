"""Tells a file's format from its content, and unpacks it within the limit of size."""

import gzip
import io
import lzma
import math
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath

from outread.core.errors import BadFile, quoted
from outread.core.files import MEGABYTE, FilePath, file_errors, read_bytes
from outread.core.sheets.sheet import NoSheet, Row, Sheet
from outread.core.sheets.text import text_sheet
from outread.core.sheets.workbook import workbook_sheets

LARGEST_FILE = 1024 * MEGABYTE
"""The limit for a file, and for all that it unpacks to."""
WORKBOOK_MARKUP = 4
"""A workbook may unpack to this many times the limit. It is mostly markup, and is read in parts."""
DEEPEST_PACKING = 3

_ZIP, _GZIP = b"PK\x03\x04", b"\x1f\x8b"
_FROM_R = "an R data file; in R, save the table with write.csv(table, 'log.csv')"
_OTHER_FORMATS = {
    rb"RD[ABX][23]\n|[ABX]\n\0\0\0[\x02\x03]|A\n[23]\n\d+\n": _FROM_R,
    rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01\0": "a Stata file; in Stata, use export delimited",
    rb"\$FL[23]": "an SPSS file; in SPSS, use File, Export, CSV Data",
    rb"\0{12}\xc2\xea\x81\x60": "a SAS file; export it as CSV",
    rb"MATLAB \d\.\d MAT": "a MATLAB file; in MATLAB, save the table with writetable",
    rb"PAR1\x15|ARROW1\0": "a Parquet or Arrow file; save it as CSV, or pass its DataFrame",
    rb"\x80[\x02-\x05]": "a Python pickle, such as PsychoPy's .psydat; use the CSV of the same run",
    rb"\xd0\xcf\x11\xe0": "an old or locked workbook; save it as .xlsx or CSV",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!\x1a|.{257}ustar[\0 ]": "an archive that is not .zip or "
    ".gz; unpack it first",
}
_R_SUFFIXES = (".rdata", ".rda", ".rds")
"""R may compress its files in ways that are not unpacked here, so their names must tell."""
_ROW_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", ".json", ".jsonl", ".ndjson", "")
_PACKED_SUFFIXES = (".xlsx", ".gz", ".zip")
_NAMED_SUFFIXES = (*_R_SUFFIXES, ".dta", ".sav", ".xls")


def read_sheets(
    path: FilePath,
    encoding: str | None,
    is_heading: Callable[[str], bool],
    limit: int = LARGEST_FILE,
) -> Iterator[Sheet]:
    """The sheets of a file, or of every file in an archive. Headings reveal the separator."""
    with file_errors(path):
        if Path(path).stat().st_size > limit:
            raise BadFile(f"{path}: the file is over the limit of {limit / MEGABYTE:g} MB")
    reader = _Reader(str(path), encoding, is_heading, limit)
    yield from reader.sheets(str(path), Path(path).name, read_bytes(path, limit=limit), 0)


class _Reader:
    def __init__(
        self, path: str, encoding: str | None, is_heading: Callable[[str], bool], limit: int
    ) -> None:
        self.path, self.encoding, self.is_heading = path, encoding, is_heading
        self.limit, self.room = limit, limit

    def sheets(self, where: str, name: str, data: bytes, depth: int) -> Iterator[Sheet]:
        if depth > DEEPEST_PACKING:
            raise BadFile(f"{where}: archives inside archives; unpack it first")
        if name.lower().endswith(_R_SUFFIXES) and not data[:64].isascii():
            raise NoSheet(f"{where}: {_FROM_R}")
        for start, kind in _OTHER_FORMATS.items():
            if re.match(start, data, re.DOTALL):
                raise NoSheet(f"{where}: {kind}")
        if data.startswith(_GZIP):
            yield from self.sheets(where, name, self._gunzip(where, data), depth + 1)
        elif data.startswith(_ZIP):
            yield from self._archive(where, data, depth + 1)
        else:
            yield text_sheet(where, data, self.encoding, self.is_heading)

    def _reserve(self, size: int, allowance: int = 1) -> None:
        self.room -= math.ceil(size / allowance)
        if self.room < 0:
            limit = allowance * self.limit / MEGABYTE
            raise BadFile(f"{self.path}: it unpacks to over the limit of {limit:g} MB")

    def _gunzip(self, where: str, data: bytes) -> bytes:
        with _damage(where, ".gz file"), gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            # The size that the file states may be false. Seeking measures it, and keeps nothing.
            self._reserve(file.seek(self.room + 1))
            file.seek(0)
            return file.read()

    def _archive(self, where: str, data: bytes, depth: int) -> Iterator[Sheet]:
        with _damage(where, ".xlsx workbook or .zip file"):
            archive = zipfile.ZipFile(io.BytesIO(data))
        size = sum(part.file_size for part in archive.infolist())
        if "[Content_Types].xml" in archive.namelist():
            self._reserve(size, WORKBOOK_MARKUP)
            yield from workbook_sheets(where, data)
            return
        self._reserve(size)
        if "content.xml" in archive.namelist():
            raise NoSheet(f"{where}: an OpenDocument file; save it as .xlsx or CSV")
        parts = sorted(filter(_is_content, archive.infolist()), key=lambda part: part.filename)
        for part in parts:
            name = PurePosixPath(part.filename)
            inside = f"{where}, file {quoted(part.filename)}"
            for sheet in self._member(inside, archive, part, depth):
                tabs = [str(name.with_suffix("")) if len(parts) > 1 else None, sheet.tab]
                yield sheet._replace(tab="/".join(filter(None, tabs)) or None)

    def _member(
        self, where: str, archive: zipfile.ZipFile, part: zipfile.ZipInfo, depth: int
    ) -> Iterator[Sheet]:
        name = PurePosixPath(part.filename.lower())
        try:
            suffixes = _ROW_SUFFIXES + _PACKED_SUFFIXES + _NAMED_SUFFIXES
            if name.suffix not in suffixes or name.stem.startswith(("readme", "licen")):
                yield Sheet(where, iter(()))
                return
            with _damage(where, "file, or one that needs a password"), archive.open(part) as file:
                data = file.read(part.file_size + 1)
            yield from self.sheets(where, name.name, data, depth)
        except NoSheet as error:
            yield Sheet(where, _refusing(error))


def _is_content(part: zipfile.ZipInfo) -> bool:
    """Not a folder, and not one of the hidden files that macOS and Office leave."""
    names = PurePosixPath(part.filename).parts
    hidden = any(name.startswith((".", "__MACOSX", "~$")) for name in names)
    return bool(names) and not hidden and not part.is_dir()


def _refusing(error: NoSheet) -> Iterator[Row]:
    """Rows that cannot be read, so that the other files of their archive still can."""
    yield from ()
    raise error


@contextmanager
def _damage(where: str, kind: str) -> Iterator[None]:
    try:
        yield
    except (
        zipfile.BadZipFile,
        zlib.error,
        lzma.LZMAError,
        EOFError,
        OSError,
        OverflowError,
        RuntimeError,
        ValueError,
    ):
        raise BadFile(f"{where}: not a whole {kind}; save or download it again") from None
