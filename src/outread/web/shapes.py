"""The JSON that the API takes and gives. The docstrings here are the OpenAPI page's text."""

from typing import Annotated, Any, NotRequired

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypedDict  # Pydantic needs this one before Python 3.12.

from outread.core.explanation import Habit
from outread.hosting.host import LONGEST_RESPONSE_MS


class NewMatch(BaseModel):
    """Either `game`, `opponent` and `seat`, each of which may be left out, or `rematch_of`."""

    model_config = ConfigDict(
        strict=True,
        extra="forbid",
        json_schema_extra={"examples": [{"game": "rps:first_to=5", "opponent": "tdnn"}]},
    )

    game: Annotated[
        str | dict[str, Any] | None,
        Field(description="A spec such as rps:rounds=50, or a table with the keys of a .toml."),
    ] = None
    opponent: Annotated[str | None, Field(description="A built-in player's spec.")] = None
    seat: Annotated[
        int | None, Field(description="The person's: 1 in simultaneous games unless told, else 0.")
    ] = None
    rematch_of: Annotated[str | None, Field(description="The id of a finished match.")] = None


class NewMove(BaseModel):
    model_config = ConfigDict(
        strict=True, json_schema_extra={"examples": [{"round": 1, "move": "rock"}]}
    )

    round: Annotated[int, Field(description="The round of the last answer.")]
    move: Annotated[str, Field(description="In any letter case.")]
    response_ms: Annotated[
        int | None,
        Field(ge=0, le=LONGEST_RESPONSE_MS, description="How long the person took, if known."),
    ] = None


class Played(TypedDict):
    """A round, with null for what does not apply."""

    round: int
    move: str | None
    opponent_move: str | None
    salt: str | None
    commitment: str | None


class Outcome(TypedDict):
    """`winner` is a seat, or null for a draw."""

    winner: int | None
    scores: list[float]
    reason: str


class Insight(TypedDict):
    """What the machine made of the rounds played. It holds nothing about a move still sealed.

    `scores` has the scores after each turn, and `expected` the odds that the machine gave the
    person's moves in each round. `reasons` are for its last move.
    """

    scores: list[list[float]]
    expected: list[dict[str, float] | None]
    reasons: dict[str, Any] | None
    habits: list[Habit] | None
    rounds_watched: int


class Match(TypedDict):
    """A match from the person's seat. While `waiting`, the other side has yet to move: poll."""

    id: str
    seat: int
    round: int
    commitment: str | None
    legal_moves: list[str]
    view: dict[str, Any]
    waiting: bool
    scores: list[float]
    outcome: Outcome | None
    game: str | dict[str, Any]
    opponent: str
    simultaneous: bool
    earlier_matches: int
    played: NotRequired[Played]
    rounds: NotRequired[list[Played]]
    insight: NotRequired[Insight]


class Hint(TypedDict):
    round: int
    move: str


class Problem(TypedDict):
    """One line that names the cause."""

    detail: str
