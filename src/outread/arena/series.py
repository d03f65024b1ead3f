"""The unit of work in the arena: two fresh players, who keep their seats for a series of games."""

import time
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import blake2b
from pathlib import Path
from typing import NamedTuple

from outread.arena.executors import JOBS_PER_WORKER, in_order
from outread.arena.rules import USUAL_RULES, Rules
from outread.arena.seats import Seated, random_opening
from outread.arena.transcripts import transcript_of
from outread.arena.worker import HOSTS, local_spec
from outread.bridges.processes.bots import MoveTimes
from outread.catalog import make_entrant
from outread.core.errors import SpecError
from outread.core.files import write_text
from outread.core.game import Game, GameFile, Json, Scores
from outread.core.match import Match, play_match
from outread.core.player import closing
from outread.core.seeds import derive_seed

JOB_SECONDS = 0.2
"""Long enough to hide the cost of sending a job, and short enough to lose in a crash."""

MOST_SERIES_PER_JOB = 500


class GameResult(NamedTuple):
    """One game from A's side. `points` is 1, 0.5 or 0, and `margin` is A's score less B's.

    `forfeit` is why the loser forfeited, if it did. Games with the same `digest` went the same way.
    Where both can gain, `payoffs` are what A and B earned a round. `times` are A's and B's too.
    """

    number: int
    points: float
    margin: float
    forfeit: str | None
    digest: str
    payoffs: Scores | None = None
    transcript: Json | None = None
    record: GameFile | None = None
    times: tuple[MoveTimes, MoveTimes] | None = None


@dataclass(frozen=True)
class Pairing:
    """A against B. Everything about a series follows from this and its number."""

    game: Game
    a: str
    b: str
    seed: int
    series_length: int = 1
    records: Path | None = None
    rules: Rules = USUAL_RULES
    transcribe: bool = False
    kept_hosts: int = 0
    """How many bots' processes a worker should keep, if it goes round more than the usual few."""

    def play_series(self, series: int) -> list[GameResult]:
        """Play the series with this number. A has seat 0 in the even ones, unless it is fixed."""
        HOSTS.make_room(self.kept_hosts)
        numbers = range(series * self.series_length, (series + 1) * self.series_length)
        seat = self.seat_in(numbers[0])
        with (
            self._enter(self.a, seat, derive_seed(self.seed, "a", series)) as a,
            self._enter(self.b, 1 - seat, derive_seed(self.seed, "b", series)) as b,
        ):
            return [self._play(number, seat, a, b) for number in numbers]

    def seat_in(self, number: int) -> int:
        """A's seat in the game with this number."""
        seats = self.rules.seats
        return seats[number // self.series_length % len(seats)]

    def with_forfeit_counted(self, result: GameResult) -> GameResult:
        """The result, with the worst margin that the game allows for a player that forfeited."""
        if not result.forfeit or self.game.general_sum:
            return result
        seat, seed = self.seat_in(result.number), derive_seed(self.seed, result.number)
        if result.points:
            margin = max(result.margin, 0 - self.game.worst_lead(1 - seat, seed))
        else:
            margin = min(result.margin, self.game.worst_lead(seat, seed))
        return result._replace(margin=float(margin))

    @contextmanager
    def _enter(self, spec: str, seat: int, seed: int) -> Iterator[Seated]:
        player = make_entrant(local_spec(spec), self.game, seat, seed, self.rules.for_players)
        with closing(player):
            yield Seated(player, spec)

    def _play(self, number: int, seat: int, a: Seated, b: Seated) -> GameResult:
        seed = derive_seed(self.seed, number)
        players, names = ([b, a], [self.b, self.a]) if seat else ([a, b], [self.a, self.b])
        opening = self._opening(number, seed)
        for player in players:
            player.begin(opening)
        match = play_match(self.game, players, seed)
        outcome = self.rules.judged(match.outcome)
        match = Match(match.turns, outcome)
        course = "\n".join(["\t".join(turn.moves) for turn in match.turns])
        earned = self.game.mean_payoffs(outcome, len(match.turns))
        result = GameResult(
            number,
            points=0.5 if outcome.winner is None else float(outcome.winner == seat),
            margin=outcome.scores[seat] - outcome.scores[1 - seat],
            forfeit=outcome.reason.partition(": ")[2] if outcome.forfeit else None,
            digest=blake2b(f"{seat}{outcome.scores}{course}".encode(), digest_size=8).hexdigest(),
            payoffs=(earned[seat], earned[1 - seat]) if self.game.general_sum else None,
            transcript=transcript_of(seed, names, players, match) if self.transcribe else None,
            record=self._record(names, match) if self.records else None,
            times=(a.times, b.times),
        )
        return self.with_forfeit_counted(result)

    def _opening(self, number: int, seed: int) -> list[str]:
        """Each opening is played once from each of A's seats."""
        if not self.rules.openings:
            return []
        series, place = divmod(number, self.series_length)
        shared = derive_seed(self.seed, "opening", series // len(self.rules.seats), place)
        return random_opening(self.game.start(seed), self.game, self.rules.openings, shared)

    def _record(self, names: Sequence[str], match: Match) -> GameFile:
        record = self.game.record(match.turns, match.outcome, names)
        if record is None:
            raise SpecError(f"{self.game.name} has no record format; SGF is for Go")
        return record


class SeriesRange(NamedTuple):
    """Some of a pairing's series, by number."""

    pairing: Pairing
    series: range


def play_ranges(
    ranges: Iterable[SeriesRange], executor: Executor, workers: int
) -> Iterator[list[GameResult]]:
    """The results of each series in order. Records are saved here, as workers may be far away."""
    sizer = _JobSizer()
    for done in in_order(executor, _play_job, sizer.jobs(ranges), ahead=JOBS_PER_WORKER * workers):
        sizer.learn(done)
        for results in done.results:
            for result in results:
                if done.records and result.record:
                    name = f"game-{result.number + 1:04}{result.record.suffix}"
                    write_text(done.records / name, result.record.text)
            yield results


class _JobResult(NamedTuple):
    range_number: int
    results: list[list[GameResult]]
    seconds: float
    records: Path | None


class _JobSizer:
    """Cuts ranges into jobs of about `JOB_SECONDS`, whether a game takes a minute or 50 µs."""

    def __init__(self) -> None:
        self.range_number, self.size = 0, 1

    def jobs(self, ranges: Iterable[SeriesRange]) -> Iterator[tuple[int, SeriesRange]]:
        for number, (pairing, left) in enumerate(ranges):
            self.range_number, self.size = number, 1
            while left:
                job, left = left[: self.size], left[self.size :]
                yield number, SeriesRange(pairing, job)

    def learn(self, done: _JobResult) -> None:
        if done.range_number == self.range_number:
            fitting = len(done.results) * JOB_SECONDS / max(done.seconds, 1e-6)
            # A quick forfeit says little about the next game, so jobs grow by steps.
            self.size = max(1, min(int(fitting), 2 * self.size, MOST_SERIES_PER_JOB))


def _play_job(job: tuple[int, SeriesRange]) -> _JobResult:
    range_number, (pairing, numbers) = job
    began = time.perf_counter()
    results = [pairing.play_series(series) for series in numbers]
    return _JobResult(range_number, results, time.perf_counter() - began, pairing.records)
