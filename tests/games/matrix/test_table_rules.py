import math

import numpy as np
import pytest

from outread import MatrixGame, OutreadError, make_game

PENNIES = {"moves": ["heads", "tails"], "payoffs": [[1, -1], [-1, 1]]}
KICK = """name = "pénalty"
moves = ["left", "right"]
column_moves = ["dive left", "stay", "dive right"]
payoffs = [[-2, 1, 1], [1, 0.5, -2]]
rounds = 3
"""


def after(game, *rounds):
    state = game.start(0)
    for moves in rounds:
        state = state.play(*moves)
    return state


def test_a_score_is_the_sum_of_positive_payoffs(tmp_path):
    (tmp_path / "kick.toml").write_text(KICK, encoding="utf-8-sig", newline="\r\n")
    game = make_game(str(tmp_path / "kick.toml"))
    outcome = after(game, ("left", "dive left"), ("left", "stay"), ("right", "stay")).outcome
    assert (game.name, outcome.scores, outcome.winner) == ("pénalty", (1.5, 2), 1)


def test_options_replace_a_files_length(tmp_path):
    (tmp_path / "kick.toml").write_text(KICK, encoding="utf-8")
    game = make_game(f"{tmp_path / 'kick.toml'}:first_to=4")
    assert (game.first_to, game.rounds) == (4, None)


def test_a_race_that_nobody_wins_stops_at_a_thousand_rounds():
    state = after(make_game("rps"), ("rock", "paper"), *[("rock", "rock")] * 998)
    assert state.outcome is None
    assert state.play("rock", "rock").outcome.winner == 1


def test_ten_tenths_make_one():
    game = MatrixGame(["a", "b"], [[0.1, 0], [0, -1]], first_to=1)
    assert after(game, *[("a", "a")] * 10).outcome.winner == 0


def test_numpy_tables_are_taken():
    game = MatrixGame(np.array(["a", "b"]), np.array([[1, -1], [-1, 1]]))
    assert game.table["payoffs"] == PENNIES["payoffs"]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"payoffs": [[1, -1], [1]]}, r"row 2 \(tails\): expected 2 numbers"),
        ({"payoffs": [[1, -1]]}, "expected 2 rows"),
        ({"payoffs": [[1, math.nan], [1, 1]]}, "nan is not a payoff"),
        ({"payoffs": [[1, -math.inf], [1, 1]]}, "-inf is not a payoff"),
        ({"payoffs": [[1, 10**400], [1, 1]]}, "not a payoff"),
        ({"payoffs": [[1, "2"], [1, 1]]}, '"2" is not a payoff'),
        ({"payoffs": 3}, "expected a list"),
        ({"moves": "ht"}, "expected a list"),
        ({"moves": ["heads"]}, "2 to 32 moves"),
        ({"moves": list(map(str, range(33)))}, "at most 32"),
        ({"moves": ["heads", " Heads"]}, "appears twice"),
        ({"moves": ["heads", ""]}, "not a name"),
        ({"moves": ["heads", "\x1b[2J"]}, "printable"),
        ({"rounds": 0}, "rounds cannot be 0"),
        ({"rounds": "15"}, "without quotes"),
        ({"first_to": True}, "first_to cannot be True"),
        ({"payofs": []}, 'did you mean "payoffs"'),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(change, cause):
    with pytest.raises(OutreadError, match=cause):
        make_game(PENNIES | change)


def test_broken_toml_is_named_with_its_line(tmp_path):
    (tmp_path / "a.toml").write_text('name = "a"\nmoves = [heads]\n')
    with pytest.raises(OutreadError, match=r"a\.toml: not valid TOML.*line 2"):
        make_game(tmp_path / "a.toml")
