"""Collects the rows of any number of sheets, a few dozen bytes each, in the order they come."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path
from typing import NamedTuple

from outread.analysis.cells import (
    NumberedMove,
    Vocabulary,
    folded,
    holds_value,
    natural,
    round_number,
    tidy,
)
from outread.analysis.headings import key_of
from outread.analysis.layout import Layout, NoLog, PlayerColumns, ReadOptions, find_layout
from outread.catalog import GAMES
from outread.core.errors import LONGEST_LIST, BadFile, OutreadError, UnknownMove, quoted
from outread.core.files import FilePath
from outread.core.progress import Advance, Reporter
from outread.core.sheets import OPENING_ROWS, Row, Sheet, read_sheets

MOST_ROWS = 20_000_000
ROWS_A_TICK = 4096
NO_GROUP = "(empty)"

ROW_KEY, ROUND, LINE, MOVE, RIVAL_MOVE, SEAT = range(6)
"""The numbers kept for each person's round."""


class Source(NamedTuple):
    where: str
    """The file and sheet, as messages name them."""
    label: str
    """Their name as a group, or before a person's."""
    layout: Layout


class RowKey(NamedTuple):
    """Whose rows these are, and of which game. `game` and `pair` are in their `folded` form."""

    source: int
    player: str
    game: tuple[str, ...]
    group: str
    pair: str


class Rows:
    def __init__(self, game_name: str, words: Vocabulary, options: ReadOptions) -> None:
        self.game_name, self.words, self.options = folded(game_name), words, options
        self.sources: list[Source] = []
        self.row_keys: list[RowKey] = []
        self.numbers = array("q")
        self.left_out: Counter[str] = Counter()
        """How many rows belong to each other game."""
        self.notes: list[str] = []

    def read(self, path: FilePath, progress: Reporter, label: str) -> None:
        """Take in every sheet of a file that has a column of moves."""
        passed_over: list[tuple[Sheet, NoLog]] = []
        known = len(self.sources)
        for sheet in read_sheets(path, self.options.encoding, lru_cache(self.options.is_heading)):
            where = f"{path}, sheet {quoted(sheet.tab)}" if sheet.tab else str(path)
            filled = (row for row in sheet.rows if "".join(row[1]).strip())
            opening = list(islice(filled, OPENING_ROWS))
            try:
                layout = find_layout(where, opening, self.options, self.words)
            except NoLog as error:
                passed_over.insert(len(passed_over) * (not opening), (sheet, error))
                continue
            self.sources.append(
                Source(where, f"{label}/{sheet.tab}" if sheet.tab else label, layout)
            )
            if sheet.guess:
                self.notes.append(f"{where} was read as {sheet.guess}; --encoding names another.")
            body = [row for row in opening if row[0] > layout.line]
            with progress(f"Reading {Path(path).name}", sheet.length) as advance:
                _SheetReader(self, body).read(chain(body, filled), advance)
        if len(self.sources) == known:
            raise passed_over[0][1] if passed_over else BadFile(f"{path}: it has no sheets")
        self.notes += [
            f"{path}: sheet {quoted(sheet.tab)} has no column of moves, and was passed over."
            for sheet, _ in passed_over
        ]


