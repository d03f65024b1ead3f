"""Finds a sheet's header, and which column holds what. Where it cannot tell, it asks."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from outread.analysis.cells import Vocabulary, is_empty, tidy
from outread.analysis.headings import ASIDES, EXPORTED, GAMES, HEADINGS, KNOWN, ROLES, key_of
from outread.core.errors import LONGEST_LIST, BadFile, SpecError, not_one_of, quoted
from outread.core.sheets import Row

BY_FILE = "file"
TWO_SIDED = ("move1", "move2")


class PlayerColumns(NamedTuple):
    """The columns of one person's half of a row. None is a column that the sheet does not have."""

    player: int | None
    move: int
    rival: int | None
    rival_move: int | None
    title: str = ""
    """The person's name, where it heads their moves."""


class Layout(NamedTuple):
    line: int
    header: list[str]
    sides: tuple[PlayerColumns, ...]
    round: int | None
    game: tuple[int, ...]
    game_name: int | None
    exported: bool
    seat: int | None
    pair: int | None
    group: int | None


@dataclass(frozen=True)
class ReadOptions:
    """The arguments of `analyze` that say how to read. An empty heading means no such column."""

    moves: Mapping[str, str]
    columns: Mapping[str, str]
    by: str | None
    seat: int | None
    same_people: bool
    encoding: str | None

    def __post_init__(self) -> None:
        for role in self.columns:
            if role not in ROLES:
                raise SpecError(f"--columns: {not_one_of(role, 'a role', ROLES)}")

    def is_heading(self, cell: str) -> bool:
        key = key_of(cell)
        return key in KNOWN or (key != "" and key in map(key_of, self.columns.values()))


class NoLog(BadFile):
    """A sheet with no column of moves."""


def find_layout(
    where: str, opening: Sequence[Row], options: ReadOptions, words: Vocabulary
) -> Layout:
    """The layout of a sheet that begins with these rows, none of which is empty."""
    if not opening:
        raise NoLog(f"{where}: there is nothing in it; expected a header and a row for each round")
    widths = [sum(map(bool, cells)) for _, cells in opening]
    usual = Counter(widths).most_common(1)[0][0]

    def likeness(index: int) -> tuple[int, bool]:
        headings = sum(map(options.is_heading, opening[index][1]))
        wide = widths[index] >= usual
        return headings if wide or headings > 1 else 0, wide

    top = max(range(len(opening)), key=likeness)
    line, header = opening[top]
    below = [cells for _, cells in opening[top + 1 :] if cells != header]
    return _Header(where, line, header, below, options, words).layout()


