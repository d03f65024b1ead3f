import json
import pickle
import warnings

import numpy as np
import pytest

from outread import MatrixGame, OutreadError, make_game, make_player, pettingzoo_env, play_match

C, D = "cooperate", "defect"
DILEMMA = {"moves": [C, D], "payoffs": [[[3, 3], [0, 5]], [[5, 0], [1, 1]]]}


def played(game, *specs, seed=0):
    game = make_game(game)
    players = [make_player(spec, game, seat, seed) for seat, spec in enumerate(specs)]
    return play_match(game, players, seed)


def test_each_seat_sums_its_own_payoffs_and_nobody_wins():
    outcome = played("dilemma", "tit-for-tat", "always:move=defect").outcome
    assert (outcome.scores, outcome.winner) == ((0 + 99, 5 + 99), None)


def test_losses_count_too_and_seats_may_differ():
    game = MatrixGame(["a", "b"], np.arange(-6, 6).reshape(2, 3, 2), column_moves=["x", "y", "z"])
    assert game.start().play("a", "y").play("b", "x").scores == (-4 + 0, -3 + 1)
    assert game.side(1).payoffs.tolist() == [[-5, 1], [-3, 3], [-1, 5]]


def test_the_view_has_both_payoffs_both_totals_and_what_could_have_been():
    view = make_game("dilemma").start().play(D, D).play(C, D).view()
    assert view["last"] == {"moves": [C, D], "payoffs": [0, 5]}
    assert (view["totals"], view["most_together"]) == ([1, 6], 12)
    assert view["payoffs"] == DILEMMA["payoffs"]


def test_a_file_keeps_its_length_under_other_options(tmp_path):
    path = tmp_path / "pd.toml"
    path.write_text(f"moves = {[C, D]}\npayoffs = {DILEMMA['payoffs']}\nrounds = 7\nstop = 0.5\n")
    game = make_game(f"{path}:noise=0.1")
    assert game.options == {"rounds": 7, "stop": 0.5, "noise": 0.1}
    assert make_game(json.loads(json.dumps(game.spec))).spec == game.spec


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"payoffs": [[[3, 3], [0, 5]], [[5, 0], 1]]}, r"row 2 \(defect\): .* every cell"),
        ({"payoffs": [[3, [0, 5]], [5, 1]]}, r"row 1 \(cooperate\): .* every cell"),
        ({"payoffs": [[[3, 3, 3], [0, 5]], [[5, 0], [1, 1]]]}, r"\[3, 3, 3\] is not a pair"),
        ({"payoffs": [[[3, "3"], [0, 5]], [[5, 0], [1, 1]]]}, "without quotes"),
        ({"payoffs": [[[3, 3]], [[5, 0], [1, 1]]]}, "expected 2 pairs"),
        ({"first_to": 10}, "nobody wins"),
        ({"stop": 1.5}, "stop cannot be 1.5"),
        ({"noise": float("nan")}, "noise cannot be nan"),
        ({"noise": "0.1"}, "without quotes"),
    ],
)
def test_a_bad_table_of_pairs_is_refused_with_its_cause(change, cause):
    with pytest.raises(OutreadError, match=cause):
        make_game(DILEMMA | change)


def test_a_dilemma_written_with_single_numbers_gets_a_warning():
    with pytest.warns(UserWarning, match=r"write pairs.*\[\[\[3, 3\]"):
        MatrixGame([C, D], [[3, 0], [5, 1]])
    with pytest.warns(UserWarning, match="is positive, so the rows can never score"):
        MatrixGame([C, D], [[-1, -3], [0, -2]])  # The dilemma in years of prison.
    with warnings.catch_warnings(action="error"):
        make_game("dilemma"), make_game("rps")


@pytest.mark.parametrize("game", ["dilemma:stop=0.25", "rps:stop=0.25"])
def test_chance_ends_a_match_after_one_over_stop_rounds_on_average(game):
    lengths = [len(played(game, "random", "random", seed=seed).turns) for seed in range(600)]
    assert np.mean(lengths) == pytest.approx(4, abs=0.4)
    assert lengths.count(1) == pytest.approx(150, abs=35)


