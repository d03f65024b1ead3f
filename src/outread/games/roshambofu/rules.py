"""The rules of RoShamBoFu, from Marple's "Automated Agent for the Game RoShamBoFu".

Each of six rounds puts 3 points in a pot, which the round's winner takes and a tie carries over.
One hand is bad, and the other two earn 2 points whenever they are thrown. The paper is silent on
the rest: here the bad hand is drawn anew each round, all six rounds are played, a pot left after
the last one is lost, and equal scores are a draw.
"""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Array, Floats
from outread.core.errors import IllegalMove
from outread.core.game import SEATS, Game, Json, Outcome, Scores, State, Watcher, find_move, leader
from outread.core.seeds import derive_seed
from outread.games.roshambofu.watcher import HandWatcher

HANDS = ("rock", "paper", "scissors")
"""Each hand beats the one before it."""

ROLES = ("the bad hand", "the hand that beats the bad one", "the hand that loses to the bad one")
"""The paper's a0, a1 and a2: a hand's place relative to the bad one. Each beats the one before."""

BAD = 0
ROUNDS = 6
STAKE = 3
BONUS = 2


def role_of(hand: str, bad_hand: str) -> int:
    return (HANDS.index(hand) - HANDS.index(bad_hand)) % len(HANDS)


def earnings(own: int, rival: int, pot: int) -> int:
    """The points for throwing one role against another."""
    beats = (own - rival) % len(HANDS) == 1
    return (pot if beats else 0) + (0 if own == BAD else BONUS)


def gain(own: int, rival: int, pot: int) -> int:
    return earnings(own, rival, pot) - earnings(rival, own, pot)


def rewards(pot: int) -> Floats:
    """The paper's figure 1: `[own, rival]` is the points that one role gains on the other."""
    roles = range(len(ROLES))
    return np.array([[gain(own, rival, pot) for rival in roles] for own in roles], np.float64)


def one_round_mix(pot: int) -> Floats:
    """The equilibrium for the points of one round: the paper's (1/3, 1/9, 5/9) for a pot of 3."""
    return np.array([share / (3 * pot) for share in (pot, pot - BONUS, pot + BONUS)])


class Round(NamedTuple):
    """A round that has been played. `hands` and `points` go by seat."""

    bad_hand: str
    pot: int
    hands: tuple[str, ...]
    points: tuple[int, int]

    def role(self, seat: int) -> int:
        return role_of(self.hands[seat], self.bad_hand)


class RoShamBoFu(Game):
    name = family = "roshambofu"
    simultaneous = True
    most_rounds = ROUNDS

    @property
    def spec(self) -> str:
        return self.name

    def start(self, seed: int = 0) -> "RoShamBoFuState":
        draws = (derive_seed(seed, "bad hand", number) for number in range(ROUNDS))
        first, *later = (HANDS[draw % len(HANDS)] for draw in draws)
        return RoShamBoFuState(bad_hand=first, _later_bad_hands=tuple(later))

    def worst_lead(self, seat: int, seed: int) -> float:
        """Each round is lost with the bad hand."""
        return -ROUNDS * (STAKE + BONUS)

    def watch(self, seat: int) -> Watcher:
        return HandWatcher(seat, HANDS, ROLES, one_round_mix(STAKE), role_of)


@dataclass(frozen=True, slots=True)
class RoShamBoFuState(State):
    """With no arguments, the start of a match that is dealt elsewhere: see `with_bad_hand`."""

    played: tuple[Round, ...] = ()
    pot: int = STAKE
    _scores: tuple[int, int] = (0, 0)
    bad_hand: str | None = None
    """The hand that earns no bonus in this round; None when the match is over."""
    _later_bad_hands: tuple[str, ...] = field(default=(), repr=False, compare=False)

    def with_bad_hand(self, hand: str) -> "RoShamBoFuState":
        """This round with a bad hand that was read from a screen or a file."""
        return RoShamBoFuState(self.played, self.pot, self._scores, HANDS[find_move(hand, HANDS)])

    def by_hand(self, role_odds: Floats) -> dict[str, float]:
        """Odds over the roles, as odds over the hands that have those roles in this round."""
        return {hand: float(role_odds[self.role_of(hand)]) for hand in HANDS}

    def role_of(self, hand: str) -> int:
        return role_of(hand, self._dealt())

    def hand_of(self, role: int) -> str:
        return HANDS[(HANDS.index(self._dealt()) + role) % len(HANDS)]

    @property
    def to_move(self) -> tuple[int, ...]:
        return SEATS if len(self.played) < ROUNDS else ()

    @property
    def scores(self) -> Scores:
        return self._scores

    @property
    def outcome(self) -> Outcome | None:
        if self.to_move:
            return None
        return Outcome(leader(self._scores), self._scores, f"the score after round {ROUNDS}")

    @property
    def is_opening(self) -> bool:
        return not self.played

    def legal_moves(self, seat: int) -> tuple[str, ...]:
        return HANDS if seat in self.to_move else ()

    def public(self) -> "RoShamBoFuState":
        """A player that looks ahead finds this round's bad hand in every later round."""
        if not self._later_bad_hands:
            return self
        return replace(self, _later_bad_hands=(self._dealt(),) * len(self._later_bad_hands))

    def view(self) -> Json:
        return {
            "rounds": ROUNDS,
            "pot": self.pot,
            "bad_hand": self.bad_hand,
            "bonus": BONUS,
            "played": [
                {"bad_hand": bad_hand, "pot": pot, "hands": list(hands), "points": list(points)}
                for bad_hand, pot, hands, points in self.played
            ],
        }

    def observation_tensor(self, seat: int) -> Array:
        """The bad hand, one-hot, and then the round, pot and scores as shares of their most."""
        shares = [len(self.played) / ROUNDS, self.pot / (ROUNDS * STAKE)]
        shares += [self.scores[side] / (ROUNDS * (STAKE + BONUS)) for side in (seat, 1 - seat)]
        return np.array([*(hand == self.bad_hand for hand in HANDS), *shares])

    def __str__(self) -> str:
        if not self.to_move:
            return f"All {ROUNDS} rounds are played"
        return (
            f"Round {len(self.played) + 1} of {ROUNDS}. The pot is {self.pot}. "
            f"The bad hand is {self.bad_hand}: the other two earn {BONUS}, win or lose."
        )

    def _advance(self, moves: tuple[str, ...]) -> "RoShamBoFuState":
        first, second = map(self.role_of, moves)
        points = earnings(first, second, self.pot), earnings(second, first, self.pot)
        played = (*self.played, Round(self._dealt(), self.pot, moves, points))
        carried = self.pot if first == second else 0
        return RoShamBoFuState(
            played,
            carried + STAKE if len(played) < ROUNDS else 0,
            (self._scores[0] + points[0], self._scores[1] + points[1]),
            next(iter(self._later_bad_hands), None),
            self._later_bad_hands[1:],
        )

    def _dealt(self) -> str:
        if self.bad_hand is None:
            raise IllegalMove(
                "the bad hand is not dealt yet" if self.to_move else "the match is over"
            )
        return self.bad_hand
