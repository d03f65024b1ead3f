"""A hosted match as one person's seat knows it. It never changes, so threads can share it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self, TypeAlias

from outread.core.game import Game, Json, Outcome, Scores, State, Turn, leader
from outread.hosting.limits import MOST_ROUNDS

Odds: TypeAlias = dict[str, float]


class Move(NamedTuple):
    """One seat's move. A machine's has its odds, and a salt if sealed; a person's has its time.

    Round N is the person's Nth move with the machine's answer. A machine that opens a board game
    does so in round 0.
    """

    round: int
    seat: int
    move: str
    made_at: float
    salt: str | None = None
    policy: Odds | None = None
    forecast: Odds | None = None
    response_ms: int | None = None


class Step(NamedTuple):
    """A turn without its states, which can be large: the moves, and the scores that they left."""

    moves: tuple[str, ...]
    scores: Scores


class Ending(NamedTuple):
    """The outcome, with the view of the state as it was counted."""

    outcome: Outcome
    view: Json


class Rival(NamedTuple):
    """The machine: its resolved spec, its seed, and the first place of the series it recalls."""

    player: str
    seed: int
    recalls_from: int = 0


class Setup(NamedTuple):
    """All that is fixed before the first move.

    `id` is the secret of the person in `seat`. `listing` is the game's name on this server, or None
    for a table sent inline. A match and its rematches share a `series`, at places 0, 1, 2...
    """

    id: str
    seat: int
    game: Game
    listing: str | None
    seed: int
    rival: Rival
    series: int
    place: int
    created_at: float


@dataclass(frozen=True, slots=True)
class HostedMatch:
    """`key` is its row in the store. `moves` are by seat, and include one that is still sealed."""

    key: int
    setup: Setup
    state: State
    moves: tuple[tuple[Move, ...], ...] = ((), ())
    steps: tuple[Step, ...] = ()
    played: tuple[int, ...] = (0, 0)
    ending: Ending | None = None

    @classmethod
    def at_start(cls, key: int, setup: Setup) -> Self:
        return cls(key, setup, setup.game.start(setup.seed))

    @property
    def rival_seat(self) -> int:
        return 1 - self.setup.seat

    @property
    def own_moves(self) -> tuple[Move, ...]:
        return self.moves[self.setup.seat]

    @property
    def rival_moves(self) -> tuple[Move, ...]:
        """The rival's moves that the person may see."""
        return self.moves[self.rival_seat][: self.played[self.rival_seat]]

    @property
    def sealed(self) -> Move | None:
        """The rival's move for this round, which the person may not."""
        unplayed = self.moves[self.rival_seat][self.played[self.rival_seat] :]
        return unplayed[0] if unplayed and not self.ending else None

    @property
    def round(self) -> int:
        return len(self.own_moves) + 1

    @property
    def played_out(self) -> bool:
        return not self.state.to_move or min(self.played) >= MOST_ROUNDS

    @property
    def waiting(self) -> bool:
        """Whether the host owes the next step: the machine's move, or the final count."""
        rival_is_due = self.rival_seat in self.state.to_move and not self.sealed
        return not self.ending and (self.played_out or rival_is_due)

    @property
    def updated_at(self) -> float:
        return max([self.setup.created_at, *(own[-1].made_at for own in self.moves if own)])

    def after(self, new_moves: Iterable[Move]) -> Self:
        """The match with these moves, played as far as they go. Known ones are passed over."""
        moves = [list(own) for own in self.moves]
        for move in new_moves:
            own = moves[move.seat]
            if not own or move.round > own[-1].round:
                own.append(move)
        state, steps, played = self.state, list(self.steps), list(self.played)
        while (seats := state.to_move) and all(played[seat] < len(moves[seat]) for seat in seats):
            turn = state.turn(*(moves[seat][played[seat]].move for seat in seats))
            state = turn.after
            steps.append(Step(turn.moves, state.scores))
            for seat in seats:
                played[seat] += 1
        return replace(
            self,
            state=state,
            moves=tuple(map(tuple, moves)),
            steps=tuple(steps),
            played=tuple(played),
        )

    def counted(self) -> Self:
        """A match that is played out, with its ending. Counting a Go board can take a second."""
        state = self.setup.game.settle(self.state) if self.state.outcome else self.state
        at_limit = Outcome(leader(state.scores), state.scores, f"the limit of {MOST_ROUNDS} rounds")
        return replace(self, ending=Ending(state.outcome or at_limit, state.view()))

    def forfeited(self, cause: str) -> Self:
        reason = f"the machine forfeits: {cause}"
        outcome = Outcome(self.setup.seat, self.state.scores, reason, forfeit=True)
        return replace(self, ending=Ending(outcome, self.state.view()))

    def turns(self) -> Iterator[Turn]:
        return replay(self.setup.game.start(self.setup.seed), self.steps)


def replay(state: State, steps: Iterable[Step]) -> Iterator[Turn]:
    for step in steps:
        turn = state.turn(*step.moves)
        state = turn.after
        yield turn
