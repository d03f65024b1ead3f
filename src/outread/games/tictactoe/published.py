"""The two steps of Rajani et al., as printed. Both can be beaten.

Where the text is silent, these readings were chosen:

- Among equal outputs the first wins, and the rival's eight come before the network's own.
- Rule 2 needs a line on which the rival lacks one mark, and rule 3 one with no mark of the rival's.
- If no neuron gives a move, the first free cell is taken.
- The iterative step weighs the moves that the basic step's neurons offer, strongest first. A reply
  that leaves the basic step no move adds nothing, and among equal sums the first wins.
- The paper's results show a win taken and a loss blocked, which the sums alone would not do. So the
  iterative step takes a win, or else blocks, before it adds anything up.
"""

from collections import Counter
from typing import Annotated, NamedTuple

import numpy as np

from outread.core.arrays import Ints
from outread.core.options import Option
from outread.games.tictactoe.board import Position, name_of
from outread.games.tictactoe.network import Outputs
from outread.games.tictactoe.player import BoardPlayer, Decision, Neuron
from outread.games.tictactoe.rules import TicTacToe

STRUCK_OUT = -1


class Offer(NamedTuple):
    """A neuron that satisfies rule 2 or 3, and the first free cell on its line."""

    cell: int
    net: int
    neuron: Neuron


class BasicStep(BoardPlayer):
    def decide(self, position: Position) -> Decision:
        offers = self.offers(self.network.outputs(position))
        return self.follow(offers[0]) if offers else self.first_free(position)

    def offers(self, outputs: Outputs) -> list[Offer]:
        """Rules 1 and 4: the neurons that give a move, from the largest output down."""
        nets = self.strike_out(outputs.own, outputs.rival, *outputs.counts())
        offers = []
        for index in np.argsort(-nets, kind="stable")[: (nets != STRUCK_OUT).sum()].tolist():
            is_own, line = divmod(index, len(self.board.lines))
            cell = next(c for c in self.board.lines[line] if not outputs.position.taken >> c & 1)
            offers.append(Offer(cell, int(nets[index]), Neuron("own" if is_own else "rival", line)))
        return offers

    def strike_out(self, own: Ints, rival: Ints, own_count: Ints, rival_count: Ints) -> Ints:
        """Rules 2 and 3: the rival's outputs and then its own, less those that give no move."""
        blocks = (rival_count == self.board.line - 1) & (own_count == 0)
        builds = rival_count == 0
        nets = np.where(blocks, rival, STRUCK_OUT), np.where(builds, own, STRUCK_OUT)
        return np.concatenate(nets, axis=-1)

    def follow(self, offer: Offer) -> Decision:
        verb = "builds on" if offer.neuron.side == "own" else "blocks"
        summary = (
            f"It {verb} {self.line_name(offer.neuron.line)}, whose neuron gives "
            f"{offer.net} of {self.board.cells}."
        )
        return Decision(offer.cell, summary, offer.neuron)

    def first_free(self, position: Position) -> Decision:
        summary = "No neuron gives a move, so it takes the first free cell."
        return Decision(self.board.free(position)[0], summary)


class IterativeStep(BasicStep):
    """`nodes` counts the positions that the network has been shown."""

    def __init__(
        self,
        game: TicTacToe,
        seat: int,
        seed: int,
        *,
        symmetry: Annotated[
            bool, Option("skip symmetric positions, which changes no move")
        ] = False,
    ) -> None:
        super().__init__(game, seat, seed)
        self.symmetry = symmetry
        self.nodes = 0

    def decide(self, position: Position) -> Decision:
        self.nodes += 1
        outputs = self.network.outputs(position)
        offers = self.offers(outputs)
        if not offers:
            return self.first_free(position)
        wins, threats = outputs.winning_cells()
        if wins or threats:
            side = "own" if wins else "rival"
            return self.follow(next(offer for offer in offers if offer.neuron.side == side))

        twins = self._twins(position)
        strongest = {offer.cell: offer for offer in reversed(offers)}
        distinct = {twins[cell] for cell in strongest}
        after = {cell: self._replies(outputs.after(cell)) for cell in distinct}
        sums = {
            offer.cell: strongest[offer.cell].net + after[twins[offer.cell]] for offer in offers
        }
        cell = max(sums, key=sums.__getitem__)
        summary = f"Added up over every reply, the outputs are largest for {name_of(cell)}."
        notes = {each: str(total) for each, total in sums.items()}
        return Decision(cell, summary, strongest[cell].neuron, notes)

    def _replies(self, outputs: Outputs) -> int:
        """The basic step's deciding output after each of the rival's moves, added up."""
        replies = Counter(self._twins(outputs.position).values())
        self.nodes += len(replies)
        rival = outputs.own + self.network.by_cell[list(replies)]
        rival_count = self.network.marks_on_lines(rival, outputs.position.own.bit_count() + 1)
        nets = self.strike_out(outputs.rival, rival, outputs.counts()[1], rival_count)
        return int(nets.max(axis=1, initial=0) @ list(replies.values()))

    def _twins(self, position: Position) -> dict[int, int]:
        if self.symmetry:
            return self.board.twins(position)
        return {cell: cell for cell in self.board.free(position)}
