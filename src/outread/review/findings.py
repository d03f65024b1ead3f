"""What a review found. Chances run from 0 to 1, and leads are in points after komi."""

from dataclasses import dataclass

from outread.core.game import Json
from outread.games.go.rules import SEAT_NAMES, GoState
from outread.games.go.sgf.reader import GameRecord

FORMAT_VERSION = 1


@dataclass(frozen=True, slots=True)
class Evaluation:
    """An engine's evaluation of a position, from Black's side."""

    black_wins: float
    lead: float

    def chance(self, seat: int) -> float:
        return 1 - self.black_wins if seat else self.black_wins

    def points(self, seat: int) -> float:
        return -self.lead if seat else self.lead

    @property
    def margin(self) -> str:
        return f"{'B' if self.lead >= 0 else 'W'}+{abs(self.lead):.1f}"


@dataclass(frozen=True, slots=True)
class ReviewedMove:
    """A move, the standing after it, and the move that the engine liked in its place."""

    number: int
    seat: int
    move: str
    standing: Evaluation
    best: str

    @property
    def colour(self) -> str:
        return SEAT_NAMES[self.seat]

    def as_json(self) -> Json:
        return {
            "number": self.number,
            "colour": self.colour.lower(),
            "move": self.move,
            "black_wins": round(self.standing.black_wins, 4),
            "lead": round(self.standing.lead, 1),
            "best": self.best,
        }


@dataclass(frozen=True, slots=True)
class Mistake:
    """A move beside a better one, which begins `line`. Both were searched equally hard."""

    played: ReviewedMove
    position: GoState
    line: tuple[str, ...]
    with_played: Evaluation
    with_better: Evaluation

    @property
    def better(self) -> str:
        return self.line[0]

    @property
    def chance(self) -> float:
        return self.with_played.chance(self.played.seat)

    @property
    def better_chance(self) -> float:
        return self.with_better.chance(self.played.seat)

    @property
    def loss(self) -> float:
        return self.better_chance - self.chance

    @property
    def points_lost(self) -> float:
        return self.with_better.points(self.played.seat) - self.with_played.points(self.played.seat)

    @property
    def sentence(self) -> str:
        return (
            f"{self.played.move} leaves {self.played.colour} a winning chance of "
            f"{self.chance:.0%}, where {self.better} keeps {self.better_chance:.0%}."
        )

    def as_json(self) -> Json:
        return {
            "number": self.played.number,
            "colour": self.played.colour.lower(),
            "move": self.played.move,
            "chance": round(self.chance, 4),
            "better": self.better,
            "better_chance": round(self.better_chance, 4),
            "loss": round(self.loss, 4),
            "points_lost": round(self.points_lost, 1),
            "line": list(self.line),
        }


@dataclass(frozen=True, slots=True)
class Review:
    """`start` is the standing before the first move. `mistakes` has the worst first."""

    record: GameRecord
    player: str
    start: Evaluation
    moves: list[ReviewedMove]
    mistakes: list[Mistake]
    notes: list[str]

    @property
    def title(self) -> str:
        sides = zip(self.record.names, self.record.ranks, SEAT_NAMES, strict=True)
        return " against ".join(f"{name or colour} {rank}".strip() for name, rank, colour in sides)

    @property
    def facts(self) -> list[str]:
        record = self.record
        facts = [
            f"{record.size}×{record.size}",
            f"komi {record.komi:g}",
            f"{record.handicap} handicap stones" if record.handicap > 1 else "",
            "1 move" if len(self.moves) == 1 else f"{len(self.moves)} moves",
            f"result {record.result}" if record.result.strip("?") else "",
            record.date,
        ]
        return [fact for fact in facts if fact]

    def as_json(self) -> Json:
        record = self.record
        return {
            "format": FORMAT_VERSION,
            "size": record.size,
            "komi": record.komi,
            "handicap": record.handicap,
            "black": record.names[0],
            "white": record.names[1],
            "result": record.result,
            "date": record.date,
            "player": self.player,
            "notes": self.notes,
            "black_wins": round(self.start.black_wins, 4),
            "moves": [move.as_json() for move in self.moves],
            "mistakes": [mistake.as_json() for mistake in self.mistakes],
        }
