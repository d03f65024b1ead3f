"""The unit of work in the arena: two fresh players, who keep their seats for a series of games."""

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from outread.arena.executors import in_order
from outread.catalog import make_player
from outread.core.errors import SpecError
from outread.core.files import write_text
from outread.core.game import Game
from outread.core.match import Match, play_match
from outread.core.player import closing
from outread.core.seeds import derive_seed

JOBS_PER_WORKER = 64
MOST_SERIES_PER_JOB = 50


class GameResult(NamedTuple):
    """One game from A's side. `points` is 1, 0.5 or 0, and `margin` is A's score less B's."""

    number: int
    points: float
    margin: float
    forfeit: str | None


@dataclass(frozen=True)
class Pairing:
    """A against B. Everything about a series follows from this and its number."""

    game: Game
    a: str
    b: str
    seed: int
    series_length: int = 1
    records: Path | None = None

    def play_series(self, series: int) -> list[GameResult]:
        """Play the series with this number. A has seat 0 in the even ones."""
        seat = series % 2
        numbers = range(series * self.series_length, (series + 1) * self.series_length)
        with (
            closing(make_player(self.a, self.game, seat, derive_seed(self.seed, "a", series))) as a,
            closing(
                make_player(self.b, self.game, 1 - seat, derive_seed(self.seed, "b", series))
            ) as b,
        ):
            players = [b, a] if seat else [a, b]
            return [
                self._result(
                    number, seat, play_match(self.game, players, derive_seed(self.seed, number))
                )
                for number in numbers
            ]

    def _result(self, number: int, seat: int, match: Match) -> GameResult:
        outcome = match.outcome
        if self.records:
            self._save(self.records, number, [self.b, self.a] if seat else [self.a, self.b], match)
        points = 0.5 if outcome.winner is None else float(outcome.winner == seat)
        margin = outcome.scores[seat] - outcome.scores[1 - seat]
        return GameResult(number, points, margin, outcome.reason if outcome.forfeit else None)

    def _save(self, folder: Path, number: int, names: Sequence[str], match: Match) -> None:
        record = self.game.record(match.turns, match.outcome, names)
        if record is None:
            raise SpecError(f"{self.game.name} has no record format; SGF is for Go")
        write_text(folder / f"game-{number + 1:04}{record.suffix}", record.text)


def play_many(
    pairing: Pairing, count: int, executor: Executor, workers: int
) -> Iterator[list[GameResult]]:
    """The results of `count` series, in order, the same whatever the number of workers."""
    size = min(count // (workers * JOBS_PER_WORKER) + 1, MOST_SERIES_PER_JOB)
    jobs = (range(first, min(first + size, count)) for first in range(0, count, size))
    return chain.from_iterable(
        in_order(executor, partial(_play_job, pairing), jobs, ahead=4 * workers)
    )


def _play_job(pairing: Pairing, job: range) -> list[list[GameResult]]:
    return [pairing.play_series(series) for series in job]
