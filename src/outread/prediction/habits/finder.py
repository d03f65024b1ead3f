"""Follows one person's rounds, in bounded memory, and says what habits they show."""

import math
from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import ArrayLike

from outread.core.arrays import Array, Floats, Ints
from outread.core.equilibria import solve
from outread.core.explanation import Explanation, Habit
from outread.prediction.habits.evidence import Finding, HabitTest
from outread.prediction.habits.overlap import distinct
from outread.prediction.habits.situations import MISSED, MOVE, PLACE, Situations

KEPT_ROUNDS = 4096
BATCH = 256
"""Rounds are tallied this many at a time, or when asked about: one at a time is slow in NumPy."""


class HabitFinder:
    """Finds the habits of a person with `moves`, who gets `payoffs[move, rival's move]`.

    Moves are given by number, or as `MISSED`. `equilibrium` is the odds of a person who cannot be
    read, where those are not the table's own.
    """

    def __init__(
        self,
        moves: Sequence[str],
        rival_moves: Sequence[str],
        payoffs: ArrayLike,
        equilibrium: Sequence[float] | Floats | None = None,
    ) -> None:
        cells = np.asarray(payoffs, np.float64).tobytes()
        odds = None if equilibrium is None else tuple(equilibrium)
        self._table = (tuple(moves), tuple(rival_moves), cells, odds)
        self._situations = Situations(len(moves), len(rival_moves))
        self._tally = np.zeros((self._situations.count, len(moves)), np.int32)
        self._log = np.zeros((KEPT_ROUNDS, 3), np.int32)
        self._kept = 0
        self._waiting = array("i")
        self._place = 0

    def observe(self, move: int, rival_move: int = MISSED) -> None:
        self._waiting.extend((move, rival_move, self._place))
        self._place += 1
        if len(self._waiting) == 3 * BATCH:
            self._catch_up()

    def new_game(self) -> None:
        """Mark a break: what comes next is no reaction to what came before."""
        self._place = 0

    def explain(self) -> Explanation:
        """At most 5% of people who play at chance get a habit, however often this is called."""
        self._catch_up()
        test = _habit_test(*self._table)
        findings = distinct(test.findings(self._tally), self._log[: self._kept], test)
        rounds = int(self._tally[self._situations.always].sum())
        return Explanation([_habit(finding) for finding in findings], rounds)

    def latest(self) -> Ints:
        """The last few thousand rounds, oldest first, as rows of `move, rival_move`."""
        self._catch_up()
        return self._log[: self._kept, :PLACE].copy()

    def tally(self) -> Array:
        """The very counts that habits are found in, over every round so far."""
        self._catch_up()
        return self._tally

    def resume(self, latest: Ints, rounds: int) -> None:
        """Take in the `latest` rounds of one game, which has had `rounds` in all."""
        self._place = rounds - len(latest)
        for move, rival_move in latest.tolist():
            self.observe(move, rival_move)

    def _catch_up(self) -> None:
        if not self._waiting:
            return
        first = self._kept
        log = np.concatenate((self._log[:first], np.array(self._waiting, np.int32).reshape(-1, 3)))
        situations, moves = self._situations.of(log, first), log[first:, MOVE, None]
        cells = situations * self._tally.shape[1] + moves
        counted = (situations != MISSED) & (moves != MISSED)
        np.add.at(self._tally.reshape(-1), cells[counted], np.int32(1))
        self._kept = min(len(log), KEPT_ROUNDS)
        self._log[: self._kept] = log[-KEPT_ROUNDS:]
        del self._waiting[:]


@lru_cache(maxsize=16)
def _habit_test(
    moves: tuple[str, ...],
    rival_moves: tuple[str, ...],
    cells: bytes,
    equilibrium: tuple[float, ...] | None,
) -> HabitTest:
    payoffs = np.frombuffer(cells).reshape(len(moves), len(rival_moves))
    odds = solve(payoffs).rows if equilibrium is None else np.array(equilibrium)
    return HabitTest(moves, rival_moves, payoffs, odds)


def _habit(finding: Finding) -> Habit:
    rule, log_p, count, trials, chance = finding
    sentence = f"{rule.words}: {count:,} of {trials:,} times; chance is {_in_words(chance)}."
    return Habit(rule.name, sentence, count, trials, chance, math.exp(log_p))


def _in_words(chance: float) -> str:
    for ways in range(2, 33):
        if math.isclose(chance * ways, round(chance * ways), abs_tol=1e-6):
            return f"{round(chance * ways)} in {ways}"
    return f"{chance:.0%}"
