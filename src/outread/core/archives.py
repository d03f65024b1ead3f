"""The container of everything that is saved with arrays in it: opponents, weights, networks.

An archive is a NumPy `.npz` file without pickles. Its member `header` is JSON in UTF-8, holding
`format`, `version`, the names of the `arrays`, and whatever else that format keeps.
"""

import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from outread.core.arrays import Array
from outread.core.errors import BadFile, quoted
from outread.core.files import MEGABYTE, FilePath, read_bytes, replacing
from outread.core.game import Json

_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    MemoryError,
    OSError,
    RuntimeError,
    TypeError,
    ValueError,
)


class Archive(NamedTuple):
    header: Json
    arrays: dict[str, Array]


@dataclass(frozen=True)
class ArchiveFormat:
    """One kind of archive: its name, the newest version, and the most bytes that it unpacks to."""

    name: str
    version: int
    limit: int = 64 * MEGABYTE

    def write(self, path: FilePath, header: Json, arrays: Mapping[str, Array]) -> None:
        text = json.dumps(
            {"format": self.name, "version": self.version, "arrays": [*arrays]} | header
        )
        members: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
        with replacing(path) as file:
            np.savez_compressed(file, allow_pickle=False, **members)

    def read(self, path: FilePath) -> Archive:
        """Read this version or an older one. The zip's checksums catch damage."""
        try:
            arrays = self._unpack(path)
            header = json.loads(arrays.pop("header").tobytes())
            name, version = header["format"], int(header["version"])
            arrays = {key: arrays[key] for key in header["arrays"]}
        except _DAMAGE as error:
            raise BadFile(f"{path}: the file is damaged, or is not an {self.name} file") from error
        if name != self.name:
            raise BadFile(f"{path}: expected an {self.name} file, found {quoted(name)}")
        if version > self.version:
            raise BadFile(
                f"{path}: saved by a newer release (format version {version}, and this one reads "
                f"up to {self.version}); upgrade Outread"
            )
        return Archive(header, arrays)

    def _unpack(self, path: FilePath) -> dict[str, Array]:
        with zipfile.ZipFile(io.BytesIO(read_bytes(path, limit=self.limit))) as members:
            if sum(member.file_size for member in members.infolist()) > self.limit:
                raise BadFile(f"{path}: unpacks to over the limit of {self.limit / MEGABYTE:g} MB")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(members.read(name)))
                for name in members.namelist()
            }
