"""A person's habits in a log, under every name that their table gives them."""

from dataclasses import replace

import numpy as np

from outread.analysis.reading.log import NEW_GAME, PersonRounds
from outread.analysis.stakes import is_opposed, results
from outread.core.explanation import Habit
from outread.games.matrix.rules import MatrixGame
from outread.prediction.habits.situations import MISSED, PERIODS

LONGEST_GAP = int(PERIODS.max())
"""Up to this many absent rounds are taken as missed, so that a cycle keeps its place."""

WORDS = {
    "beat-last": "play what beats your opponent's last move",
    "lose-to-last": "play what loses to your opponent's last move",
    "copy": "copy your opponent's last move",
    "win-stay-lose-shift": "stay after a win and change your move after a loss",
    "win-shift-lose-stay": "change your move after a win and stay after a loss",
}


def find_habits(record: PersonRounds, game: MatrixGame) -> tuple[Habit, ...]:
    finder = game.habit_finder(record.seat)
    columns = (record.moves.tolist(), record.rival_moves.tolist(), record.steps.tolist())
    for move, rival_move, step in zip(*columns, strict=True):
        if step == NEW_GAME or step > LONGEST_GAP + 1:
            finder.new_game()
        else:
            for _ in range(step - 1):
                finder.observe(MISSED)
        finder.observe(move, rival_move)
    habits, same = [], same_rules(game, record.seat)
    for habit in finder.explain().habits:
        habits.append(habit)
        counts = habit.sentence.rpartition(":")[2]
        for name in next((names for names in same if habit.name in names), []):
            sentence = f"In this game that is the same as to {WORDS[name]}:{counts}"
            if name != habit.name:
                habits.append(replace(habit, name=name, sentence=sentence))
    return tuple(habits)


def same_rules(game: MatrixGame, seat: int) -> list[list[str]]:
    """The names of rules that always ask for the same move, as they do in matching pennies."""
    signs, side = results(game, seat), game.side(seat)
    if signs.shape != (2, 2) or not is_opposed(game) or not signs.all() or signs.sum(axis=0).any():
        return []
    last, answer = np.indices(signs.shape)
    kept = np.where(signs > 0, last, 1 - last)
    rules = {
        "beat-last": signs.argmax(axis=0)[answer],
        "lose-to-last": signs.argmin(axis=0)[answer],
        "win-stay-lose-shift": kept,
        "win-shift-lose-stay": 1 - kept,
    } | ({"copy": answer} if side.moves == side.rival_moves else {})
    names: dict[tuple[int, ...], list[str]] = {}
    for name, moves in rules.items():
        names.setdefault(tuple(moves.ravel().tolist()), []).append(name)
    return [each for each in names.values() if len(each) > 1]
