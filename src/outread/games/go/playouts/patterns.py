"""The 3×3 shapes that are worth a move: hane, cuts and edge moves (Gelly et al., 2006).

The move is in the middle. `x` is anything but `X`, `o` anything but `O`, `?` anything, and `#` the
edge. A shape matches in all eight orientations and with the colours swapped.
"""

import numpy as np

from outread.core.arrays import Bools
from outread.core.kernels import leaf_kernel
from outread.games.go.board import BLACK, EDGE, EMPTY, STRIDE, WHITE, Board

AROUND = (-STRIDE - 1, -STRIDE, -STRIDE + 1, -1, 1, STRIDE - 1, STRIDE, STRIDE + 1)

_SHAPES = """
    XOX  XO.  XO?  .O.    XO?  XO?  ?X?  OX?    X.?  OX?  ?X?  ?XO  ?OX
    ...  ...  X..  X..    O.o  O.X  O.O  o.O    O.?  X.O  x.O  x.x  X.O
    ???  ?.?  x.?  ...    ?o?  ???  ooo  ???    ###  ###  ###  ###  ###
"""


def _table() -> Bools:
    table = np.zeros((4,) * len(AROUND), np.bool_)
    for ours, theirs in ((BLACK, WHITE), (WHITE, BLACK)):
        meanings = {
            ".": [EMPTY],
            "#": [EDGE],
            "X": [ours],
            "O": [theirs],
            "x": [EMPTY, theirs, EDGE],
            "o": [EMPTY, ours, EDGE],
            "?": [EMPTY, ours, theirs, EDGE],
        }
        for rows in zip(*map(str.split, _SHAPES.strip().splitlines()), strict=True):
            shape = np.array([list(row) for row in rows])
            for turned in (
                np.rot90(side, turns) for side in (shape, shape.T) for turns in range(4)
            ):
                marks = np.delete(turned.ravel(), 4)
                table[np.ix_(*(meanings[mark] for mark in marks))] = True
    return table.ravel()


_GOOD = _table()


@leaf_kernel
def is_good_shape(board: Board, point: int) -> bool:
    code = 0
    for offset in AROUND:
        code = code * 4 + board.colour[point + offset]
    return bool(_GOOD[code])
