"""Finds the habits of whoever sits in one seat of a table."""

from outread.core.explanation import Explanation
from outread.core.game import Turn
from outread.prediction.habits.finder import HabitFinder


class TableWatcher:
    def __init__(
        self, seat: int, moves: tuple[str, ...], rival_moves: tuple[str, ...], finder: HabitFinder
    ) -> None:
        self.seat, self.finder = seat, finder
        self.moves, self.rival_moves = moves, rival_moves

    def observe(self, turn: Turn) -> None:
        move, rival_move = turn.moves[self.seat], turn.moves[1 - self.seat]
        self.finder.observe(self.moves.index(move), self.rival_moves.index(rival_move))
        if turn.after.outcome:
            self.finder.new_game()

    def explain(self) -> Explanation:
        return self.finder.explain()
