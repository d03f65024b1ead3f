"""What a player is, what else it may offer, and the one that plays every game."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, runtime_checkable

from outread.core.game import Game, Json, State, Turn
from outread.core.reasons import AT_RANDOM, in_words
from outread.core.seeds import Dice


class Player(Protocol):
    """Any object with these two methods.

    `choose` learns nothing, so that a player can be rebuilt from its turns through `observe` alone.
    A class may set `quick = True` to declare that it answers in microseconds and holds little
    memory. A server then runs it inside the request, and keeps many like it.
    It may set `guesses = False` to declare that its play does not depend on a guess at its rival's
    move. No page then says that it expected one, whatever `predict` returns.
    """

    def choose(self, state: State, /) -> str: ...

    def observe(self, turn: Turn, /) -> None: ...


@runtime_checkable
class HasPolicy(Protocol):
    def policy(self, state: State, /) -> dict[str, float]:
        """The odds of its own next move."""


@runtime_checkable
class Predicts(Protocol):
    def predict(self, state: State, /) -> dict[str, float]:
        """The odds of its rival's next move."""


@runtime_checkable
class GivesReasons(Protocol):
    def reasons(self, state: State, /) -> Json:
        """Why it moves as it does in `state`, for a page to draw.

        The key `kind` names the picture, and `summary` says the same in a sentence. Reasons give a
        move away, so they are shown only once the round has been played.
        """


@runtime_checkable
class Closes(Protocol):
    def close(self) -> None:
        """Let go of its processes and files. Closing twice does no harm."""


def close(player: Player) -> None:
    if isinstance(player, Closes):
        player.close()


@contextmanager
def closing(player: Player) -> Iterator[Player]:
    try:
        yield player
    finally:
        close(player)


class RandomPlayer:
    """Plays each legal move equally often."""

    quick = True

    def __init__(self, game: Game, seat: int, seed: int) -> None:
        self.seat = seat
        self.dice = Dice(seed)

    def policy(self, state: State) -> dict[str, float]:
        moves = state.legal_moves(self.seat)
        return {move: 1 / len(moves) for move in moves}

    def reasons(self, state: State) -> Json:
        return in_words(AT_RANDOM)

    def choose(self, state: State) -> str:
        return self.dice.pick(state.legal_moves(self.seat))

    def observe(self, turn: Turn) -> None:
        self.dice.next_turn()
