"""Finds a person's habits twice over: in real hands, and in hands relative to the bad one."""

from dataclasses import replace

from outread.core.explanation import Explanation, Habit
from outread.core.game import Turn
from outread.games.roshambofu.rules import HANDS, ROLES, STAKE, RoShamBoFuState
from outread.games.roshambofu.standings import one_round_mix
from outread.prediction.habits.evidence import ALPHA
from outread.prediction.habits.finder import HabitFinder
from outread.prediction.history import CYCLE

FINDERS = 2
"""They share one allowance for false alarms."""


class HandWatcher:
    def __init__(self, seat: int) -> None:
        self.seat = seat
        self.by_hand = HabitFinder(HANDS, HANDS, CYCLE)
        self.by_role = HabitFinder(ROLES, ROLES, CYCLE, one_round_mix(STAKE))

    def observe(self, turn: Turn) -> None:
        assert isinstance(turn.before, RoShamBoFuState)
        hands = turn.moves[self.seat], turn.moves[1 - self.seat]
        self.by_hand.observe(*map(HANDS.index, hands))
        self.by_role.observe(*map(turn.before.role_of, hands))
        if turn.after.outcome:
            self.by_hand.new_game()
            self.by_role.new_game()

    def explain(self) -> Explanation:
        real = self.by_hand.explain()
        found = [*real.habits, *map(_relative, self.by_role.explain().habits)]
        habits = [replace(habit, p_value=FINDERS * habit.p_value) for habit in found]
        sure = [habit for habit in habits if habit.p_value <= ALPHA]
        return Explanation(sorted(sure, key=lambda habit: habit.p_value), real.rounds)


def _relative(habit: Habit) -> Habit:
    sentence = habit.sentence
    if not any(role in sentence for role in ROLES):
        sentence = f"Counting from the bad hand, {sentence[0].lower()}{sentence[1:]}"
    return replace(habit, name=f"relative-{habit.name}", sentence=sentence)