def test_noise_turns_a_move_into_each_other_one_equally_often():
    turns = played("rps:rounds=3000,noise=0.2", "biased:rock=1", "biased:rock=1").turns
    for seat in (0, 1):
        thrown = [turn.moves[seat] for turn in turns]
        assert [thrown.count(move) for move in ("paper", "scissors")] == pytest.approx(
            [300, 300], abs=50
        )
    assert sum("rock" not in turn.moves for turn in turns) == pytest.approx(120, abs=35)


def test_a_seed_and_the_chosen_moves_rebuild_a_noisy_match():
    game = make_game("dilemma:stop=0.02,noise=0.3")
    match, state = played(game, "always", "always", seed=3), game.start(3)
    for turn in match.turns:
        again = state.turn(C, C)
        assert again.moves == turn.moves
        state = again.after
    assert state.outcome == match.outcome


class Spy:
    """Keeps all that it is shown, and what playing on from there gives."""

    def __init__(self):
        self.shown = []

    def choose(self, state):
        ahead = state.turn(C, C)
        assert (ahead.moves, ahead.after.outcome) == ((C, C), None)
        self.shown.append(state)
        return C

    def observe(self, turn):
        self.shown.append(turn)


def test_a_player_is_shown_no_draw_to_come():
    seed, spy = 0x1234_5678_9ABC, Spy()
    match = play_match(make_game("dilemma:stop=0.05,noise=0.3"), [spy, spy], seed)
    secret = seed.to_bytes(6, "little")
    assert secret in pickle.dumps(match.turns[0])
    assert secret not in pickle.dumps(spy.shown)
    assert spy.shown[-1].after.outcome == match.outcome


@pytest.mark.parametrize(
    ("spec", "answers"),
    [("tit-for-tat", "ccddcc"), ("grim", "ccdddd"), ("win-stay", "ccdccc"), ("always", "cccccc")],
)
@pytest.mark.parametrize("order", [1, -1])
def test_the_classic_strategies_answer_as_published_in_each_match(spec, answers, order):
    payoffs = np.array(DILEMMA["payoffs"])[::order, ::order]
    game = MatrixGame([C, D][::order], payoffs, rounds=6)
    player = make_player(spec, game, seat=1)
    for _ in range(2):
        state, given = game.start(), ""
        for move in (C, D, D, C, C, D):
            turn = state.turn(move, player.choose(state))
            player.observe(turn)
            state, given = turn.after, given + turn.moves[1][0]
        assert given == answers


@pytest.mark.parametrize(
    ("spec", "game", "cause"),
    [
        ("nash", "dilemma", "nash suits only zero-sum tables"),
        ("grim", "rps", "grim suits only tables of pairs"),
        ("always:move=defcet", "dilemma", 'did you mean "defect"'),
        ("roshambo:rockbot", "dilemma", "rock-paper-scissors, not dilemma"),
    ],
)
def test_a_player_that_does_not_suit_the_table_says_so(spec, game, cause):
    with pytest.raises(OutreadError, match=cause):
        make_player(spec, game)


def test_a_bot_in_its_own_process_follows_a_noisy_match_to_its_end(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Bot:\n"
        "    def __init__(self, game, seat, seed): pass\n"
        "    def choose(self, state): return state.turn('defect', 'defect').moves[0]\n"
        "    def observe(self, turn): print(*turn.moves, turn.after.outcome is not None)\n"
    )
    game = make_game("dilemma:stop=0.1,noise=0.4")
    bot = make_player(f"py:{tmp_path / 'bot.py'}:Bot", game)
    state, told = game.start(1), []
    while state.to_move:
        assert bot.choose(state) == D
        bot.observe(turn := state.turn(D, D))
        state = turn.after
        told.append(f"{turn.moves[0]} {turn.moves[1]} {not state.to_move}")
    bot.close()
    assert bot.take_output().splitlines() == told
    assert any(C in line for line in told)


def test_a_pettingzoo_agent_is_rewarded_with_its_own_payoff():
    pytest.importorskip("pettingzoo")
    env = pettingzoo_env("dilemma", parallel=True)
    env.reset(seed=0)
    rewards = [env.step({"player_0": 0, "player_1": move})[1] for move in (0, 1)]
    assert [list(each.values()) for each in rewards] == [[3, 3], [0, 5]]