class _Header:
    def __init__(
        self,
        where: str,
        line: int,
        cells: list[str],
        below: Sequence[Sequence[str]],
        options: ReadOptions,
        words: Vocabulary,
    ) -> None:
        self.where, self.line, self.cells, self.options = where, line, cells, options
        self.keys = [key_of(cell) for cell in cells]
        self.given = {role: self._named(name) for role, name in options.columns.items()}
        self.taken = {column for column in self.given.values() if column is not None}
        self.of_moves = [
            column for column in range(len(cells)) if _holds_moves(column, below, words)
        ]
        self.numbered = {
            column
            for column in self.of_moves
            if any(row[column].strip()[:1].isdigit() for row in below if column < len(row))
        }
        """These hold codes from `--moves`, or other numbers that happen to look the same."""

    def layout(self) -> Layout:
        number, seat, pair = self._find("round"), self._find("seat"), self._find("pair")
        game = self._game()
        sides = self._sides()
        group = self._group()
        if number is None:
            self._insist_on("round")
        exported = set(self.keys) >= EXPORTED
        name = self.keys.index("game") if "game" in self.keys else None
        if not game and "game" not in self.given and pair is not None:
            game = (pair,)
        return Layout(self.line, self.cells, sides, number, game, name, exported, seat, pair, group)

    def _sides(self) -> tuple[PlayerColumns, ...]:
        two_sided = any(self.given.get(role) is not None for role in TWO_SIDED)
        if not two_sided and (move := self._find("move")) is not None:
            return (self._one_side(move),)
        first, second = map(self._find, TWO_SIDED)
        if first is not None and second is not None:
            one, two = self._find("player1"), self._find("player2")
            for role, column in (("player1", one), ("player2", two)):
                if column is None:
                    self._insist_on(role)
            return PlayerColumns(one, first, two, second), PlayerColumns(two, second, one, first)
        return self._sides_under_names()

    def _one_side(self, move: int) -> PlayerColumns:
        player, rival_move = self._find("player"), self._find("opponent_move")
        rival = self._find("opponent", strict=False)
        if rival_move is None and "opponent_move" not in self.given:
            spare = [column for column in self._spare() if column in self.of_moves]
            if rival in self.of_moves and rival not in self.numbered:
                rival, rival_move = None, rival
            elif spare:
                raise self._ask(f"{self._list(spare)} may be the opponent's move", "opponent_move")
        if player is None:
            self._insist_on("player")
        return PlayerColumns(player, move, rival, rival_move)

    def _sides_under_names(self) -> tuple[PlayerColumns, ...]:
        """A class's sheet: `round, Ana, Ben`, with the moves of each below their name."""
        spare = self._spare()
        named = self.given.keys() - {"round", "game"}
        if len(spare) != 2 or not set(spare) <= set(self.of_moves) or named:
            raise NoLog(
                f"{self.where}, line {self.line}: no column of moves among {self._list()}; name "
                "the columns, as in --columns move=NAME,player=NAME,round=NAME,opponent_move=NAME"
            )
        self.taken.update(spare)
        titles = ["" if self._is_seat(column) else tidy(self.cells[column]) for column in spare]
        first = PlayerColumns(None, spare[0], None, spare[1], titles[0])
        return first, PlayerColumns(None, spare[1], None, spare[0], titles[1])

    def _is_seat(self, column: int) -> bool:
        return any(self.keys[column] in HEADINGS[role][0] for role in ("player1", "player2"))

    def _game(self) -> tuple[int, ...]:
        if "game" in self.given:
            return () if (column := self.given["game"]) is None else (column,)
        columns = [n for n, key in enumerate(self.keys) if key in GAMES and n not in self.taken]
        self.taken.update(columns)
        return tuple(columns)

    def _group(self) -> int | None:
        by = self.options.by
        if by is None or (key_of(by) == BY_FILE and BY_FILE not in self.keys):
            return None
        return self._named(by)

    def _find(self, role: str, *, strict: bool = True) -> int | None:
        if role in self.given:
            return self.given[role]
        for kind in HEADINGS[role]:
            found = [n for n, key in enumerate(self.keys) if key in kind and n not in self.taken]
            if len(found) > 1 and "move" in role:
                found = [column for column in found if column in self.of_moves] or found
            if len(found) > 1 and strict:
                raise self._ask(f"the {role} could be in any of {self._list(found)}", role)
            if found:
                self.taken.add(found[0])
                return found[0]
        return None

    def _named(self, name: str) -> int | None:
        if not name.strip():
            return None
        found = [n for n, cell in enumerate(self.cells) if tidy(cell) == tidy(name)] or [
            n for n, key in enumerate(self.keys) if key == key_of(name)
        ]
        if len(found) != 1:
            trouble = "two columns are" if found else "no column is"
            raise BadFile(
                f"{self.where}, line {self.line}: {trouble} headed {quoted(name)}; "
                f"found {self._list()}"
            )
        return found[0]

    def _insist_on(self, role: str) -> None:
        """A sheet may lack a column, so long as none of its others could be that one."""
        if role not in self.given and self._spare():
            raise self._ask(f"no column is known to be the {role}", role)

    def _spare(self) -> list[int]:
        by = key_of(self.options.by or "")
        return [
            column
            for column, key in enumerate(self.keys)
            if column not in self.taken and key not in ASIDES and key != by
        ]

    def _ask(self, doubt: str, role: str) -> BadFile:
        return BadFile(
            f"{self.where}, line {self.line}: {doubt}; found {self._list()}; "
            f"say which with --columns {role}=NAME, or {role}= if there is none"
        )

    def _list(self, columns: Sequence[int] | None = None) -> str:
        cells = [self.cells[column] for column in columns] if columns else self.cells
        names = [quoted(tidy(cell)) for cell in cells if cell.strip()]
        more = len(names) - 2 * LONGEST_LIST
        return ", ".join(names[: 2 * LONGEST_LIST]) + (f" and {more} more" if more > 0 else "")


def _holds_moves(column: int, rows: Sequence[Sequence[str]], words: Vocabulary) -> bool:
    """Most of its cells are moves: a slip of the pen should be named, and not hide the column."""
    cells = Counter(row[column] for row in rows if column < len(row))
    filled = {cell: count for cell, count in cells.items() if not is_empty(cell)}
    return 2 * sum(filled[cell] for cell in filled if words.is_move(cell)) > sum(filled.values())
