"""Finds a person's habits twice over: in real hands, and in hands relative to the bad one."""

from collections.abc import Callable
from dataclasses import replace

from outread.core.arrays import Floats
from outread.core.explanation import Explanation, Habit
from outread.core.game import Turn
from outread.prediction.habits.evidence import ALPHA
from outread.prediction.habits.finder import HabitFinder
from outread.prediction.history import CYCLE

FINDERS = 2
"""They share one allowance for false alarms."""


class HandWatcher:
    def __init__(
        self,
        seat: int,
        hands: tuple[str, ...],
        roles: tuple[str, ...],
        role_odds: Floats,
        role_of: Callable[[str, str], int],
    ) -> None:
        self.seat, self.hands, self.roles, self.role_of = seat, hands, roles, role_of
        self.by_hand = HabitFinder(hands, hands, CYCLE)
        self.by_role = HabitFinder(roles, roles, CYCLE, role_odds)

    def observe(self, turn: Turn) -> None:
        hands = turn.moves[self.seat], turn.moves[1 - self.seat]
        bad_hand = turn.before.view()["bad_hand"]
        self.by_hand.observe(*map(self.hands.index, hands))
        self.by_role.observe(*(self.role_of(hand, bad_hand) for hand in hands))
        if turn.after.outcome:
            self.by_hand.new_game()
            self.by_role.new_game()

    def explain(self) -> Explanation:
        real = self.by_hand.explain()
        found = [*real.habits, *map(self._relative, self.by_role.explain().habits)]
        habits = [replace(habit, p_value=FINDERS * habit.p_value) for habit in found]
        sure = [habit for habit in habits if habit.p_value <= ALPHA]
        return Explanation(sorted(sure, key=lambda habit: habit.p_value), real.rounds)

    def _relative(self, habit: Habit) -> Habit:
        sentence = habit.sentence
        if not any(role in sentence for role in self.roles):
            sentence = f"Counting from the bad hand, {sentence[0].lower()}{sentence[1:]}"
        return replace(habit, name=f"relative-{habit.name}", sentence=sentence)
