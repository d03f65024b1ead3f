"""The baseline of Rajani et al.: 9 inputs, 48 hidden neurons and 9 outputs, taught best moves."""

from functools import cache
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np

from outread.core.archives import ArchiveFormat
from outread.core.arrays import Floats
from outread.core.errors import BadFile, SpecError
from outread.core.files import MEGABYTE, FilePath
from outread.core.options import Option
from outread.games.tictactoe.board import CLASSIC, Position, cells_of, name_of
from outread.games.tictactoe.player import BoardPlayer, Decision
from outread.games.tictactoe.rules import TicTacToe

CELLS, HIDDEN = CLASSIC.cells, 48
SHAPES = ((CELLS, HIDDEN), (HIDDEN,), (HIDDEN, CELLS), (CELLS,))
WEIGHTS_FILE = ArchiveFormat("outread-backprop", version=1, limit=MEGABYTE)
SHIPPED = Path(__file__).with_name("backprop.npz")


class Weights(NamedTuple):
    hidden: Floats
    hidden_bias: Floats
    output: Floats
    output_bias: Floats

    def forward(self, inputs: Floats) -> tuple[Floats, Floats]:
        """The hidden layer, and for each cell the network's belief that it is a best move."""
        hidden = np.tanh(inputs @ self.hidden + self.hidden_bias)
        # The logistic function, in a form that cannot overflow.
        return hidden, (1 + np.tanh((hidden @ self.output + self.output_bias) / 2)) / 2

    def save(self, path: FilePath) -> None:
        WEIGHTS_FILE.write(path, {}, self._asdict())


def load_weights(path: FilePath) -> Weights:
    arrays = WEIGHTS_FILE.read(path).arrays
    for name, shape in zip(Weights._fields, SHAPES, strict=True):
        array = arrays.get(name, np.empty(0))
        if array.shape != shape or array.dtype.kind != "f" or not np.isfinite(array).all():
            raise BadFile(
                f"{path}: {name} is damaged; expected finite numbers in the shape {shape}"
            )
    return Weights(*(arrays[name] for name in Weights._fields))


@cache
def _shipped() -> Weights:
    return load_weights(SHIPPED)


def inputs_of(position: Position) -> Floats:
    """The paper's Y: 1 for the mover's marks, -1 for its rival's, and 0 for a free cell."""
    inputs = np.zeros(CELLS)
    inputs[cells_of(position.own)] = 1
    inputs[cells_of(position.rival)] = -1
    return inputs


class Backprop(BoardPlayer):
    def __init__(
        self,
        game: TicTacToe,
        seat: int,
        seed: int,
        *,
        weights: Annotated[Path | None, Option("a file from outread train backprop")] = None,
    ) -> None:
        if game.board.lines != CLASSIC.lines:
            raise SpecError(f"it plays only {CLASSIC}, not {game.board} (hamming plays any board)")
        super().__init__(game, seat, seed)
        self.weights = _shipped() if weights is None else load_weights(weights)

    def decide(self, position: Position) -> Decision:
        _, outputs = self.weights.forward(inputs_of(position))
        beliefs = {cell: float(outputs[cell]) for cell in self.board.free(position)}
        cell = max(beliefs, key=beliefs.__getitem__)
        summary = f"Its trained network gives {name_of(cell)} the largest output of the free cells."
        return Decision(cell, summary, notes={c: f"{belief:.0%}" for c, belief in beliefs.items()})
