"""The one match loop."""

from collections.abc import Sequence
from dataclasses import dataclass

from outread.core.errors import Forfeit, SpecError
from outread.core.game import SEATS, Game, Outcome, State, Turn
from outread.core.player import Player
from outread.core.seeds import resolve_seed


@dataclass(frozen=True, slots=True)
class Match:
    """A finished match."""

    turns: tuple[Turn, ...]
    outcome: Outcome


def play_match(game: Game, players: Sequence[Player], seed: int | None = None) -> Match:
    """Play one match between two players, given by seat.

    Nobody observes a turn until everybody has chosen, or sees a draw to come. A player that raises
    `Forfeit` loses; any other error, an illegal move included, is the caller's. The players stay
    open, to play again.
    """
    if len(players) != len(SEATS):
        raise SpecError(f"a match needs two players, got {len(players)}")
    state = game.start(resolve_seed(seed))
    shown = state.public()
    turns: list[Turn] = []
    while (outcome := state.outcome) is None:
        try:
            moves = []
            for seat in state.to_move:
                moves.append(players[seat].choose(shown))  # noqa: PERF401  # `seat` is read below
            turn = state.turn(*moves)
            turns.append(turn)
            state = turn.after
            seen = Turn(shown, turn.moves, shown := state.public())
            for seat in SEATS:
                players[seat].observe(seen)
        except Forfeit as forfeit:
            return Match(tuple(turns), _forfeited(state, seat, forfeit))
    return Match(tuple(turns), outcome)


def has_chance(game: Game) -> bool:
    """Whether the game itself makes draws, which is so if it has some to hide."""
    start = game.start()
    return start.public() is not start


def _forfeited(state: State, seat: int, cause: Forfeit) -> Outcome:
    return Outcome(1 - seat, state.scores, f"seat {seat} forfeits: {cause}", forfeit=True)
