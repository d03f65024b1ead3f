"""Copies of a ladder's bots, so that a version can meet newcomers after its files have changed."""

import hashlib
import json
import shutil
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from outread.arena.bot_files import LARGEST_BUNDLE, FileBundle, Fingerprint
from outread.core.errors import BadFile
from outread.core.files import file_errors, replacing

ARCHIVE = "bots.zip"
FOLDER = "versions"
SPEC = "spec"
"""Each bot has a folder in the archive, with its files, and under this name the spec for them."""


def keep(folder: Path, bots: Iterable[tuple[str, Fingerprint]]) -> None:
    """Copy the files of the bots that have no copy yet, unless they are over a bundle's limit."""
    path = folder / ARCHIVE
    known = set()
    if path.exists():
        with _reading(path) as archive:
            known = {name.partition("/")[0] for name in archive.namelist()}
    new = {key: spec for spec, files in bots if files and (key := _key(spec, files)) not in known}
    if not new:
        return
    with replacing(path) as file, zipfile.ZipFile(file, "w") as grown:
        if known:
            with _reading(path) as archive:
                for entry in archive.infolist():
                    grown.writestr(entry, archive.read(entry))
        for key, spec in new.items():
            with suppress(BadFile):
                bundle = FileBundle.of([spec])
                files = {SPEC: (bundle.specs[spec].encode(), 0o644), **bundle.files}
                for name, (data, mode) in sorted(files.items()):
                    entry = zipfile.ZipInfo(f"{key}/{name}")
                    entry.external_attr = mode << 16
                    grown.writestr(entry, data, zipfile.ZIP_DEFLATED, 1)


def restore(folder: Path, spec: str, files: Fingerprint) -> str | None:
    """Unpack a bot's copy, if there is one, and return the spec that plays it."""
    path, key = folder / ARCHIVE, _key(spec, files)
    if not path.exists():
        return None
    with _reading(path) as archive:
        entries = [
            each
            for each in archive.infolist()
            if each.filename.startswith(f"{key}/") and not each.is_dir()
        ]
        if sum(each.file_size for each in entries) > 2 * LARGEST_BUNDLE:
            raise zipfile.BadZipFile
        copies = {
            each.filename.partition("/")[2]: (archive.read(each), each.external_attr >> 16 & 0o777)
            for each in entries
        }
        if any(Path(name).anchor or ".." in Path(name).parts for name in copies):
            raise zipfile.BadZipFile
        if SPEC not in copies:
            return None
        sent = copies.pop(SPEC)[0].decode()
    root = folder / FOLDER / key
    writable = {name: (data, mode | 0o600) for name, (data, mode) in copies.items()}
    with file_errors(root):
        if root.parent.is_symlink() or root.is_symlink():
            raise BadFile(f"{root.parent}: it leads out of the results folder; delete it")
        if root.exists():
            shutil.rmtree(root)  # What is there may be stale, or a link to somewhere else.
        return FileBundle(writable, {spec: sent}).unpack(root)[spec]


@contextmanager
def _reading(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with file_errors(path), zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, UnicodeDecodeError):
        raise BadFile(
            f"{path}: the file is damaged; without it, only bots that have changed cannot play on"
        ) from None


def _key(spec: str, files: Fingerprint) -> str:
    return hashlib.sha256(json.dumps([spec, files]).encode()).hexdigest()[:12]
