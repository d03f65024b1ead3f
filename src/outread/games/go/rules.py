"""Go: no suicide, positional superko, two passes to end, and area scoring with komi."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Literal

import numpy as np

from outread.core.arrays import Array, Ints, board_planes
from outread.core.errors import IllegalMove, SpecError
from outread.core.game import Game, GameFile, Json, Outcome, Scores, State, Turn, leader
from outread.core.options import Option
from outread.core.specs import format_spec
from outread.games.go import board as boards
from outread.games.go.board import BLACK, EMPTY, LARGEST, PASS, SMALLEST, WHITE, Board, grid
from outread.games.go.dead_stones import find_dead, owners_without
from outread.games.go.points import COLUMNS, handicap_points, name_of, point_of
from outread.games.go.sgf.writer import write_game

RESIGN = "resign"
SEAT_NAMES = ("Black", "White")
MARKS = ".XO"
"""By colour. An owner of 1 or -1 indexes it just as well."""

LARGEST_KOMI = 1_000


class Go(Game):
    """Seat 0 is Black. With a handicap, White moves first and gets the komi and nothing more."""

    name = family = "go"
    simultaneous = False
    played_over_gtp = True

    def __init__(
        self,
        *,
        size: Annotated[int, Option("lines each way", SMALLEST, LARGEST)] = 9,
        komi: Annotated[float, Option("points given to White", -LARGEST_KOMI, LARGEST_KOMI)] = 7.5,
        handicap: Annotated[int, Option("Black's stones at the start", 0, 9)] = 0,
        dead: Annotated[
            Literal["capture", "remove"],
            Option("whether dead stones must be captured, or are removed before the count"),
        ] = "capture",
    ) -> None:
        if not SMALLEST <= size <= LARGEST:
            raise SpecError(f"size cannot be {size}; expected {SMALLEST} to {LARGEST}")
        if not abs(komi) <= LARGEST_KOMI:
            raise SpecError(f"komi cannot be {komi}; expected at most {LARGEST_KOMI:,} either way")
        self.size, self.komi, self.handicap, self.dead = size, float(komi), handicap, dead
        self.handicap_stones = handicap_points(size, handicap)

    @property
    def spec(self) -> str:
        return format_spec(self.name, self._options)

    @property
    def _options(self) -> Json:
        return {"size": self.size, "komi": self.komi, "handicap": self.handicap, "dead": self.dead}

    def changed(self, **options: Any) -> Go:
        return Go(**(self._options | options))

    def numbered_moves(self, seat: int) -> tuple[str, ...]:
        return (*map(name_of, grid(self.size)[::-1].ravel().tolist()), "pass")

    def worst_lead(self, seat: int, seed: int) -> float:
        """The rival has the whole board."""
        return (self.komi if seat else -self.komi) - self.size * self.size

    def for_people(self) -> Go:
        return self.changed(dead="remove")

    def start(self, seed: int = 0) -> GoState:
        board = boards.new_board(self.size)
        state = GoState(self, board, np.array([board.hash]), board.colour[grid(self.size)])
        if self.handicap_stones:
            return state.with_stones(black=self.handicap_stones).with_mover(1)
        return state

    def settle(self, state: State) -> GoState:
        assert isinstance(state, GoState)
        if state.game.dead == "remove":
            return state
        return replace(state, game=state.game.for_people())

    def record(
        self, turns: Sequence[Turn], outcome: Outcome | None, names: Sequence[str]
    ) -> GameFile:
        start = turns[0].before if turns else self.start()
        assert isinstance(start, GoState)
        moves = [(each.before.to_move[0], each.moves[0]) for each in turns]
        played = [(seat, move) for seat, move in moves if move != RESIGN]
        handicap = len(self.handicap_stones)
        text = write_game(
            start.stones, self.komi, handicap, played, outcome, names, resigned=played != moves
        )
        return GameFile(text, ".sgf", "application/x-go-sgf")


@dataclass(frozen=True, eq=False, repr=False)
class GoState(State):
    """A position. Copy `board` before a kernel plays on it.

    `seen` has the hash of every position so far. `setup` is the last position that was set up and
    not played, as `stones` gives it, and `moves` has each seat and its move since then.
    """

    game: Go
    board: Board
    seen: Ints
    setup: Ints
    moves: tuple[tuple[int, str], ...] = ()
    resigned: bool = False

    @property
    def seat(self) -> int:
        """Whose turn it is, or would be if the game went on."""
        return int(self.board["mover"]) - BLACK

    @property
    def passes(self) -> int:
        """Passes in a row."""
        return int(self.board["passes"])

    @property
    def count_is_offered(self) -> bool:
        """Whether the rival has passed, in a game whose dead stones need no capturing."""
        return self.passes == 1 and self.game.dead == "remove"

    @cached_property
    def to_move(self) -> tuple[int, ...]:
        return () if self.resigned or self.passes >= 2 else (self.seat,)

    @property
    def stones(self) -> Ints:
        """`EMPTY`, `BLACK` or `WHITE` as `[row, column]`, the bottom row first."""
        stones: Ints = self.board["colour"][grid(self.game.size)]
        return stones

    @cached_property
    def legal_points(self) -> Ints:
        """Where the mover may put a stone, by rows."""
        return boards.legal_points(self.board, self.seen, True)

    @property
    def sensible_points(self) -> Ints:
        """The legal points outside the mover's own eyes."""
        return boards.legal_points(self.board, self.seen, False)

    @cached_property
    def dead(self) -> tuple[str, ...]:
        """The stones left out of the count, once two passes end a game that removes them."""
        if self.passes < 2 or self.game.dead == "capture":
            return ()
        return tuple(map(name_of, find_dead(self.board)))

    @cached_property
    def owners(self) -> Ints:
        """Whom each point counts for, as `[row, column]`: 1 Black, -1 White, 0 neither."""
        dead = [point_of(name, self.game.size) for name in self.dead]
        return owners_without(self.board, dead)[grid(self.game.size)]

    @property
    def scores(self) -> Scores:
        return float((self.owners > 0).sum()), float((self.owners < 0).sum()) + self.game.komi

    @property
    def outcome(self) -> Outcome | None:
        if self.to_move:
            return None
        scores = self.scores
        if self.resigned:
            return Outcome(1 - self.seat, scores, f"{SEAT_NAMES[self.seat]} resigns")
        if (winner := leader(scores)) is None:
            return Outcome(None, scores, "the count is level")
        margin = abs(scores[0] - scores[1])
        return Outcome(winner, scores, f"{SEAT_NAMES[winner]} wins by {margin:g}")

    def legal_moves(self, seat: int) -> tuple[str, ...]:
        if seat not in self.to_move:
            return ()
        return (*map(name_of, self.legal_points.tolist()), "pass")

    def read_move(self, seat: int, text: str) -> str:
        if seat not in self.to_move:
            raise IllegalMove(f"it is not {SEAT_NAMES[seat]}'s turn")
        if isinstance(text, str) and text.strip().lower() == RESIGN:
            return RESIGN
        point = self._playable(text)
        if point != PASS and point == self.board["ko"]:
            raise IllegalMove(f"{name_of(point)} retakes a ko at once; play elsewhere first")
        if point != PASS and boards.repeats(self.board, point, self.seen):
            raise IllegalMove(f"{name_of(point)} repeats an earlier position (superko)")
        return name_of(point)

    def _playable(self, text: str) -> int:
        point = point_of(text, self.game.size)
        if point != PASS and self.board["colour"][point] != EMPTY:
            raise IllegalMove(f"{name_of(point)} is occupied")
        if point != PASS and boards.is_suicide(self.board, point, BLACK + self.seat):
            raise IllegalMove(f"{name_of(point)} is suicide: it would have no liberty")
        return point

    def _advance(self, moves: tuple[str, ...]) -> GoState:
        (move,) = moves
        if move == RESIGN:
            return replace(self, moves=(*self.moves, (self.seat, move)), resigned=True)
        board = boards.copy_of(self.board)
        boards.play(board, point_of(move, self.game.size))
        return self._followed_by(move, board)

    def _followed_by(self, move: str, board: Board) -> GoState:
        seen = np.append(self.seen, board["hash"])
        return GoState(self.game, board, seen, self.setup, (*self.moves, (self.seat, move)))

    def force(self, move: str) -> GoState:
        """Play a move from a record, whose rules may allow a repeated position or suicide."""
        state, point = self.resumed(), point_of(move, self.game.size)
        if point != PASS and state.board["colour"][point] != EMPTY:
            raise IllegalMove(f"{name_of(point)} is occupied")
        board = boards.copy_of(state.board)
        boards.play(board, point)
        if point != PASS and board["contacts"][head := board["head"][point]] == 0:
            board["captures"][board["mover"]] += board["stones"][head]
            boards.remove_chain(board, point)
        return state._followed_by(name_of(point), board)

    def moves_since(self, earlier: GoState) -> tuple[str, ...] | None:
        """The moves that led here from `earlier`, sides alternating; None if there are none."""
        known, later = len(earlier.seen), self.moves[len(earlier.moves) :]
        seats = [*(seat for seat, _ in later), self.seat]
        follows = (
            self.game.spec == earlier.game.spec
            and len(self.seen) == known + len(later)
            and np.array_equal(self.seen[:known], earlier.seen)
            and seats == [(earlier.seat + turn) % 2 for turn in range(len(seats))]
        )
        replayed = earlier.passes
        for _, move in later:
            replayed = replayed + 1 if move == "pass" else 0
        same_turn = replayed == self.passes and (later or self.board["ko"] == earlier.board["ko"])
        return tuple(move for _, move in later) if follows and same_turn else None

    def resumed(self) -> GoState:
        """The same position with play open again after two passes or a resignation."""
        if self.to_move:
            return self
        moves = self.moves[:-1] if self.resigned else self.moves
        return replace(self._edited(passes=0), moves=moves, resigned=False)

    def with_mover(self, seat: int) -> GoState:
        """The same position with `seat` to move, and play open."""
        if seat == self.seat:
            return self.resumed()
        return self.resumed()._edited(mover=BLACK + seat, ko=PASS, passes=0)

    def with_komi(self, komi: float) -> GoState:
        return replace(self, game=self.game.changed(komi=komi))

    def with_stones(
        self, *, black: Iterable[str] = (), white: Iterable[str] = (), empty: Iterable[str] = ()
    ) -> GoState:
        """Set stones up or take them away. A chain that is left no liberty comes off."""
        size, colours = self.game.size, self.board["colour"].copy()
        for colour, names in ((EMPTY, empty), (BLACK, black), (WHITE, white)):
            points = [point_of(name, size) for name in names]
            if PASS in points:
                raise IllegalMove("a stone cannot be set up on pass; expected a point")
            colours[points] = colour
        board = boards.board_with(size, colours)
        for field in ("mover", "moves", "captures"):
            board[field] = self.board[field]
        seen = np.append(self.seen, board["hash"])
        return GoState(self.game, board, seen, board["colour"][grid(size)])

    def _edited(self, **fields: int) -> GoState:
        board = boards.copy_of(self.board)
        for field, value in fields.items():
            board[field] = value
        return replace(self, board=board)

    def view(self) -> Json:
        """`board` and `territory` are rows of `.XO`, the top one first. `captures` is by seat."""
        counted = self.passes >= 2
        return {
            "size": self.game.size,
            "komi": self.game.komi,
            "handicap": self.game.handicap,
            "board": _rows(self.stones),
            "to_move": self.seat if self.to_move else None,
            "move_number": int(self.board["moves"]),
            "passes": self.passes,
            "last_move": self.moves[-1][1] if self.moves else None,
            "ko": name_of(self.board["ko"]) if self.board["ko"] else None,
            "captures": self.board["captures"][[BLACK, WHITE]].tolist(),
            "dead": list(self.dead),
            "territory": _rows(self.owners) if counted else None,
        }

    def observation_tensor(self, seat: int) -> Array:
        """A fourth plane is all ones if the last move was a pass, so that another ends the game."""
        passed = np.full(self.stones.shape, self.passes > 0)
        return np.dstack([board_planes(_rows(self.stones), seat), passed])

    def __str__(self) -> str:
        size = self.game.size
        letters = "   " + " ".join(COLUMNS[:size])
        rows = [f"{size - top:2} {' '.join(row)}" for top, row in enumerate(_rows(self.stones))]
        black, white = self.board["captures"][[BLACK, WHITE]]
        status = f"Captures: Black (X) {black}, White (O) {white}. Komi {self.game.komi:g}."
        return "\n".join([letters, *rows, status])


def _rows(colours: Ints) -> list[str]:
    return ["".join(MARKS[colour] for colour in row) for row in colours[::-1].tolist()]
