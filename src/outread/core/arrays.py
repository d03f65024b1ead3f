"""Names for the array types in signatures, and a board as an array."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Bools: TypeAlias = NDArray[np.bool_]


def board_planes(rows: Sequence[str], seat: int) -> Array:
    """Rows of `.XO` as planes: the seat's marks, its rival's, and ones for seat 1."""
    cells = np.array([list(row) for row in rows])
    return np.dstack([cells == "XO"[seat], cells == "XO"[1 - seat], np.full(cells.shape, seat)])
