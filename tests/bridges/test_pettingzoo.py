import pytest

from outread import MatrixGame, OutreadError, pettingzoo_env

zoo = pytest.importorskip("pettingzoo.test", reason="needs the pettingzoo extra")

# It advises against dictionaries as observations, which its own classic games use for their masks.
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")

LOPSIDED = MatrixGame(["high", "low"], [[3, -1, 0.5], [-2, 1, 0]], column_moves=["a", "b", "c"])
SIMULTANEOUS = ["rps", "roshambofu", LOPSIDED]


@pytest.mark.parametrize("game", [*SIMULTANEOUS, "tictactoe", "tictactoe:columns=5", "go:size=5"])
def test_pettingzoos_own_tests_pass(game):
    zoo.api_test(pettingzoo_env(game), num_cycles=100)
    zoo.seed_test(lambda: pettingzoo_env(game), num_cycles=100)
    zoo.render_test(lambda render_mode: pettingzoo_env(game, render_mode=render_mode))


@pytest.mark.parametrize("game", SIMULTANEOUS)
def test_its_parallel_tests_pass(game):
    zoo.parallel_api_test(pettingzoo_env(game, parallel=True), num_cycles=100)
    zoo.parallel_seed_test(lambda: pettingzoo_env(game, parallel=True), num_cycles=100)


def test_a_table_pays_each_round_and_shows_the_last():
    env = pettingzoo_env(LOPSIDED, parallel=True)
    env.reset()
    observations, rewards, *_ = env.step({"player_0": 1, "player_1": 0})
    assert rewards == {"player_0": -2, "player_1": 2}
    assert observations["player_1"]["observation"].tolist() == [1, 0, 0, 0, 1]


def test_the_second_to_act_cannot_see_the_firsts_move():
    env = pettingzoo_env("rps")
    env.reset()
    env.step(2)
    assert not env.observe("player_1")["observation"].any()


def test_the_seed_deals_the_bad_hands():
    env = pettingzoo_env("roshambofu", parallel=True)
    dealt = [env.reset(seed)[0]["player_0"]["observation"][6:9].argmax() for seed in range(20)]
    assert set(dealt) == {0, 1, 2}


@pytest.mark.parametrize(
    ("actions", "rewards"), [([0, 3, 1, 4, 2], [1, -1]), ([4, 4], [0, -1]), ([9], [-1, 0])]
)
def test_a_line_wins_and_an_illegal_action_loses(actions, rewards):
    env = pettingzoo_env("tictactoe")
    env.reset()
    for action in actions:
        env.step(action)
    assert all(env.terminations.values())
    assert list(env.rewards.values()) == rewards


def test_a_go_action_is_its_place_in_the_observation():
    env = pettingzoo_env("go:size=5")
    env.reset()
    env.step(1 * 5 + 3)
    seen = env.observe("player_1")
    assert seen["observation"][1, 3].tolist() == [0, 1, 1, 0]
    assert seen["action_mask"].tolist() == [1] * 8 + [0] + [1] * 17


def test_a_board_game_has_no_parallel_form():
    with pytest.raises(OutreadError, match="played in turns"):
        pettingzoo_env("tictactoe", parallel=True)
