"""The file that an `Opponent` is saved in. `docs/python.md` describes it."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from outread.core.archives import ArchiveFormat
from outread.core.arrays import Array, Ints
from outread.core.files import FilePath
from outread.core.game import Json

FORMAT = ArchiveFormat("outread-opponent", 1)
MEMORY = "memory/"
MOST_ROUNDS = 1 << 31


class Save(NamedTuple):
    """Everything about an opponent. `move` is one that it has chosen and not yet played."""

    table: Json
    player: str
    seat: int
    seed: int
    revision: int
    rounds: int
    draws: int
    move: int | None
    latest: Ints
    habits: Ints
    memory: Mapping[str, Array]


_HEADER = {
    "table": dict,
    "player": str,
    "seat": int,
    "seed": int,
    "revision": int,
    "rounds": int,
    "draws": int,
    "move": int | None,
}


def write_save(path: FilePath, save: Save) -> None:
    memory = {MEMORY + name: values for name, values in save.memory.items()}
    arrays = {"latest": save.latest.astype(np.uint8), "habits": save.habits, **memory}
    FORMAT.write(path, {key: getattr(save, key) for key in _HEADER}, arrays)


def read_save(path: FilePath) -> Save:
    """Raises ValueError if the archive is whole but its contents make no sense."""
    header, arrays = FORMAT.read(path)
    for key, kind in _HEADER.items():
        if key not in header or not isinstance(header[key], kind):
            raise ValueError(f"its {key} is missing or wrong")
    latest = arrays.get("latest", np.zeros(0))
    if latest.dtype != np.uint8 or latest.shape[1:] != (2,):
        raise ValueError("its latest rounds are missing or wrong")
    if not (len(latest) <= header["rounds"] < MOST_ROUNDS and 0 <= header["draws"] < MOST_ROUNDS):
        raise ValueError("it counts its rounds wrongly")
    memory = {name[len(MEMORY) :]: arrays[name] for name in arrays if name.startswith(MEMORY)}
    habits = arrays.get("habits", np.zeros(0, np.int32))
    return Save(
        **{key: header[key] for key in _HEADER}, latest=latest, habits=habits, memory=memory
    )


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
