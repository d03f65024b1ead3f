"""The exact reference: alpha-beta to the end of the game. It does not use the network."""

from outread.core.errors import SpecError
from outread.games.tictactoe.board import Board, Position, cells_of, name_of
from outread.games.tictactoe.player import BoardPlayer, Decision
from outread.games.tictactoe.rules import TicTacToe

MOST_CELLS = 16
LOSS, DRAW, WIN = -1, 0, 1
RESULTS = {LOSS: "loss", DRAW: "draw", WIN: "win"}


class Solver:
    def __init__(self, board: Board) -> None:
        self.board = board
        self._known: dict[tuple[int, int, int], bool] = {}

    def results(self, position: Position) -> dict[int, int]:
        """How each move ends for the side to move, when both play their best."""
        return {
            cell: WIN if self.wins_at_once(position, cell) else -self._result(position.after(cell))
            for cell in self.board.free(position)
        }

    def wins_at_once(self, position: Position, cell: int) -> bool:
        return bool(self.board.completed(position.own | 1 << cell, cell))

    def _result(self, position: Position) -> int:
        if not self._reaches(position, DRAW):
            return LOSS
        return WIN if self._reaches(position, WIN) else DRAW

    def _reaches(self, position: Position, goal: int) -> bool:
        """Whether the side to move can force `goal` or better."""
        key = (*self.board.canonical(position), goal)
        if key not in self._known:
            self._known[key] = self._search(position, goal)
        return self._known[key]

    def _search(self, position: Position, goal: int) -> bool:
        own, rival = self._gaps(position.own, position.rival), self._gaps(*position[::-1])
        if any(gap.bit_count() == 1 for gap in own):
            return True
        # Erdős and Selfridge: a side can be stopped if the odds that coin tosses would fill its
        # lines add up to less than 1, or less than a half when it is to move.
        if goal == WIN and _odds(own) < 1 / 2:
            return False
        if goal == DRAW and _odds(rival) < 1:
            return True
        blocks = [gap for gap in rival if gap.bit_count() == 1]
        moves = cells_of(blocks[0]) if blocks else self._by_promise(position, own + rival)
        return any(not self._reaches(position.after(cell), WIN - goal) for cell in moves)

    def _gaps(self, marks: int, against: int) -> list[int]:
        """The free cells of each line that a side could still fill."""
        return [line & ~marks for line in self.board.masks if not line & against]

    def _by_promise(self, position: Position, gaps: list[int]) -> list[int]:
        return sorted(
            self.board.free(position),
            key=lambda cell: -_odds([gap for gap in gaps if gap >> cell & 1]),
        )


def _odds(gaps: list[int]) -> float:
    return sum(0.5 ** gap.bit_count() for gap in gaps)


class Minimax(BoardPlayer):
    def __init__(self, game: TicTacToe, seat: int, seed: int) -> None:
        if game.board.cells > MOST_CELLS:
            raise SpecError(
                f"it cannot solve a board of {game.board.cells} cells; expected at most "
                f"{MOST_CELLS}, such as 4×4 (hamming plays any board)"
            )
        super().__init__(game, seat, seed)

    def decide(self, position: Position) -> Decision:
        solver = Solver(self.board)
        results = solver.results(position)
        # Among equal results it wins at once if it can, and blocks even when that only delays.
        merits = {
            cell: (
                result,
                solver.wins_at_once(position, cell),
                solver.wins_at_once(Position(position.rival, position.own), cell),
            )
            for cell, result in results.items()
        }
        highest = max(merits.values())
        cell = self.one_of([cell for cell in merits if merits[cell] == highest], position)
        summary = (
            f"With best play from both sides, {name_of(cell)} is a {RESULTS[results[cell]]} for it."
        )
        notes = {each: RESULTS[result] for each, result in results.items()}
        return Decision(cell, summary, notes=notes)
