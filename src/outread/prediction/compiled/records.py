"""Kernels' state as one block of memory, declared as a class.

Numba spends a fifth of a microsecond on each array that Python hands to a kernel, and a forecaster
has dozens. A NumPy record holds them all behind one pointer, with shapes that the compiler knows.
"""

from typing import Any, ClassVar, NamedTuple

import numpy as np

from outread.core.arrays import Array

MOST_MOVES = 32


class Field(NamedTuple):
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    is_copied: bool = True
    record: "type[Record] | None" = None


def field(dtype: type, *shape: int) -> Any:
    """A field that starts as a copy of the plain version's attribute of the same name."""
    return Field(np.dtype(dtype), shape)


def scratch(dtype: type, *shape: int) -> Any:
    """Working space, which the plain version does not have."""
    return Field(np.dtype(dtype), shape, is_copied=False)


def part(record: "type[Record]") -> Any:
    return Field(record.dtype, (), record=record)


class Record:
    """The layout of a NumPy record. Python hands a kernel a block: an array of one record."""

    dtype: ClassVar[np.dtype[Any]]
    fields: ClassVar[dict[str, Field]]

    def __init_subclass__(cls) -> None:
        cls.fields = {name: each for name, each in vars(cls).items() if isinstance(each, Field)}
        layout = [(name, each.dtype, each.shape) for name, each in cls.fields.items()]
        cls.dtype = np.dtype(layout, align=True)

    @classmethod
    def take_over(cls, block: Array, plain: object) -> None:
        """Copy a plain object into a block, and leave its arrays as views of that block."""
        for name, field in cls.fields.items():
            if field.record:
                field.record.take_over(block[name], getattr(plain, name))
            elif field.is_copied:
                value = getattr(plain, name)
                view = _copy(block[name][0, ...], value)
                if isinstance(value, np.ndarray):
                    setattr(plain, name, view)


def _copy(target: Array, value: Any) -> Array:
    """Fill the first corner of `target`, and return that corner."""
    if isinstance(value, tuple | list):
        for index, item in enumerate(value):
            _copy(target[index, ...], item)
        return target
    place: Any = (*map(slice, np.shape(value)), ...)
    corner: Array = target[place]
    corner[...] = value
    return corner
