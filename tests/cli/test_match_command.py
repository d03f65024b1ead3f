from tests.support import refusal, run, run_json


def test_results_take_the_first_players_side_in_either_seat():
    result = run_json("match", "rps:rounds=7", "biased:paper=1", "biased:rock=1", "--games", 4)
    assert [result[key] for key in ("games", "wins", "draws", "losses")] == [4, 4, 0, 0]
    assert (result["mean_score"], result["interval"]) == (7, [7, 7])


def test_a_seed_gives_one_result_whatever_the_workers():
    match = ("match", "rps", "tdnn", "cycle", "--games", 30, "--seed")
    assert run_json(*match, 1) == run_json(*match, 1, "--workers", 2)
    assert run_json(*match, 1)["mean_score"] != run_json(*match, 2)["mean_score"]


def test_players_learn_through_a_series():
    first, second = run_json("match", "rps", "tdnn", "cycle", "--games", 200, "--series", 2)[
        "series"
    ]
    assert first["games"] == second["games"] == 100
    assert second["wins"] > first["wins"] + 10


def test_the_table_names_the_players():
    assert "nash against random" in run("match", "rps", "nash", "random", "--games", 1).stdout


def test_a_bad_player_is_one_line_from_a_worker_too():
    assert 'did you mean "tdnn"' in refusal("match", "rps", "tdn", "nash", "--workers", 2)
