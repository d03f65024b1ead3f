"""What outside bots have in common: their time limits, and how their answers are judged."""

from typing import Protocol, runtime_checkable

from outread.core.errors import Forfeit, IllegalMove
from outread.core.game import State

NAME = "the bot"
MOVE_SECONDS = 10.0
MOVES_TO_START = 3
LEAST_START_SECONDS = 5.0

ENVIRONMENT = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1"}
"""So that a Python bot's sets have one order, and its last words are not lost in a buffer."""

BOT_SEEDS = 1 << 31  # NumPy's global generator and C's take no more.


@runtime_checkable
class Prints(Protocol):
    def take_output(self) -> str:
        """The end of what it has printed since the last call."""


def start_seconds(move_seconds: float) -> float:
    """The time that a bot has to load."""
    return max(MOVES_TO_START * move_seconds, LEAST_START_SECONDS)


def legal_answer(state: State, seat: int, answer: str) -> str:
    try:
        return state.read_move(seat, answer)
    except IllegalMove as error:
        raise Forfeit(f"{NAME} played an illegal move: {error}") from None