class _SheetReader:
    """Reads the latest source. Few cells differ, so each kind is worked out once."""

    def __init__(self, rows: Rows, opening: Sequence[Row]) -> None:
        self.rows, self.opening = rows, opening
        self.where, self.label, self.layout = rows.sources[-1]
        self.width = len(self.layout.header)
        self.row_keys: dict[tuple[str, ...], int] = {}
        self.play = lru_cache(maxsize=ROWS_A_TICK)(rows.words.play)
        self.folded = lru_cache(maxsize=ROWS_A_TICK)(folded)
        self.counted: Counter[tuple[object, ...]] = Counter()
        self.first_lines: dict[bool, int] = {}
        """The first line with a game, and the first without."""
        self.asides: list[int] = []
        layout = self.layout
        self.plain = layout.round is not None and any(
            cell.strip().isdecimal() for cell in self._opening_cells(layout.round)
        )
        self.readers = [
            (
                self._getter(side.player, side.rival, layout.group, layout.pair, *layout.game),
                self._getter(side.move, side.rival_move, layout.seat),
            )
            for side in layout.sides
        ]

    def read(self, rows: Iterator[Row], advance: Advance) -> None:
        for count, (line, cells) in enumerate(rows, 1):
            try:
                self._take(line, cells)
            except OutreadError as error:
                if self._is_aside(cells):
                    self.asides.append(line)
                else:
                    raise self._blame(line, error) from None
            if count % ROWS_A_TICK == 0:
                advance(ROWS_A_TICK)
                if len(self.rows.numbers) > MOST_ROWS * (SEAT + 1):
                    raise BadFile(f"{self.where}: over the limit of {MOST_ROWS:,} rounds")
        if len(self.first_lines) == 2:
            raise BadFile(
                f"{self.where}, line {self.first_lines[False]}: the game has no value; "
                "expected one in every row"
            )
        if self.asides:
            self.rows.notes.append(
                f"{self.where}: rows with no round and no move were passed over: "
                f"{len(self.asides):,}, from line {self.asides[0]}."
            )

    def _getter(self, *columns: int | None) -> Callable[[list[str]], tuple[str, ...]]:
        """Every row is given one more cell, which is empty and stands for a missing column."""
        return itemgetter(*(self.width if column is None else column for column in columns))

    def _take(self, line: int, cells: list[str]) -> None:
        layout, extra = self.layout, len(cells) - self.width
        cells += [""] * (1 - extra)
        if extra > 0 and "".join(cells[self.width :]).strip():
            raise BadFile(f"it has more cells than the {self.width} of the header")
        if layout.game_name is not None and (other := self._other_game(cells[layout.game_name])):
            self.rows.left_out[other] += 1
            return
        number = None
        if layout.round is not None:
            text = cells[layout.round]
            quick = text.isdecimal() and len(text) < 10
            number = int(text) if quick else round_number(text, plain=self.plain)
        two_sided = len(self.readers) == 2
        for seat, (who, what) in enumerate(self.readers):
            move, rival_move, seat_cell = what(cells)
            play = self.play(move, rival_move, "01"[seat] if two_sided else seat_cell)
            key = ("01"[seat], *who(cells))
            if (index := self.row_keys.get(key)) is None:
                index = self.row_keys[key] = self._new_row_key(line, seat, *key[1:])
            self.rows.numbers.extend((index, self._place(index, number), line, *play))

    def _place(self, index: int, number: int | None) -> int:
        """Without a column of rounds, a person's rows in a game are taken in their order."""
        if number is not None:
            return number
        row_key = self.rows.row_keys[index]
        key = (self.folded(row_key.player), row_key.game)
        self.counted[key] += 1
        return self.counted[key]

    def _other_game(self, cell: str) -> str | None:
        name = self.folded(cell)
        if name != self.rows.game_name and (name in GAMES or self.layout.exported):
            return name if name != "game" else None  # That one is the header again.
        return None

    def _new_row_key(
        self, line: int, seat: int, player: str, rival: str, group: str, pair: str, *game: str
    ) -> int:
        rows, layout = self.rows, self.layout
        name = self._name(layout.sides[seat], seat, player, game)
        if not name:
            raise BadFile("the player is empty; expected one in every row")
        self.first_lines.setdefault(any(map(holds_value, game)), line)
        if not game and "game" not in rows.options.columns:
            side = layout.sides[1 - seat] if len(layout.sides) == 2 else None
            game = (side.title if side and side.title else rival,)
        if rows.options.by is not None:
            group = self.label if layout.group is None else tidy(group) or NO_GROUP
        source = len(rows.sources) - 1
        rows.row_keys.append(RowKey(source, name, tuple(map(folded, game)), group, folded(pair)))
        return len(rows.row_keys) - 1

    def _name(self, side: PlayerColumns, seat: int, cell: str, game: Sequence[str]) -> str:
        if side.player is not None and (tidy(cell) or not self.layout.exported):
            return tidy(cell)
        if side.title:
            return side.title
        if len(self.layout.sides) == 1 and not self.layout.exported:
            return "player"
        # Nothing says that the first player of one game is the first player of the next.
        return "/".join([*filter(None, map(tidy, game)), f"player {seat + 1}"])

    def _is_aside(self, cells: list[str]) -> bool:
        """A header that comes again, or a remark or a total below the rows."""
        layout = self.layout
        if [*map(key_of, cells[: self.width])] == [*map(key_of, layout.header)]:
            return True
        columns = [layout.round, *chain(*((s.move, s.rival_move) for s in layout.sides))]
        held = [cells[column] for column in columns if column is not None]
        if sum(map(bool, cells)) == 1 and cells[0] and layout.round == 0:
            return not cells[0].strip()[:1].isdigit()
        return not any(map(holds_value, held)) and layout.round is not None

    def _opening_cells(self, column: int) -> set[str]:
        return {cells[column] for _, cells in self.opening if column < len(cells)}

    def _blame(self, line: int, error: OutreadError) -> OutreadError:
        message = f"{self.where}, line {line}: {error}"
        if isinstance(error, NumberedMove):
            column = self.layout.sides[0].move
            cells = set(map(tidy, self._opening_cells(column)))
            found = ", ".join(sorted(cells - {""}, key=natural)[:LONGEST_LIST])
            message += f" (found {found} under {quoted(self.layout.header[column])})"
        return UnknownMove(message) if isinstance(error, UnknownMove) else BadFile(message)
