"""The keys of a study file, and what each may hold."""

from collections.abc import Iterable
from decimal import ROUND_HALF_UP, Decimal
from functools import cached_property
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from outread import catalog
from outread.core.errors import SpecError, not_one_of, quoted
from outread.core.game import Game, Json, Outcome
from outread.core.specs import DEFAULT
from outread.hosting.matches.seating import Insight, Terms, Timing
from outread.hosting.menu import DEFAULT_GAME, PERSON
from outread.hosting.storage.people import typed

LONGEST_ANSWER = 2_000
CENT = Decimal("0.01")


def _name(text: str) -> str:
    if not (0 < len(text) <= 60 and all(char.isalnum() or char in "_-." for char in text)):
        raise ValueError(f"{quoted(text)} is not a name; expected letters, digits, _ or -")
    return text


def _ascending(pair: list[float]) -> list[float]:
    if len(pair) != 2 or pair[0] > pair[1]:
        raise ValueError("expected two numbers, the lower first")
    return pair


Name = Annotated[str, AfterValidator(_name)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True)]
Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
Money = Annotated[float, Field(ge=-1e6, le=1e6)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Condition(Section):
    """Once a file has been read, its specs are resolved, and `show` and `partner` filled in."""

    game: Any = DEFAULT_GAME
    opponent: str = DEFAULT
    matches: Annotated[int, Field(ge=1, le=100)] = 1
    seat: Annotated[int, Field(ge=0, le=1)] | None = None
    adviser: str | None = None
    partner: str | None = None
    told: Annotated[Line, Field(max_length=40)] = "Opponent"
    instructions: Prose = ""
    show: list[Insight] | None = None
    round_seconds: Seconds | None = None
    reply_seconds: (
        Annotated[list[Annotated[float, Field(ge=0, le=600)]], AfterValidator(_ascending)] | None
    ) = None
    wait_seconds: Seconds = 300
    patience_seconds: Seconds = 120

    @cached_property
    def rules(self) -> Game:
        return catalog.make_hosted_game(self.game)

    @property
    def is_paired(self) -> bool:
        return self.opponent == PERSON

    @property
    def terms(self) -> Terms:
        return Terms(self.told, self.show or [])

    @property
    def timing(self) -> Timing:
        return Timing(self.round_seconds, self.patience_seconds, self.reply_seconds)


class Question(Section):
    """A choice among `options`, a whole number within `range`, or else free text."""

    name: Name
    text: Line
    options: Annotated[list[Line | int], Field(min_length=2, max_length=50)] | None = None
    range: Annotated[list[int], AfterValidator(_ascending)] | None = None
    optional: bool = False

    def read(self, given: str) -> str | int | None:
        text = typed(given)
        if not text:
            if self.optional:
                return None
            raise SpecError("this question needs an answer")
        if self.options:
            choices = {typed(str(option)): option for option in self.options}
            if text not in choices:
                raise SpecError(not_one_of(text, "an option", choices))
            return choices[text]
        if self.range:
            return _whole_number(text, *self.range)
        if len(text) > LONGEST_ANSWER:
            raise SpecError(f"an answer may have at most {LONGEST_ANSWER:,} characters")
        return text


class Bonus(Section):
    per_point: Money = 0
    per_rival_point: Money = 0
    per_win: Money = 0
    most: Annotated[Money, Field(ge=0)] | None = None
    currency: Prose = ""

    def earned(self, results: Iterable[tuple[int, Outcome]]) -> float:
        """For these seats and outcomes, to the cent, and never below nothing."""
        total = Decimal(0)
        for seat, outcome in results:
            total += _exact(self.per_point) * _exact(outcome.scores[seat])
            total += _exact(self.per_rival_point) * _exact(outcome.scores[1 - seat])
            total += _exact(self.per_win) * (outcome.winner == seat)
        if self.most is not None:
            total = min(total, _exact(self.most))
        return float(max(Decimal(0), total).quantize(CENT, ROUND_HALF_UP))


class Completion(Section):
    code: Line | None = None
    redirect: Line | None = None


class Recruiter(Section):
    """The names in the address that a recruiter sends people to. These are Prolific's."""

    id: Name = "PROLIFIC_PID"
    also: Annotated[list[Name], Field(max_length=10)] = ["STUDY_ID", "SESSION_ID"]
    required: bool = False

    @property
    def names(self) -> list[str]:
        return [self.id, *self.also]


class Protocol(Section):
    """What may not change once people have joined."""

    instructions: Prose = ""
    conditions: Annotated[dict[Name, Condition], Field(min_length=1, max_length=100)]
    questions: Annotated[list[Question], Field(max_length=20)] = []
    bonus: Bonus | None = None

    @property
    def protocol(self) -> Json:
        return self.model_dump(include=set(Protocol.model_fields))


class Design(Protocol):
    name: Line
    title: Line = "A study of how people play"
    consent: Annotated[Prose, Field(min_length=1)]
    debriefing: Prose = ""
    completion: Completion = Completion()
    recruiter: Recruiter = Recruiter()


def _exact(number: float) -> Decimal:
    return Decimal(f"{number:.12g}")


def _whole_number(text: str, low: int, high: int) -> int:
    try:
        if low <= (number := int(text)) <= high:
            return number
    except ValueError:
        pass
    raise SpecError(f"expected a whole number from {low} to {high}")
