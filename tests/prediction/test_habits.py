import numpy as np
import pytest

from outread import make_game, make_player, play_match
from outread.games.matrix.rules import RPS_MOVES, RPS_PAYOFFS
from outread.prediction.habits.finder import KEPT_ROUNDS, HabitFinder
from outread.prediction.habits.situations import MISSED

ROCK, PAPER, SCISSORS = range(3)
DUEL = [[0, -1, 2], [1, 0, -1], [-2, 1, 0]]


def watching(rounds, payoffs=RPS_PAYOFFS, equilibrium=None):
    finder = HabitFinder(RPS_MOVES, RPS_MOVES, payoffs, equilibrium)
    for move, answer in rounds:
        finder.observe(move, answer)
    return finder


def planted(rule, seed, rounds=200):
    """Rounds in which `rule` is followed half of the time, and play is otherwise uniform."""
    chance, log = np.random.default_rng(seed), [(ROCK, ROCK)]
    for number, (move, answer) in enumerate(chance.integers(3, size=(rounds, 2)).tolist()):
        wanted = rule(number, *log[-1])
        log.append((move if wanted is None or chance.random() < 0.5 else wanted, answer))
    return log[1:]


def names(finder):
    return [habit.name for habit in finder.explain().habits]


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("favourite", lambda number, last, answer: PAPER),
        ("win-stay", lambda number, last, answer: last if (last - answer) % 3 == 1 else None),
        ("cycle", lambda number, last, answer: (last + 2) % 3),
        ("cycle", lambda number, last, answer: (ROCK, ROCK, PAPER, SCISSORS)[number % 4]),
        ("beat-last", lambda number, last, answer: (answer + 1) % 3),
        ("copy", lambda number, last, answer: answer),
    ],
)
def test_a_planted_habit_is_named_and_said_once(name, rule):
    assert sum(names(watching(planted(rule, seed))) == [name] for seed in range(30)) >= 26


def test_two_separate_habits_are_both_told():
    def rule(number, last, answer):
        return {1: last, 2: answer}.get((last - answer) % 3)

    assert set(names(watching(planted(rule, 0, 600)))) == {"win-stay", "lose-copy"}


def test_the_sentence_gives_counts_that_match_an_independent_tally():
    def rule(number, last, answer):
        return (answer + 1) % 3 if (answer - last) % 3 == 1 else None

    log = planted(rule, 3, 400)
    after_losses = [
        now[0] == (answer + 1) % 3
        for (last, answer), now in zip(log, log[1:], strict=False)  # noqa: RUF007
        if RPS_PAYOFFS[last][answer] < 0
    ]
    assert str(watching(log).explain()) == (
        "After a loss you switch to what would have won: "
        f"{sum(after_losses)} of {len(after_losses)} times; chance is 1 in 3."
    )


@pytest.mark.parametrize(
    ("payoffs", "odds", "equilibrium"),
    [
        (RPS_PAYOFFS, None, None),
        (DUEL, None, None),
        (DUEL, (1 / 4, 1 / 2, 1 / 4), None),
        (RPS_PAYOFFS, (1 / 3, 1 / 9, 5 / 9), (1 / 3, 1 / 9, 5 / 9)),
    ],
)
def test_blameless_play_shows_no_habit_however_often_it_is_looked_at(payoffs, odds, equilibrium):
    accused = 0
    for seed in range(40):
        finder, found = watching([], payoffs, equilibrium), False
        log = np.random.default_rng(seed).choice(3, (300, 2), p=odds).tolist()
        for number, moves in enumerate(log):
            finder.observe(*moves)
            found = found or (number % 20 == 19 and bool(names(finder)))
        accused += found
    assert accused <= 2


@pytest.mark.parametrize("interrupt", [HabitFinder.new_game, lambda finder: finder.observe(MISSED)])
def test_history_does_not_run_across_a_break_or_a_missed_round(interrupt):
    finder = watching([])
    for first in np.random.default_rng(0).integers(3, size=100).tolist():
        finder.observe(first)
        finder.observe((first + 1) % 3)
        interrupt(finder)
    explanation = finder.explain()
    assert explanation.rounds == 200
    assert [(h.name, h.count, h.trials) for h in explanation.habits] == [("cycle", 100, 100)]


def test_counts_cover_every_round_though_only_the_latest_are_kept():
    finder = watching([(SCISSORS, MISSED)] * 10_000)
    assert len(finder.latest()) == KEPT_ROUNDS
    assert str(finder.explain()) == (
        "Your favourite move is scissors: 10,000 of 10,000 times; chance is 1 in 3."
    )


@pytest.mark.parametrize("shape", [(2, 2), (2, 32), (32, 32)])
def test_a_game_watches_either_seat_of_any_table(shape):
    rows, columns = (
        [f"{side}{move}" for move in range(n)] for side, n in zip("rc", shape, strict=True)
    )
    table = {"moves": rows, "column_moves": columns, "rounds": 150}
    game = make_game(table | {"payoffs": (np.indices(shape).sum(axis=0) % 2 * 2 - 1).tolist()})
    players = [make_player("random", game, 0, 1), make_player("biased:c1=0.9", game, 1, 1)]
    watchers = [game.watch(0), game.watch(1)]
    for turn in play_match(game, players, 0).turns:
        for watcher in watchers:
            watcher.observe(turn)
    assert watchers[0].explain().habits == []
    assert str(watchers[1].explain()).startswith("Your favourite move is c1: ")
