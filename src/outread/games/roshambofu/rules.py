"""The rules of RoShamBoFu, from Marple's "Automated Agent for the Game RoShamBoFu".

Each of six rounds puts 3 points in a pot, which the round's winner takes and a tie carries over.
One hand is bad, and the other two earn 2 points whenever they are thrown. The paper is silent on
the rest: here the bad hand is drawn anew each round, all six rounds are played, a pot left after
the last one is lost, and equal scores are a draw.
"""

from dataclasses import dataclass, field
from typing import NamedTuple

from outread.core.game import SEATS, Game, Json, Outcome, Scores, State, leader
from outread.core.seeds import derive_seed

HANDS = ("rock", "paper", "scissors")
"""Each hand beats the one before it."""

ROLES = ("the bad hand", "the hand that beats the bad one", "the hand that loses to the bad one")
"""The paper's a0, a1 and a2: a hand's place relative to the bad one. They beat in the same order."""

BAD = 0
ROUNDS = 6
STAKE = 3
BONUS = 2


def role_of(hand: str, bad_hand: str) -> int:
    return (HANDS.index(hand) - HANDS.index(bad_hand)) % len(HANDS)


def hand_of(role: int, bad_hand: str) -> str:
    return HANDS[(HANDS.index(bad_hand) + role) % len(HANDS)]


def earnings(own: int, rival: int, pot: int) -> int:
    """The points for throwing one role against another."""
    beats = (own - rival) % len(HANDS) == 1
    return (pot if beats else 0) + (0 if own == BAD else BONUS)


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

    @property
    def spec(self) -> str:
        return self.name

    def start(self, seed: int = 0) -> "RoShamBoFuState":
        draws = (derive_seed(seed, "bad hand", number) for number in range(ROUNDS))
        return deal(*(HANDS[draw % len(HANDS)] for draw in draws))


def deal(*bad_hands: str) -> "RoShamBoFuState":
    """The first state of a match whose six bad hands are given."""
    return RoShamBoFuState((), STAKE, (0, 0), bad_hands)


@dataclass(frozen=True, slots=True)
class RoShamBoFuState(State):
    played: tuple[Round, ...]
    pot: int
    _scores: tuple[int, int]
    _bad_hands: tuple[str, ...] = field(repr=False, compare=False)

    @property
    def bad_hand(self) -> str | None:
        """The hand that earns no bonus in this round; None when the match is over."""
        return self._bad_hands[len(self.played)] if self.to_move else None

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

    def legal_moves(self, seat: int) -> tuple[str, ...]:
        return HANDS if seat in self.to_move else ()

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

    def __str__(self) -> str:
        if not self.to_move:
            return f"All {ROUNDS} rounds are played"
        return (
            f"Round {len(self.played) + 1} of {ROUNDS}. The pot is {self.pot}. "
            f"The bad hand is {self.bad_hand}: the other two earn {BONUS}, win or lose."
        )

    def _advance(self, moves: tuple[str, ...]) -> "RoShamBoFuState":
        bad_hand = self._bad_hands[len(self.played)]
        first, second = (role_of(move, bad_hand) for move in moves)
        points = earnings(first, second, self.pot), earnings(second, first, self.pot)
        played = (*self.played, Round(bad_hand, self.pot, moves, points))
        carried = self.pot if first == second else 0
        return RoShamBoFuState(
            played,
            carried + STAKE if len(played) < ROUNDS else 0,
            (self._scores[0] + points[0], self._scores[1] + points[1]),
            self._bad_hands,
        )
