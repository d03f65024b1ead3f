"""The JSON that `/api/opponents` takes and gives. The docstrings are the OpenAPI page's text."""

from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict  # Pydantic needs this one before Python 3.12.

from outread.core.explanation import Habit
from outread.hosting.menu import DEFAULT_GAME

Round = Annotated[int, Field(description="The opponent's round: the one that it last gave you.")]


def _body(**example: Any) -> ConfigDict:
    return ConfigDict(strict=True, extra="forbid", json_schema_extra={"examples": [example]})


class NewOpponent(BaseModel):
    """The arguments of Python's `Opponent`."""

    model_config = _body(game="rps", player="reader")

    game: Annotated[
        str | dict[str, Any],
        Field(description="The name of a table on this server, or one with the keys of a .toml."),
    ] = DEFAULT_GAME
    player: Annotated[str | None, Field(description="A built-in player; reader by default.")] = None
    seat: Annotated[int, Field(description="The opponent's: 0 for the rows, 1 for columns.")] = 0
    seed: Annotated[int | None, Field(description="Makes its play repeatable.")] = None


class Situation(BaseModel):
    """What holds in this round, and in no other."""

    model_config = _body(round=1, context={"range": "far", "health": 37})

    round: Round
    allowed: Annotated[list[str] | None, Field(description="The moves that it may play.")] = None
    person_allowed: Annotated[list[str] | None, Field(description="The person's moves.")] = None
    context: Annotated[
        dict[str, Any] | None,
        Field(description="Up to 16 names, each with a string, a boolean or a number."),
    ] = None
    payoffs: Annotated[
        list[Any] | None, Field(description="This round's table, in the game's shape.")
    ] = None


class Observation(BaseModel):
    model_config = _body(round=1, move="rock")

    round: Round
    move: Annotated[str | None, Field(description="The person's, or null if they made none.")]
    own: Annotated[
        str | None, Field(description="The opponent's, if it was not the one that it chose.")
    ] = None


class Difficulty(BaseModel):
    model_config = _body(difficulty=0.3)

    difficulty: Annotated[
        float, Field(description="-1 lets the person win, 0 is the equilibrium, 1 plays to win.")
    ]


class Opponent(TypedDict):
    """Whoever has the `id` can use it. `chosen` is the move that it has given for this `round`."""

    id: str
    round: int
    chosen: str | None
    game: dict[str, Any]
    player: str
    seat: int
    difficulty: float | None


class Choice(TypedDict):
    """The opponent's move."""

    round: int
    move: str


class NextRound(TypedDict):
    round: int


class Prediction(TypedDict):
    """The odds of the person's move in this round."""

    round: int
    odds: dict[str, float]


class Findings(TypedDict):
    """The habits found in `rounds` rounds, the surest first. `text` has them as sentences."""

    rounds: int
    habits: list[Habit]
    text: str
