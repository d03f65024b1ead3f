"""The decorators that compile hot loops. Importing this module loads Numba.

A compiled kernel holds the constants and kernels that it uses, from whichever file. Numba keys its
cache on the kernel's own file alone, so these decorators key it on that file's imports too.
"""

import ast
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

wide = cast("Callable[[Any], int]", np.int64)
"""Widens a constant or a narrow integer, which would make Numba compile its callee once more."""
short = cast("Callable[[Any], int]", np.int16)
single = cast("Callable[[Any], float]", np.float32)
"""These two keep a loop's arithmetic narrow, so that more of it fits a vector register."""


def kernel(function: Function) -> Function:
    """Compile on first use, cache on disk, and run without the interpreter's lock."""
    return _compile(function, _nrt=True)  # Or it would inherit the setting of its first caller.


def leaf_kernel(function: Function) -> Function:
    """A kernel that allocates no array and returns none, compiled without reference counts.

    Counting references to each array in a `NamedTuple` can cost more than a small kernel's work.
    """
    return _compile(function, _nrt=False)


def vector_kernel(function: Function) -> Function:
    """A leaf kernel whose sums may be taken in any order, so that they run in vector registers."""
    return _compile(function, _nrt=False, fastmath=True)


def _compile(function: Function, **options: bool) -> Function:
    compiled = cast("Any", numba).njit(nogil=True, error_model="numpy", **options)(function)
    with suppress(RuntimeError):  # Numba found no folder that it may write in.
        compiled._cache = _Cache(function)
    return cast("Function", compiled)


class _Cache(FunctionCache):  # type: ignore[misc]  # Numba has no types.
    """Numba's cache, which has no public hooks. One that fails only costs a compilation."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        index = self._cache_file
        index._source_stamp = (index._source_stamp, _digest(function.__module__))

    def load_overload(self, signature: object, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:  # A damaged or outdated pickle can raise anything.
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        with suppress(Exception):  # A full disk, or a damaged index that could not be replaced.
            super().save_overload(signature, compiled)


@cache
def _digest(module: str) -> str:
    """A hash of a module's source, and of the sources that it imports from its own package."""
    path = Path(getattr(sys.modules.get(module), "__file__", None) or "")
    if path.suffix != ".py" or not path.is_file():
        return ""  # A name imported from a module, or a frozen program's module.
    source, package = path.read_bytes(), module.partition(".")[0] + "."
    imported = [name for name in _imports(source) if name.startswith(package)]
    return sha256(source + "".join(map(_digest, imported)).encode()).hexdigest()


def _imports(source: bytes) -> list[str]:
    """The full name of everything that is imported at the top of a module."""
    names = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and statement.module:
            names += [statement.module, *(f"{statement.module}.{a.name}" for a in statement.names)]
    return names
