"""Beats the rival's favourite move.

    outread compare rps:rounds=100 py:examples/bots/favourite.py:Favourite biased

Run that from the top of the repository.
"""

from collections import Counter

from outread import State, Turn

BEATS = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


class Favourite:
    def __init__(self, seat: int) -> None:
        self.rival, self.seen = 1 - seat, Counter(["rock"])

    def choose(self, state: State) -> str:
        return BEATS[self.seen.most_common()[0][0]]

    def observe(self, turn: Turn) -> None:
        self.seen[turn.moves[self.rival]] += 1
