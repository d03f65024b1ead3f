"""The Hamming network (Rajani et al.): one neuron for each winning line, with fixed weights.

The paper calls Net a distance. It is a similarity: the cells in which the input and the line agree.
"""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Bools, Ints
from outread.games.tictactoe.board import Board, Position, cells_of


class Network:
    """`weights` is W of equation 1, as `[line, cell]`: 1 on the line, and -1 off it."""

    def __init__(self, board: Board) -> None:
        self.board = board
        self.weights = np.full((len(board.lines), board.cells), -1, np.int16)
        np.put_along_axis(self.weights, np.array(board.lines), 1, axis=1)
        self.by_cell = self.weights.T.copy()

    def inputs(self, marks: int) -> Ints:
        """The X or O array: 1 for each of one side's marks, and -1 for every other cell."""
        inputs = np.full(self.board.cells, -1, np.int16)
        inputs[cells_of(marks)] = 1
        return inputs

    def net(self, marks: int) -> Ints:
        """Equation 2: Net = WY / 2 + C, where C is half the number of cells."""
        net: Ints = (self.weights @ self.inputs(marks) + self.board.cells) // 2
        return net

    def marks_on_lines(self, net: Ints, marks: int) -> Ints:
        """With k of a side's n marks on a line, Net = 2k - n + cells - line. This solves for k."""
        return net + (marks - self.board.cells + self.board.line) >> 1

    def outputs(self, position: Position) -> Outputs:
        return Outputs(self, position, self.net(position.own), self.net(position.rival))


network_of = lru_cache(maxsize=32)(Network)


class Outputs(NamedTuple):
    """Each neuron's Net for the marks of the side to move, and for its rival's."""

    network: Network
    position: Position
    own: Ints
    rival: Ints

    def after(self, cell: int) -> Outputs:
        """One input goes from -1 to 1, so each Net changes by its weight for that cell."""
        own = self.own + self.network.by_cell[cell]
        return Outputs(self.network, self.position.after(cell), self.rival, own)

    def counts(self) -> tuple[Ints, Ints]:
        """How many marks each side has on each line."""
        return (
            self.network.marks_on_lines(self.own, self.position.own.bit_count()),
            self.network.marks_on_lines(self.rival, self.position.rival.bit_count()),
        )

    def gaps(self, lines: Bools) -> set[int]:
        """The free cells of each of these lines, as masks."""
        masks, taken = self.network.board.masks, self.position.taken
        return {masks[line] & ~taken for line in lines.nonzero()[0].tolist()}

    def winning_cells(self) -> tuple[list[int], list[int]]:
        """Where one more mark would complete a line, for each side."""
        own, rival = self.counts()
        lead, almost = own - rival, self.network.board.line - 1
        # A lead of all but one mark leaves no room on the line for a mark of the other side.
        return cells_of(sum(self.gaps(lead == almost))), cells_of(sum(self.gaps(lead == -almost)))
