"""People's games of rock-paper-scissors, from CSV files with a row for each person and round."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from outread.core.arrays import Ints
from outread.core.errors import BadFile, UnknownMove, one_of, quoted
from outread.core.files import MEGABYTE, FilePath
from outread.core.game import find_move
from outread.core.sheets import OPENING_ROWS, read_sheets
from outread.games.matrix.rules import RPS_MOVES

COLUMNS = ("game", "round", "player", "move", "opponent_move")
LARGEST_FILE = 64 * MEGABYTE


def read_games(path: FilePath) -> list[Ints]:
    """Each person's game as rows of `move, opponent's move`, without missed rounds."""
    games: dict[tuple[str, str], dict[int, list[int]]] = defaultdict(dict)
    for line, (game, number, player, *moves) in _rows(path):
        rounds, number = games[game, player], number.removesuffix(".0")
        if not number.isdecimal() or len(number) > 9 or int(number) in rounds:
            raise BadFile(f"{path}, line {line}: {quoted(number)} is not a new round number")
        try:
            rounds[int(number)] = [find_move(move, RPS_MOVES) for move in moves if move]
        except UnknownMove as error:
            raise BadFile(f"{path}, line {line}: {error}") from None
    played = (
        [moves for _, moves in sorted(rounds.items()) if len(moves) == 2]
        for rounds in games.values()
    )
    if found := [np.array(rounds) for rounds in played if len(rounds) > 1]:
        return found
    raise BadFile(f"{path}: no game has two rounds with both moves")


def _rows(path: FilePath) -> Iterator[tuple[int, list[str]]]:
    """The cells in `COLUMNS` of each row under the header, with its line number."""
    for sheet in read_sheets(
        path, None, lambda cell: cell.strip().lower() in COLUMNS, LARGEST_FILE
    ):
        opening = list(islice(sheet.rows, OPENING_ROWS)) or [(1, [])]
        top = next(
            (n for n, row in enumerate(opening) if COLUMNS[-1] in "".join(row[1]).lower()), 0
        )
        names = [name.strip().lower() for name in opening[top][1]]
        if missing := [column for column in COLUMNS if column not in names]:
            raise BadFile(f"{path}: no column {one_of(missing)}; expected {','.join(COLUMNS)}")
        for line, row in chain(opening[top + 1 :], sheet.rows):
            cells = dict(zip(names, map(str.strip, row), strict=False))
            if any(cells.values()):
                yield line, [cells.get(column, "") for column in COLUMNS]
