"""Kernels' state as one block of memory, declared as a class.

Numba spends a fifth of a microsecond on each array that Python hands to a kernel, and a forecaster
has dozens. A NumPy record holds them all behind one pointer, with shapes that the compiler knows.
"""

from collections.abc import Iterator
from typing import Any, ClassVar, NamedTuple, Self, cast

import numpy as np

from outread.core.arrays import Array


class Field(NamedTuple):
    dtype: np.dtype[Any]
    shape: tuple[int, ...]
    learnt: bool = False
    below: int | None = None
    record: "type[Record] | None" = None


def fixed(dtype: type, *shape: int) -> Any:
    """A field that is set once, or is working space. It is not saved."""
    return Field(np.dtype(dtype), shape)


def learnt(dtype: type, *shape: int, below: int | None = None) -> Any:
    """A field that changes with play. One that kernels use as an index must stay `below`."""
    return Field(np.dtype(dtype), shape, learnt=True, below=below)


def part(record: "type[Record]") -> Any:
    """A field that is another record."""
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
    def block(cls) -> Array:
        return np.zeros(1, cls.dtype)

    @classmethod
    def view(cls, block: Array) -> Self:
        """The record, for Python to read and write as a kernel does. This is slow."""
        return cast("Self", block.view(np.recarray)[0])

    @classmethod
    def memory(cls, block: Array) -> dict[str, Array]:
        """Views of the learnt fields, by dotted name."""
        return {name: values for name, values, _ in cls._learnt(block, "")}

    @classmethod
    def is_sound(cls, block: Array) -> bool:
        """Whether every index is in range. Kernels do not check, so check what a file gave."""
        return all(
            below is None or 0 <= values.min() <= values.max() < below
            for _, values, below in cls._learnt(block, "")
        )

    @classmethod
    def _learnt(cls, block: Array, prefix: str) -> Iterator[tuple[str, Array, int | None]]:
        for name, field in cls.fields.items():
            if field.record:
                yield from field.record._learnt(block[name], f"{prefix}{name}.")
            elif field.learnt:
                yield prefix + name, block[name], field.below
