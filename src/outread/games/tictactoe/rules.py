"""Tic-tac-toe on any board: the first to fill a straight line of `line` cells wins."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated

from outread.core.arrays import Array, board_planes
from outread.core.errors import IllegalMove, SpecError, UnknownMove, quoted
from outread.core.game import Game, Json, Outcome, Scores, State
from outread.core.options import Option
from outread.core.specs import format_spec
from outread.games.tictactoe.board import Position, board_of, name_of

MARKS = "XO"
LONGEST_SIDE = 15
SHORTEST_LINE = 2


class TicTacToe(Game):
    """Seat 0 is X and moves first. A longer line wins too, as in free-style gomoku."""

    name = family = "tictactoe"
    simultaneous = False

    def __init__(
        self,
        *,
        rows: Annotated[int, Option("rows of the board", 1, LONGEST_SIDE)] = 3,
        columns: Annotated[int, Option("columns of the board", 1, LONGEST_SIDE)] = 3,
        line: Annotated[int, Option("marks in a row that win", SHORTEST_LINE, LONGEST_SIDE)] = 3,
    ) -> None:
        if line > max(rows, columns):
            raise SpecError(f"a line of {line} does not fit on a board of {rows}×{columns}")
        self.board = board_of(rows, columns, line)
        self.cell_named = {name_of(cell): cell for cell in range(self.board.cells)}

    @property
    def spec(self) -> str:
        return format_spec(self.name, self.shape)

    @property
    def shape(self) -> dict[str, int]:
        return {"rows": self.board.rows, "columns": self.board.columns, "line": self.board.line}

    def start(self, seed: int = 0) -> TicTacToeState:
        return TicTacToeState(self, Position(0, 0), None)


@dataclass(frozen=True, eq=False, repr=False)
class TicTacToeState(State):
    """A position, as the side to move sees it, and the cell that was marked last."""

    game: TicTacToe
    position: Position
    last: int | None

    @property
    def marked(self) -> int:
        return self.position.taken.bit_count()

    @property
    def seat(self) -> int:
        """Whose turn it is, or would be if the game went on."""
        return self.marked % 2

    @cached_property
    def winning_cells(self) -> tuple[int, ...]:
        if self.last is None:
            return ()
        board = self.game.board
        lines = board.completed(self.position.rival, self.last)
        return tuple(sorted({cell for line in lines for cell in board.lines[line]}))

    @property
    def to_move(self) -> tuple[int, ...]:
        return () if self.winning_cells or self.marked == self.game.board.cells else (self.seat,)

    @property
    def scores(self) -> Scores:
        if not self.winning_cells:
            return 0.0, 0.0
        return (1.0, 0.0) if self.seat else (0.0, 1.0)

    @property
    def outcome(self) -> Outcome | None:
        if self.to_move:
            return None
        if not self.winning_cells:
            return Outcome(None, self.scores, "the board is full")
        winner = 1 - self.seat
        return Outcome(winner, self.scores, f"{MARKS[winner]} has {self.game.board.line} in a row")

    def legal_moves(self, seat: int) -> tuple[str, ...]:
        if seat not in self.to_move:
            return ()
        return tuple(map(name_of, self.game.board.free(self.position)))

    def read_move(self, seat: int, text: str) -> str:
        if seat not in self.to_move:
            raise IllegalMove(f"it is not {MARKS[seat]}'s turn")
        cell = self.game.cell_named.get(text.strip()) if isinstance(text, str) else None
        if cell is None:
            raise UnknownMove(
                f"{quoted(text)} is not a move; expected a cell from 1 to {self.game.board.cells}"
            )
        if mark := self._mark(cell):
            raise IllegalMove(f"cell {name_of(cell)} is taken by {mark}")
        return name_of(cell)

    def _advance(self, moves: tuple[str, ...]) -> TicTacToeState:
        cell = self.game.cell_named[moves[0]]
        return TicTacToeState(self.game, self.position.after(cell), cell)

    def _mark(self, cell: int) -> str:
        if self.position.own >> cell & 1:
            return MARKS[self.seat]
        return MARKS[1 - self.seat] if self.position.rival >> cell & 1 else ""

    def _rows(self) -> list[range]:
        board = self.game.board
        return [
            range(first, first + board.columns) for first in range(0, board.cells, board.columns)
        ]

    def view(self) -> Json:
        """`board` is rows of `.XO`, the top one first."""
        return self.game.shape | {
            "board": ["".join(self._mark(cell) or "." for cell in row) for row in self._rows()],
            "to_move": self.seat if self.to_move else None,
            "last_move": None if self.last is None else name_of(self.last),
            "winning_cells": list(map(name_of, self.winning_cells)),
        }

    def observation_tensor(self, seat: int) -> Array:
        return board_planes(self.view()["board"], seat)

    def __str__(self) -> str:
        """A grid with the free cells numbered. Marks are bracketed to stand out among numbers."""
        width = max(len(str(self.game.board.cells)), len("[X]"))

        def shown(cell: int) -> str:
            mark = self._mark(cell)
            return (f"[{mark}]" if mark else name_of(cell)).center(width)

        rule = "\n" + "+".join(["-" * width] * self.game.board.columns) + "\n"
        return rule.join("|".join(map(shown, row)).rstrip() for row in self._rows())
