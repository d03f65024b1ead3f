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
    OverflowError,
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
        data = self.pack(header, arrays)
        with replacing(path) as file:
            file.write(data)

    def read(self, path: FilePath) -> Archive:
        """Read this version or an older one. The zip's checksums catch damage."""
        return self.unpack(read_bytes(path, limit=self.limit), str(path))

    def pack(self, header: Json, arrays: Mapping[str, Array]) -> bytes:
        """The bytes of the file. They are the same whenever the contents are."""
        text = json.dumps(
            {"format": self.name, "version": self.version, "arrays": [*arrays]} | header
        )
        members: dict[str, Any] = {"header": np.frombuffer(text.encode(), np.uint8), **arrays}
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **members)
        return file.getvalue()

    def unpack(self, data: bytes, source: str) -> Archive:
        """Read the bytes of a file. Errors begin with `source`."""
        try:
            arrays = self._members(data, source)
            header = json.loads(arrays.pop("header").tobytes())
            name, version = header["format"], int(header["version"])
            arrays = {key: arrays[key] for key in header["arrays"]}
        except _DAMAGE as error:
            message = f"the file is damaged, or is not an {self.name} file"
            raise BadFile(f"{source}: {message}") from error
        if name != self.name:
            raise BadFile(f"{source}: expected an {self.name} file, found {quoted(name)}")
        if version > self.version:
            raise BadFile(
                f"{source}: saved by a newer release (format version {version}, and this one reads "
                f"up to {self.version}); upgrade Outread"
            )
        return Archive(header, arrays)

    def _members(self, data: bytes, source: str) -> dict[str, Array]:
        with zipfile.ZipFile(io.BytesIO(data)) as members:
            if sum(member.file_size for member in members.infolist()) > self.limit:
                limit = self.limit / MEGABYTE
                raise BadFile(f"{source}: unpacks to over the limit of {limit:g} MB")
            return {
                name.removesuffix(".npy"): np.lib.format.read_array(io.BytesIO(members.read(name)))
                for name in members.namelist()
            }


def fill(arrays: Mapping[str, Array], saved: Mapping[str, Array]) -> bool:
    """Copy saved arrays into place, if they have the same names, shapes and types."""
    if _layout(arrays) != _layout(saved):
        return False
    for name, values in saved.items():
        if not np.isfinite(values).all():
            raise ValueError(f"its {name} is not finite")
        arrays[name][...] = values
    return True


def _layout(arrays: Mapping[str, Array]) -> dict[str, object]:
    return {name: (values.shape, values.dtype) for name, values in arrays.items()}
