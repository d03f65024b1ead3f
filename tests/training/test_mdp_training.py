from outread.games.roshambofu.experience import Experience
from outread.training import mdp
from tests.support import refusal, run_json


def test_the_three_agents_and_a_control_are_trained_and_plotted(tmp_path):
    report = run_json("train", "mdp", "--against", "nash", "--games", 30, "--out", tmp_path)
    players = ["mdp:memory=own", "mdp:memory=opponent", "mdp:memory=both", "random"]
    assert [agent["player"] for agent in report["agents"]] == players
    assert {each["wins"] + each["draws"] + each["losses"] for each in report["agents"]} == {30}
    bad, beats_it, loses_to_it = report["first_hands"]
    assert bad + beats_it + loses_to_it == 120
    assert beats_it < loses_to_it
    for name in ("win-rate", "score", "first-hands"):
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")


def test_a_run_goes_on_from_its_file_with_new_matches(tmp_path):
    for _ in range(2):
        mdp.play("mdp", "random", tmp_path / "life", 3, 0, lambda _: None)
    matches = Experience(tmp_path / "life").rounds[5::6]
    assert len({tuple(throw.rival for throw in match) for match in matches}) > 3
    assert len({tuple(throw.bad_hand for throw in match) for match in matches}) > 3


def test_an_unknown_rival_is_refused_before_anything_is_written(tmp_path):
    assert '"tdnn" is not a player' in refusal("train", "mdp", "--against", "tdnn", cwd=tmp_path)
    assert not list(tmp_path.iterdir())


def test_plotting_a_file_that_is_not_there_is_refused(tmp_path):
    options = ["--games", 0, "--experience", "typo.jsonl"]
    assert "typo.jsonl: no such file" in refusal("train", "mdp", *options, cwd=tmp_path)
    assert not list(tmp_path.iterdir())
