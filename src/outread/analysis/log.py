"""Puts the rows in order: each person's rounds, game by game, whatever order they came in."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from outread.analysis.cells import folded, natural
from outread.analysis.rows import LINE, MOVE, RIVAL_MOVE, ROUND, ROW_KEY, SEAT, Rows
from outread.core.arrays import Bools, Ints
from outread.core.errors import BadFile, SpecError, quoted
from outread.prediction.habits.situations import MISSED

MOST_GROUPS = 48
EVERYONE = "all"
NEW_GAME = 0
"""The step to the first round of a game."""


class PersonRounds(NamedTuple):
    """One person's rounds in one group. `steps` is 1 where a round follows the one before."""

    player: str
    group: str
    seat: int
    moves: Ints
    rival_moves: Ints
    steps: Ints


class Log(NamedTuple):
    records: list[PersonRounds]
    left_out: dict[str, int]
    notes: list[str]

    @property
    def rounds(self) -> int:
        return sum(len(record.moves) for record in self.records)


def arrange(rows: Rows) -> Log:
    if not rows.numbers:
        others = ", ".join(map(quoted, sorted(rows.left_out)))
        cause = f"only rounds of {others}; --game takes a table's file" if others else "no rounds"
        raise BadFile(f"{rows.sources[0].where}: it has {cause}")
    return _Arranger(rows).arrange()


