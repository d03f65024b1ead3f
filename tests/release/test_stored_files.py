"""The files that a release stored open whole, and can be gone on with."""

import os
import runpy
import subprocess
from pathlib import Path

import numpy as np
import pytest

from outread import Opponent, make_game, make_player, play_match
from outread.prediction import prior
from tests.release.surface import keys_of, losses
from tests.release.using import RELEASES, command_json, read_archive, read_json, read_rows, replies
from tests.support import program, run_json

RETUNED = ("reader", "reader-table", "nemesis")
"""These may relearn from their rounds with other predictors, so their later moves may differ."""

SAVED = [
    pytest.param(folder, kind, id=f"{folder.name}-{kind}")
    for folder in RELEASES
    for kind in read_json(folder / "expected.json")["opponents"]
]

pytestmark = pytest.mark.usefixtures("stored")


def test_a_program_written_from_the_releases_reference_runs():
    assert runpy.run_path("program.txt")["match"].outcome.winner == 1


@pytest.mark.parametrize(("release", "kind"), SAVED, indirect=["release"])
def test_a_saved_opponent_is_whole_and_plays_on(kind, expected):
    then, foe = expected["opponents"][kind], Opponent.load(f"opponents/{kind}.npz")
    habit = foe.explain().habits[0]
    assert foe.explain().rounds == then["rounds"]
    assert {"count": habit.count, "trials": habit.trials} == then["habit"]
    assert foe.choose() == then["chosen"]

    foe.save("again.npz")
    (old, old_arrays), (new, new_arrays) = map(read_archive, (f"opponents/{kind}.npz", "again.npz"))
    kept = {key: old[key] for key in ("table", "seat", "seed", "rounds", "move")}
    assert losses(kept, new) == []
    assert set(old["player"].replace(":", ",").split(",")) <= set(
        new["player"].replace(":", ",").split(",")
    )
    np.testing.assert_array_equal(new_arrays["latest"], old_arrays["latest"])

    forecast = foe.predict()
    played = [(foe.choose(), foe.observe(move))[0] for move in then["person"]]
    assert foe.explain().rounds == then["rounds"] + len(played)
    if kind not in RETUNED:
        assert forecast == pytest.approx(then["forecast"], abs=1e-6)
        assert played == then["replies"]
    elif kind != "nemesis":
        assert forecast[max(then["forecast"], key=then["forecast"].get)] > 0.5


def test_an_experience_file_is_replayed_and_added_to(expected):
    then, before = expected["experience"], Path("experience.jsonl").read_bytes()
    agent = make_player("mdp:experience=experience.jsonl", "roshambofu", seed=0)
    assert agent.predict(make_game("roshambofu").start(0)) == pytest.approx(then["forecast"])

    trained = command_json("train", "mdp", "--experience", "experience.jsonl", "--games", 1)
    assert losses(then["keys"], keys_of(trained)) == []
    gained = [trained["agents"][0][key] - then["agent"][key] for key in ("wins", "draws", "losses")]
    assert sorted(gained) == [0, 0, 1]
    assert Path("experience.jsonl").read_bytes().startswith(before)


# The Go network's integer arithmetic differs a little between processors.
@pytest.mark.parametrize(("name", "least"), [("td", 0.95), ("backprop", 1), ("net", 0.7)])
def test_weights_choose_the_moves_that_they_chose(name, least, expected):
    then = expected["weights"][name]
    chosen = [
        move
        for game in then["games"]
        for move in replies(then["player"], then["game"], game.split())
    ]
    assert np.mean(np.array(chosen) == " ".join(then["replies"]).split()) >= least


def test_td_weights_are_trained_further(expected):
    then, (_, before) = expected["weights"]["td"], read_archive("td.npz")
    command_json("train", "td", "--out", "fresh.npz", "--games", 0)
    trained = command_json("train", "td", "--out", "td.npz", "--games", then["trained"] + 1)
    assert trained["games"] == then["trained"] + 1
    assert losses(then["keys"], keys_of(trained)) == []
    (_, after), (_, fresh) = read_archive("td.npz"), read_archive("fresh.npz")
    moved, reset = (
        sum(abs(each[key] - before[key]).sum() for key in before) for each in (after, fresh)
    )
    assert 0 < moved < reset / 2


@pytest.mark.parametrize("trainer", [["backprop"], ["prior", "people.csv"]], ids=lambda t: t[0])
def test_a_trainer_keeps_its_keys(trainer, expected):
    trained = command_json("train", *trainer, "--out", "new.npz", "--epochs", 1)
    assert losses(expected["weights"][trainer[0]]["keys"], keys_of(trained)) == []


