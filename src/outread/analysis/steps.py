"""From files to a result: read the log, examine each person, and sum up."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from outread.analysis.cells import Vocabulary, tidy
from outread.analysis.groups import summarise
from outread.analysis.layout import ReadOptions
from outread.analysis.log import Log, PersonRounds, arrange
from outread.analysis.people import Person, batches, examine
from outread.analysis.result import Analysis
from outread.analysis.rows import Rows
from outread.arena.executors import JOBS_PER_WORKER, in_order, open_executor
from outread.catalog import PLAYERS, GameSpec, default_player, make_game, resolve_player
from outread.core.errors import BadFile, SpecError, quoted
from outread.core.files import FilePath
from outread.core.game import check_seat
from outread.core.progress import Advance, Reporter
from outread.core.seeds import resolve_seed
from outread.games.matrix.rules import MatrixGame
from outread.prediction.habits.situations import MISSED

EVERY_PLAYER_UP_TO = 200_000
"""Rounds. By default, a longer log is replayed by the default player alone."""


def table_of(game: GameSpec) -> MatrixGame:
    table = make_game(game)
    if not isinstance(table, MatrixGame):
        raise SpecError(f"{table.name} is not a table of payoffs; expected rps or a .toml table")
    return table


def check_players(specs: Iterable[str] | None, game: MatrixGame) -> list[str] | None:
    """Refuse a bad spec before a long file is read. `all` and `none` stand for what they say."""
    if specs is None:
        return None
    lists = {"all": [*PLAYERS[game.family]], "none": []}
    named = [each for spec in specs for each in lists.get(spec, [spec])]
    for spec in named:
        resolve_player(spec, game)
    return [*dict.fromkeys(named)]


def read_log(
    paths: Sequence[FilePath], game: MatrixGame, options: ReadOptions, progress: Reporter
) -> Log:
    seat = None if options.seat is None else check_seat(options.seat)
    words = Vocabulary(game, options.moves, seat)
    rows = Rows(game.name, words, options)
    for path, label in zip(paths, _labels(paths), strict=True):
        rows.read(path, progress, label)
    layouts = [source.layout for source in rows.sources]
    if any(layout.round is None for layout in layouts):
        rows.notes.append("With no column of rounds, the rows were taken in their order.")
    seatless = any(len(layout.sides) == 1 and layout.seat is None for layout in layouts)
    if seatless and seat is None and not (words.symmetric or words.moves_tell_seats):
        rows.notes.append("People play the table's rows, seat 0; --seat 1 gives them its columns.")
    return arrange(rows)


def analyze_log(
    log: Log,
    game: MatrixGame,
    by: str | None,
    players: Sequence[str] | None,
    seed: int,
    workers: int,
    progress: Reporter,
) -> Analysis:
    notes = list(log.notes)
    if players is None and log.rounds > EVERY_PLAYER_UP_TO:
        players = [default_player(game)]
        notes.append(f"In so long a log only {players[0]} is replayed; --player all adds the rest.")
    elif players is None:
        players = [*PLAYERS[game.family]]
    if all((record.rival_moves == MISSED).all() for record in log.records):
        notes.append(
            "The log has one side only: nothing is said of wins and losses, "
            "and in replay our players answer with moves of their own."
        )
    for name, count in log.left_out.items():
        notes.append(f"Rows of another game, {quoted(name)}, were left out: {count:,}.")
    examine_batch = partial(examine, game, players, resolve_seed(seed))
    with progress("Finding habits and replaying", log.rounds) as advance:
        people = tuple(_examine_all(examine_batch, batches(log.records), workers, advance))
    groups, comparisons = summarise(people)
    return Analysis(game.name, by, people, groups, comparisons, log.left_out, tuple(notes))


def _examine_all(
    task: partial[list[Person]], jobs: Iterable[list[PersonRounds]], workers: int, advance: Advance
) -> Iterator[Person]:
    if workers < 1:
        raise SpecError(f"workers cannot be {workers}; expected 1 or more")
    if workers == 1:
        for job in jobs:
            yield from task(job, advance)
        return
    with open_executor(workers) as executor:
        for people in in_order(executor, task, jobs, ahead=JOBS_PER_WORKER * workers):
            advance(sum(person.rounds for person in people))
            yield from people


def _labels(paths: Sequence[FilePath]) -> list[str]:
    """The shortest names that tell the files apart."""
    if not paths:
        raise BadFile("there is no file to analyze")
    seen = set()
    for path in paths:
        if (real := Path(path).resolve()) in seen:
            raise BadFile(f"{path}: the file is given twice, so its rounds would be repeated")
        seen.add(real)
    stems = [Path(path).stem for path in paths]
    return [tidy(name) for name in (stems if len(set(stems)) == len(paths) else map(str, paths))]
