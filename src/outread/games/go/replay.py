"""The positions of a record. Its rules may differ from ours, so ko and suicide are let through."""

from collections.abc import Iterator
from typing import NamedTuple

from outread.core.errors import IllegalMove
from outread.games.go.points import handicap_points, most_handicap
from outread.games.go.rules import LARGEST_KOMI, SEAT_NAMES, Go, GoState
from outread.games.go.sgf.reader import GameRecord, Move, SetUp


class Replay(NamedTuple):
    """`before[n]` and `after[n]` lie either side of a move, with its player to move in the first.

    `end` is the last position, which a record with no moves has too.
    """

    before: list[GoState]
    after: list[GoState]
    end: GoState


def replay(record: GameRecord) -> Replay:
    state = Go(size=record.size, komi=playable_komi(record.komi), dead="remove").start()
    before: list[GoState] = []
    after: list[GoState] = []
    for step in _with_handicap(record):
        if isinstance(step, SetUp):
            black, white, empty = (
                [vertex for vertex, owner in step.changes.items() if owner == seat]
                for seat in (0, 1, None)
            )
            state = state.with_stones(black=black, white=white, empty=empty)
            continue
        before.append(state.with_mover(step.seat))
        try:
            state = before[-1].force(step.vertex)
        except IllegalMove as error:
            raise IllegalMove(f"move {len(before)}, by {SEAT_NAMES[step.seat]}: {error}") from None
        after.append(state)
    if not before:
        white_starts = record.handicap > 1 if record.first_to_move is None else record.first_to_move
        state = state.with_mover(int(white_starts))
    return Replay(before, after, state)


def playable_komi(komi: float) -> float:
    """A komi beyond the rules' limit decides every game just as the limit does."""
    return max(-LARGEST_KOMI, min(komi, LARGEST_KOMI))


def _with_handicap(record: GameRecord) -> Iterator[Move | SetUp]:
    """Some records only count the handicap stones, and begin with White's move."""
    first = record.steps[0] if record.steps else None
    unplaced = first is None or (isinstance(first, Move) and first.seat == 1)
    if unplaced and record.handicap <= most_handicap(record.size):
        yield SetUp(dict.fromkeys(handicap_points(record.size, record.handicap), 0))
    yield from record.steps