def test_a_prior_opens_whole(expected):
    """No spec or flag takes a prior, so this reads it as the package reads its own."""
    header, arrays = prior.FORMAT.read("prior.npz")
    assert losses(read_archive("prior.npz")[0], header) == []
    sums = {name: float(abs(array).sum()) for name, array in arrays.items()}
    assert sums == pytest.approx(expected["weights"]["prior"]["sums"], rel=1e-5)


def test_a_go_training_run_goes_on(expected):
    def games():
        return {path.name: path.read_bytes() for path in Path("go-run/games").iterdir()}

    history, before = expected["go run"]["history"], games()
    recipe = ["--generations", 1, "--games", 2, "--simulations", 2, "--gate-games", 2]
    trained = command_json("train", "net", "--out", "go-run", *recipe)
    *earlier, latest = trained["history"]
    assert losses(dict(enumerate(history)), dict(enumerate(earlier))) == []
    assert (latest["number"], latest["games"]) == (len(history) + 1, history[-1]["games"] + 2)
    assert before.items() <= games().items()
    game = make_game("go:size=5")
    specs = [f"net:weights={trained['network']},playouts=2", "random"]
    match = play_match(game, [make_player(spec, game, seat, 0) for seat, spec in enumerate(specs)])
    assert not match.outcome.forfeit


@pytest.mark.parametrize("name", ["tournament", "compare"])
def test_a_half_finished_run_ends_as_it_would_have(name, expected):
    then, games = expected["arena"][name], Path(name, "games.jsonl")
    # A mark on the stored games, which would be lost if they were played again.
    games.write_bytes(games.read_bytes().replace(b'{"a"', b'{ "a"'))
    whole_lines = games.read_bytes().rpartition(b"\n")[0]
    assert whole_lines.count(b'{ "a"') == 6 < then["results"]["games"]
    results = command_json(name, *then["arguments"], "--out", name)
    assert losses(indexed(then["results"]), indexed(results)) == []
    assert games.read_bytes().startswith(whole_lines)
    assert len(games.read_text().splitlines()) == then["results"]["games"]
    assert set(then["files"]) <= {path.name for path in Path(name).iterdir()}
    for file, columns in then["columns"].items():
        assert set(columns) <= set(read_rows(Path(name, file))[0])


def indexed(value):
    """JSON with its floats rounded, and its lists as mappings so that items may gain keys."""
    if isinstance(value, list):
        value = dict(enumerate(value))
    if isinstance(value, dict):
        return {key: indexed(each) for key, each in value.items()}
    return round(value, 4) if isinstance(value, float) else value


def test_a_logged_game_is_played_again_by_its_own_command(expected):
    then = expected["arena"]["match"]
    results = command_json("match", *then["arguments"])
    assert losses(indexed(then["results"]), indexed(results)) == []
    for log in map(read_json, ("logs/game-0001.json", "logs/game-0002.json")):
        _, *arguments = log["again"].split()
        assert losses(log, command_json(*arguments)) == []


def test_the_seals_of_a_saved_match_open(expected):
    assert losses(expected["open games"]["verify"], command_json("verify", "match.json")) == []


def test_a_table_is_read_as_it_was(expected):
    assert losses(expected["reports"]["table"], make_game("duel.toml").start().view()) == []


def test_a_log_is_analysed_as_it_was(expected):
    then = expected["reports"]
    analysis = command_json("analyze", *then["analyze"]["arguments"])
    people = {row["player"]: row for row in analysis["players"]}
    assert losses(indexed(then["people"]), indexed(people)) == []


@pytest.mark.parametrize("name", ["analyze", "review", "list"])
def test_a_report_keeps_its_keys(name, expected):
    then = expected["reports"][name]
    assert losses(then["keys"], keys_of(command_json(name, *then["arguments"]))) == []


def test_an_export_can_be_analysed():
    rows = [row for row in read_rows("study-export/rounds.csv") if row["game"].startswith("rps")]
    analysis = command_json("analyze", "study-export/rounds.csv", "--by", "condition")
    assert analysis["rounds"] == len(rows)
    assert {row["player"] for row in analysis["players"]} == {row["participant"] for row in rows}


def test_a_screen_profile_is_read_and_looked_for():
    command = [program("Xvfb", "xvfb"), "-displayfd", "1", "-screen", "0", "640x480x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as display:
        try:
            env = os.environ | {"DISPLAY": f":{display.stdout.readline().strip()}"}
            seen = run_json("screen", "--profile", "screen-profile", "--dry-run", env=env)
        finally:
            display.terminate()
    assert (seen["zoom"], seen["found"]) == (None, {})
    assert Path(seen["screenshot"]).exists()