class _Arranger:
    def __init__(self, rows: Rows) -> None:
        self.rows, self.notes = rows, list(rows.notes)
        self.table = np.frombuffer(rows.numbers, np.int64).reshape(-1, SEAT + 1).T
        self.row_key = self.table[ROW_KEY]
        self.source = self._by_row([key.source for key in rows.row_keys])

    def arrange(self) -> Log:
        row_keys = self.rows.row_keys
        names = self._one_spelling([key.player for key in row_keys])
        games = self._numbered([key.game for key in row_keys], _natural_cells)
        order, repeats = self._sort(self._numbered(names), games)
        if len(repeats) or not all(any(key.game) for key in row_keys):
            # Without ids that hold across files, a game cannot be known to go on in the next one.
            names, games = self._keep_files_apart(names, order, repeats)
            order, repeats = self._sort(self._numbered(names), games)
        if len(repeats):
            raise self._repeated(order, repeats)
        self._note_shared_names(names)
        self._pair_up()
        steps = self._steps(order, self._numbered(names), games)
        self._seat_silent_rounds(order, steps)
        records = self._records(order, steps, names)
        return Log(records, dict(sorted(self.rows.left_out.items())), self.notes)

    def _by_row(self, by_key: Sequence[int]) -> Ints:
        values: Ints = np.array(by_key, np.int32)[self.row_key]
        return values

    def _numbered(self, by_key: Sequence[Any], key: Callable[[Any], Any] = natural) -> Ints:
        """For each row, the rank of its row key's value."""
        ranks = {value: rank for rank, value in enumerate(sorted(set(by_key), key=key))}
        return self._by_row([ranks[value] for value in by_key])

    def _one_spelling(self, names: Sequence[str]) -> list[str]:
        """Each row key's name in its commonest spelling."""
        uses: Counter[str] = Counter()
        for name, count in zip(names, np.bincount(self.row_key).tolist(), strict=True):
            uses[name] += count
        chosen: dict[str, str] = {}
        spellings = {
            name: chosen.setdefault(folded(name), name)
            for name in sorted(uses, key=lambda name: (-uses[name], name))
        }
        if others := [name for name, first in spellings.items() if name != first]:
            self.notes.append(
                f"Names that differ only in how they are typed are one name: {len(others):,}, "
                f"such as {quoted(others[0])} and {quoted(spellings[others[0]])}."
            )
        return [spellings[name] for name in names]

    def _sort(self, people: Ints, games: Ints) -> tuple[Ints, Ints]:
        """The rows in order, and the places in it where the next row is the same round again."""
        keys = (self.table[ROUND], games, people)
        order = np.lexsort(keys)
        return order, np.flatnonzero(~_changes(order, keys)[1:])

    def _keep_files_apart(
        self, names: list[str], order: Ints, repeats: Ints
    ) -> tuple[list[str], Ints]:
        """Two files that each have their own round 1 of game 1 for player 1 count on their own."""
        row_keys, sources = self.rows.row_keys, self.rows.sources
        earlier, later = order[repeats], order[repeats + 1]
        across = self.source[earlier] != self.source[later]
        moves = self.table[MOVE : RIVAL_MOVE + 1]
        if across.any() and np.array_equal(moves[:, earlier[across]], moves[:, later[across]]):
            raise self._repeated(order, repeats[across])
        if across.any() and not self.rows.options.same_people:
            self.notes.append(
                "The files use the same names for different rounds, so each file's people are "
                "kept apart; --same-people joins them."
            )
            names = [f"{sources[s.source].label}/{n}" for s, n in zip(row_keys, names, strict=True)]
        games = [(sources[key.source].label, *key.game) for key in row_keys]
        return names, self._numbered(games, _natural_cells)

    def _note_shared_names(self, names: Sequence[str]) -> None:
        places = {(name, each.source) for name, each in zip(names, self.rows.row_keys, strict=True)}
        if len(places) > len(set(names)):
            self.notes.append(
                "A name that is in several files is taken as one person; --by file parts them."
            )

    def _repeated(self, order: Ints, repeats: Ints) -> BadFile:
        place = repeats[order[repeats + 1].argmin()]
        first, again = order[place], order[place + 1]
        key = self.rows.row_keys[self.row_key[again]]
        here, there = (self.rows.sources[self.source[row]] for row in (again, first))
        elsewhere = "" if here is there else f"{there.where}, "
        message = (
            f"{here.where}, line {self.table[LINE, again]}: round {self.table[ROUND, again]} of "
            f"{quoted(key.player)} is repeated from {elsewhere}line {self.table[LINE, first]}"
        )
        if here is there and not here.layout.game:
            message += "; if it is another game, name its column with --columns game=NAME"
        return BadFile(message)

    def _pair_up(self) -> None:
        """Where each side has a row of its own, as in oTree, the other's move is the rival's."""
        layouts = [source.layout for source in self.rows.sources]
        lacking = [bool(each.game) and each.sides[0].rival_move is None for each in layouts]
        if "opponent_move" in self.rows.options.columns or not any(lacking):
            return
        tables = [(str(each.source), each.pair, *each.game) for each in self.rows.row_keys]
        keys = (self.table[ROUND], self._numbered(tables, tuple))
        order = np.lexsort(keys)
        order = order[np.array(lacking)[self.source[order]]]
        starts = np.flatnonzero(_changes(order, keys))
        sizes = np.diff(starts, append=len(order))
        if sizes.max(initial=0) != 2:
            return
        one, other = order[starts[sizes == 2]], order[starts[sizes == 2] + 1]
        if not self.rows.words.symmetric and not self._seats_differ(one, other):
            return
        self.table[RIVAL_MOVE, one] = self.table[MOVE, other]
        self.table[RIVAL_MOVE, other] = self.table[MOVE, one]
        self.notes.append(
            "Two people with the same game and round were taken to be playing each other; "
            "--columns opponent_move= says that they were not."
        )

    def _seats_differ(self, one: Ints, other: Ints) -> bool:
        moved = (self.table[MOVE, one] != MISSED) & (self.table[MOVE, other] != MISSED)
        return bool((self.table[SEAT, one] != self.table[SEAT, other])[moved].all())

    def _steps(self, order: Ints, people: Ints, games: Ints) -> Ints:
        steps: Ints = np.diff(self.table[ROUND, order], prepend=0)
        steps[_changes(order, (games, people))] = NEW_GAME
        if gaps := int((steps > 1).sum()):
            self.notes.append(
                f"Gaps in the numbers of the rounds: {gaps:,}. "
                "The round after a gap is not counted as following the one before it."
            )
        return steps

    def _seat_silent_rounds(self, order: Ints, steps: Ints) -> None:
        """Where only the moves tell the seat, a round without any has the seat of its game."""
        if self.rows.words.moves_tell_seats:
            starts = steps == NEW_GAME
            seats = np.maximum.reduceat(self.table[SEAT, order], np.flatnonzero(starts))
            silent = self.table[MOVE, order] == MISSED
            self.table[SEAT, order[silent]] = seats[starts.cumsum() - 1][silent]

    def _records(self, order: Ints, steps: Ints, names: list[str]) -> list[PersonRounds]:
        by = self.rows.options.by
        groups = self._one_spelling([key.group for key in self.rows.row_keys])
        if len(set(groups)) > MOST_GROUPS:
            raise SpecError(
                f"--by {by}: the column has {len(set(groups)):,} values; "
                f"at most {MOST_GROUPS} groups can be compared"
            )
        keys = (self.table[SEAT], self._numbered(groups), self._numbered(names))
        steps[_changes(order, keys)] = NEW_GAME
        regrouped = np.lexsort([key[order] for key in keys])
        order, steps = order[regrouped], steps[regrouped]
        moves, rival_moves = (self.table[n, order].astype(np.int8) for n in (MOVE, RIVAL_MOVE))
        both_seats = bool(np.ptp(self.table[SEAT]))
        records = []
        for start, end in pairwise([*np.flatnonzero(_changes(order, keys)), len(order)]):
            key, seat = self.row_key[order[start]], int(self.table[SEAT, order[start]])
            labels = [groups[key], f"seat {seat}" if both_seats else ""]
            group = ", ".join(filter(None, labels)) or EVERYONE
            part = slice(start, end)
            records.append(
                PersonRounds(names[key], group, seat, moves[part], rival_moves[part], steps[part])
            )
        return records


def _changes(order: Ints, keys: Iterable[Ints]) -> Bools:
    """For each row in `order`, whether it is the first or differs from the last in any key."""
    changed = np.zeros(len(order), np.bool_)
    changed[:1] = True
    for key in keys:
        changed[1:] |= np.diff(key[order]) != 0
    return changed


def _natural_cells(cells: Sequence[str]) -> list[object]:
    return [natural(cell) for cell in cells]
