"""Gurjar's (2008) 83-166-1 network: the worth of a position to the side that has just moved.

The inputs are the 81 points (1 own, -1 rival's), the area score and the move number. On a board
of another size it sees the 9×9 window around the last move.
"""

from typing import NamedTuple

import numpy as np

from outread.core.archives import ArchiveFormat
from outread.core.arrays import Array, Floats, Ints
from outread.core.errors import BadFile
from outread.core.files import MEGABYTE, FilePath
from outread.core.kernels import kernel, leaf_kernel, vector_kernel
from outread.core.seeds import generator
from outread.games.go.board import BOARD, PASS, STRIDE, Board, area_lead, play, point_at, sign_of

SIZE = 9
SCORE, LENGTH = SIZE**2, SIZE**2 + 1
INPUTS = SIZE**2 + 2
HIDDEN = 2 * INPUTS
SCORE_UNIT, LENGTH_UNIT = 10, 100
FIRST_WEIGHTS = 0.1

FORMAT = ArchiveFormat("outread-td", version=1, limit=MEGABYTE)


class Network(NamedTuple):
    """The last row of `hidden` and the last weight of `output` are biases."""

    hidden: Floats
    output: Floats


_SHAPES = {"hidden": (INPUTS + 1, HIDDEN), "output": (HIDDEN + 1,)}


def new_network(seed: int) -> Network:
    draw = generator(seed, "td weights").uniform
    weights = (draw(-FIRST_WEIGHTS, FIRST_WEIGHTS, shape) for shape in _SHAPES.values())
    return Network(*(layer.astype(np.float32) for layer in weights))


def save_network(path: FilePath, network: Network, games: int) -> None:
    FORMAT.write(path, {"games": games}, network._asdict())


def load_network(path: FilePath) -> tuple[Network, int]:
    """A network, and the number of games that it has learnt from."""
    header, arrays = FORMAT.read(path)
    for name, shape in _SHAPES.items():
        layer = arrays.get(name, np.empty(0))
        if layer.shape != shape or layer.dtype != np.float32 or not np.isfinite(layer).all():
            raise BadFile(f"{path}: the {name} layer is not that of an 83-166-1 network")
    if not isinstance(games := header.get("games"), int) or games < 0:
        raise BadFile(f"{path}: the file does not say how many games it has learnt from")
    return Network(*(arrays[name].copy() for name in _SHAPES)), games


@leaf_kernel
def read_inputs(board: Board, inputs: Floats) -> None:
    side, spare = -sign_of(board.mover), max(board.size - SIZE, 0)
    bottom = min(max(board.last // STRIDE - 1 - SIZE // 2, 0), spare)
    left = min(max(board.last % STRIDE - 1 - SIZE // 2, 0), spare)
    for row in range(SIZE):
        for column in range(SIZE):
            colour = board.colour[point_at(bottom + row, left + column)]
            inputs[row * SIZE + column] = side * sign_of(colour)
    scale = SIZE**2 / board.size**2
    inputs[SCORE] = side * area_lead(board) * scale / SCORE_UNIT
    inputs[LENGTH] = board.moves * scale / LENGTH_UNIT


@leaf_kernel
def _sigmoid(x: np.float32) -> np.float32:
    """The paper's sigmoid (1 - e⁻ˣ) / (1 + e⁻ˣ) = tanh(x/2), by a fraction that vectorises."""
    x = min(max(x * np.float32(0.5), np.float32(-4.97)), np.float32(4.97))
    s = x * x
    above = np.float32(135135) + s * (np.float32(17325) + s * (np.float32(378) + s))
    below = np.float32(135135) + s * (
        np.float32(62370) + s * (np.float32(3150) + s * np.float32(28))
    )
    return x * above / below


@leaf_kernel
def _add_row(sums: Floats, weights: Floats, row: int, amount: np.float32) -> None:
    if amount:
        for unit in range(HIDDEN):
            sums[unit] += amount * weights[row, unit]


@vector_kernel
def _value(network: Network, sums: Floats, activity: Floats) -> np.float32:
    total: np.float32 = network.output[HIDDEN]
    for unit in range(HIDDEN):
        activity[unit] = _sigmoid(sums[unit])
        total += activity[unit] * network.output[unit]
    return total  # Not yet squashed, which keeps close moves apart.


@kernel
def best_point(network: Network, board: Board, points: Ints) -> int:
    """The one of `points` that leads to the position worth most, or `PASS` if there are none."""
    after: Array = np.empty(1, BOARD)
    inputs, previous = np.empty(INPUTS, np.float32), np.zeros(INPUTS, np.float32)
    sums, activity = network.hidden[INPUTS].copy(), np.empty(HIDDEN, np.float32)
    best, best_value = PASS, -np.inf
    for point in points:
        after[0] = board
        play(after[0], point)
        read_inputs(after[0], inputs)
        for row in range(INPUTS):  # Few inputs differ from one candidate to the next.
            if inputs[row] != previous[row]:
                _add_row(sums, network.hidden, row, inputs[row] - previous[row])
                previous[row] = inputs[row]
        value = float(_value(network, sums, activity))
        if value > best_value:
            best, best_value = point, value
    return best


@kernel
def learn(network: Network, positions: Floats, targets: Floats, rate: float) -> None:
    """Δw = α (z - Y) ∇Y for each position's inputs in turn."""
    activity, slopes = np.empty(HIDDEN, np.float32), np.empty(HIDDEN, np.float32)
    for index in range(len(targets)):
        inputs, sums = positions[index], network.hidden[INPUTS].copy()
        for row in range(INPUTS):
            _add_row(sums, network.hidden, row, inputs[row])
        value = _sigmoid(_value(network, sums, activity))
        step = np.float32(rate * (targets[index] - value) * (1 - value * value) / 2)
        for unit in range(HIDDEN):
            slopes[unit] = step * network.output[unit] * (1 - activity[unit] ** 2) / 2
            network.output[unit] += step * activity[unit]
            network.hidden[INPUTS, unit] += slopes[unit]
        network.output[HIDDEN] += step
        for row in range(INPUTS):
            if inputs[row]:
                for unit in range(HIDDEN):
                    network.hidden[row, unit] += inputs[row] * slopes[unit]
