"""The situations in which a move is counted: after each round, at each place in a cycle, and so on.

Every situation has a number, and a tally has a row of move counts for each.
"""

import numpy as np

from outread.core.arrays import Ints

MISSED = -1
"""Stands for a move that was not made or not logged, and for a situation that does not arise."""

LONGEST_LAG = 8
PERIODS = np.arange(2, 25)
PERIOD_STARTS = np.cumsum(PERIODS) - PERIODS

MOVE, RIVAL_MOVE, PLACE, UNUSUAL = range(4)
"""The columns of a log of rounds. A round's place counts from 0 at the start of its game, and it is
unusual if the person had fewer moves, or another table."""


class Situations:
    """The numbers of the situations, for a person with `moves` moves against `rival_moves`."""

    def __init__(self, moves: int, rival_moves: int) -> None:
        self.count = 0
        self.always = self._number(1)
        self.after_round = self._number(moves, rival_moves)
        self.after_move = self._number(LONGEST_LAG, moves)
        """`after_move[0, move]` is one round after it, and `after_move[1, move]` two."""
        self.after_twice = self._number(moves)
        self.in_cycle = self._number(int(PERIODS.sum()))
        """Each period's places, one period after another."""

    def of(self, log: Ints, first: int) -> Ints:
        """A row of situations for each round from `first` on. Earlier ones are only looked at."""
        rounds = np.arange(first, len(log))
        places = log[first:, PLACE, None]
        lags = np.arange(1, LONGEST_LAG + 1)
        before = rounds[:, None] - lags
        known = (lags <= places) & (before >= 0)
        moves = np.where(known, log[np.maximum(before, 0), MOVE], MISSED)
        last, answer = moves[:, 0], log[np.maximum(rounds - 1, 0), RIVAL_MOVE]
        return np.column_stack(
            (
                np.full(len(rounds), self.always[0]),
                np.where(np.minimum(last, answer) >= 0, self.after_round[last, answer], MISSED),
                np.where(moves >= 0, self.after_move[lags - 1, moves], MISSED),
                np.where((last >= 0) & (last == moves[:, 1]), self.after_twice[last], MISSED),
                self.in_cycle[PERIOD_STARTS + places % PERIODS],
            )
        )

    def column_of(self, situation: int) -> int:
        """The one column of `of` in which a situation can appear."""
        firsts = (
            self.always,
            self.after_round[0, :1],
            self.after_move[:, 0],
            self.after_twice[:1],
            self.in_cycle[PERIOD_STARTS],
        )
        return int(np.searchsorted(np.concatenate(firsts), situation, side="right")) - 1

    def _number(self, *shape: int) -> Ints:
        numbers = self.count + np.arange(np.prod(shape)).reshape(shape)
        self.count += numbers.size
        return numbers
