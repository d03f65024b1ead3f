"""Games that are in no catalog, and that resemble none of those that are."""

from dataclasses import dataclass

import numpy as np

from outread import Game, Outcome, State
from outread.core.game import leader


class Morra(Game):
    """Both show fingers, for three rounds. Seat 0 scores an even sum, and seat 1 an odd one."""

    name = family = spec = "morra"
    simultaneous = True
    most_rounds = 3

    def start(self, seed=0):
        return MorraState()

    def numbered_moves(self, seat):
        return "1", "2", "3"


@dataclass(frozen=True)
class MorraState(State):
    """Three fingers may be shown only after the first round."""

    sums: tuple[int, ...] = ()

    @property
    def to_move(self):
        return (0, 1) if len(self.sums) < Morra.most_rounds else ()

    @property
    def scores(self):
        return tuple(sum(each for each in self.sums if each % 2 == seat) for seat in (0, 1))

    @property
    def outcome(self):
        return None if self.to_move else Outcome(leader(self.scores), self.scores, "three rounds")

    @property
    def is_opening(self):
        return not self.sums

    def legal_moves(self, seat):
        return ("1", "2", "3")[: 3 if self.sums else 2] if self.to_move else ()

    def view(self):
        return {"sums": list(self.sums)}

    def __str__(self):
        return f"Sums so far: {list(self.sums)}"

    def _advance(self, moves):
        return MorraState((*self.sums, sum(map(int, moves))))


class Race(Game):
    """Whoever takes the last of five steps wins."""

    name = family = spec = "race"
    simultaneous = False

    def start(self, seed=0):
        return RaceState(self.extra_turns)


class Sprint(Race):
    """After a walk, the same seat moves again."""

    name = spec = "sprint"
    extra_turns = True


@dataclass(frozen=True)
class RaceState(State):
    extra_turns: bool
    left: int = 5
    seat: int = 0
    last_mover: int = 1
    scores = (0, 0)

    @property
    def to_move(self):
        return (self.seat,) if self.left > 0 else ()

    @property
    def outcome(self):
        return None if self.to_move else Outcome(self.last_mover, self.scores, "the last step")

    def legal_moves(self, seat):
        return ("walk", "jump") if seat in self.to_move else ()

    def view(self):
        return {"left": self.left}

    def observation_tensor(self, seat):
        return np.array([max(self.left, 0) / 5])

    def __str__(self):
        return f"{self.left} steps are left"

    def _advance(self, moves):
        walked = moves == ("walk",)
        seat = self.seat if walked and self.extra_turns else 1 - self.seat
        return RaceState(self.extra_turns, self.left - (1 if walked else 2), seat, self.seat)


class First:
    """Always plays its first legal move."""

    def __init__(self, game, seat, seed):
        self.seat = seat

    def choose(self, state):
        return state.legal_moves(self.seat)[0]

    def observe(self, turn):
        pass
