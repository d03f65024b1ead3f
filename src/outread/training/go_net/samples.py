"""Positions to learn from, by size of board, and the files that hold them."""

import math
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from outread.core.archives import ArchiveFormat
from outread.core.arrays import Array, Floats, Ints
from outread.core.errors import BadFile
from outread.core.files import MEGABYTE
from outread.games.go.net.features import unpack_all
from outread.games.go.net.network import Inputs

GAMES_FILE = ArchiveFormat("outread-go-games", 2, limit=4096 * MEGABYTE)
NO_REPLY = -1


class Samples(NamedTuple):
    """Positions on one size of board by row, each from its mover's side.

    `policy` ends with the pass. `reply` is the rival's next move, as a column of `policy`. A row is
    drawn for learning in proportion to its `weight`.
    """

    marks: Ints
    komi: Floats
    policy: Floats
    chance: Floats
    lead: Floats
    ownership: Floats
    reply: Ints
    weight: Floats

    @property
    def size(self) -> int:
        return math.isqrt(self.marks.shape[1])

    def inputs(self, rows: Ints, symmetries: Ints) -> Inputs:
        """What the network reads of some rows, each turned by its row of `symmetries`."""
        return Inputs(unpack_all(self.marks[rows], self.komi[rows], symmetries), self.komi[rows])


def joined(parts: Iterable[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def by_size(parts: Iterable[Samples]) -> list[Samples]:
    """The parts joined into one for each size of board that has any positions."""
    groups = defaultdict(list)
    for part in parts:
        if len(part.komi):
            groups[part.size].append(part)
    return [joined(groups[size]) for size in sorted(groups)]


def write_games(path: Path, boards: list[Samples]) -> None:
    arrays = {
        f"{each.size}/{key}": array for each in boards for key, array in each._asdict().items()
    }
    GAMES_FILE.write(path, {"sizes": [each.size for each in boards]}, arrays)


def read_games(path: Path) -> list[Samples]:
    header, arrays = GAMES_FILE.read(path)
    try:
        if header["version"] == 1:
            return [_from_version_1(arrays)]
        return [
            Samples(*(arrays[f"{size}/{key}"] for key in Samples._fields))
            for size in header["sizes"]
        ]
    except (KeyError, TypeError) as error:
        raise BadFile(f"{path}: the file is damaged; delete it to go on without it") from error


def _from_version_1(arrays: dict[str, Array]) -> Samples:
    """Version 1 has one size of board, only the first 16 marks, and no replies or weights."""
    count = len(arrays["komi"])
    older = Samples(
        **arrays, reply=np.full(count, NO_REPLY, np.int16), weight=np.ones(count, np.float32)
    )
    return older._replace(
        marks=older.marks.astype(np.uint32), ownership=older.ownership.astype(np.float16)
    )
