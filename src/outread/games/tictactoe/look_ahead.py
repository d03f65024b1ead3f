"""The repair of the paper's player: a few moves of look-ahead, judged by the network's outputs.

The circuit in `hardware/templates/look_ahead.vhd` is this search, without the skipping.
"""

from collections.abc import Callable, Hashable

from outread.games.tictactoe.board import Position
from outread.games.tictactoe.network import Outputs

PLIES = 4
WIN = 1000


class LookAhead:
    """One search. Of the positions that share a `key`, it visits only the first."""

    def __init__(self, key: Callable[[Position], Hashable]) -> None:
        self.key = key
        self.nodes = 1
        self._seen: dict[Hashable, int] = {}

    def scores(self, outputs: Outputs, plies: int = PLIES) -> dict[int, int]:
        """What each move is worth. If it can win or must block, no other move is tried."""
        wins, threats = outputs.winning_cells()
        if wins:
            return dict.fromkeys(wins, WIN + plies)
        return self._try(outputs, threats, plies)

    def _try(self, outputs: Outputs, threats: list[int], plies: int) -> dict[int, int]:
        scores = {}
        for cell in threats or outputs.network.board.free(outputs.position):
            key = self.key(outputs.position.after(cell))
            if key not in self._seen:
                self._seen[key] = self._value(outputs.after(cell), plies - 1)
            scores[cell] = -self._seen[key]
        return scores

    def _value(self, outputs: Outputs, plies: int) -> int:
        """What a position is worth to the side to move. A nearer win is worth more."""
        self.nodes += 1
        wins, threats = outputs.winning_cells()
        if wins:
            return WIN + plies
        if len(threats) > 1:
            return -(WIN + plies - 1)
        if plies == 0:
            return int(outputs.own.sum() - outputs.rival.sum())
        return max(self._try(outputs, threats, plies).values(), default=0)


def best_of(scores: dict[int, int]) -> list[int]:
    highest = max(scores.values())
    return sorted(cell for cell, score in scores.items() if score == highest)
