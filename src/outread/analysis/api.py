"""The way in. It loads the rest when it is called, so that `import outread` stays quick."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from outread.catalog import GameSpec
from outread.core.files import FilePath
from outread.core.progress import Reporter, no_progress

if TYPE_CHECKING:
    from outread.analysis.result import Analysis


def analyze(
    files: FilePath | Iterable[FilePath],
    *,
    game: GameSpec = "rps",
    by: str | None = None,
    moves: Mapping[str, str] | Mapping[int, str] | None = None,
    columns: Mapping[str, str] | None = None,
    seat: int | None = None,
    same_people: bool = False,
    encoding: str | None = None,
    players: Iterable[str] | None = None,
    seed: int = 0,
    workers: int = 1,
    progress: Reporter = no_progress,
) -> "Analysis":
    """Find the habits in logs of people's play, as `outread analyze` does.

    `files` are CSV, TSV or xlsx. `moves` gives the move for each code in them, `{0: "rock"}`, and
    `columns` the heading for each role, `{"player": "Who"}`. `by` is a column whose groups are
    compared. `players` are the specs to replay. `progress(label, total)` gives a context manager,
    which yields a function to call with each amount of work done.
    """
    from outread.analysis import layout, steps

    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    table = steps.table_of(game)
    specs = steps.check_players([players] if isinstance(players, str) else players, table)
    codes = {str(code): move for code, move in (moves or {}).items()}
    options = layout.ReadOptions(codes, columns or {}, by or None, seat, same_people, encoding)
    log = steps.read_log(paths, table, options, progress)
    return steps.analyze_log(log, table, options.by, specs, seed, workers, progress)
