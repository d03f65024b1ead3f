"""A results folder that takes more players, games and versions."""

import json
import resource
import shutil

import pytest

from tests.arena.bots import NOISY, write
from tests.support import ROOT, run

GAME = "rps:rounds=20"
SAME = ("games.jsonl", "results.json", "standings.csv", "pairings.csv", "cross.csv")


def assert_same(grown, fresh):
    for name in SAME:
        assert (grown / name).read_text() == (fresh / name).read_text(), name


def test_a_released_folder_grows_into_a_fresh_run_and_plays_only_what_is_missing(outread, tmp_path):
    release = ROOT / "tests" / "release" / "0.1.0"
    shutil.copytree(release / "tournament", tmp_path / "grown")
    shutil.copy(release / "bot.py", tmp_path)
    players = ("cycle", "biased:rock=0.6", "py:bot.py:Stubborn", "mimic")
    outread("tournament", GAME, "mimic", "--games=6", "--seed=3", "--out=grown", "--log=log")
    assert len(list((tmp_path / "log").iterdir())) == 6 * 6 - 6
    outread("tournament", GAME, *players, "--games=6", "--seed=3", "--out=fresh")
    assert_same(tmp_path / "grown", tmp_path / "fresh")


def test_a_field_takes_more_bots_and_more_entrants(outread, tmp_path):
    command = ("tournament", GAME, "--field=bots", "cycle")
    write(tmp_path / "bots", NOISY, "b.py")
    outread(*command, "--games=2", "--out=grown")
    write(tmp_path / "bots", NOISY, "a.py")
    for out in ("grown", "fresh"):
        outread(*command, "mimic", "--games=3", f"--out={out}")
    assert_same(tmp_path / "grown", tmp_path / "fresh")


def test_a_changed_bot_joins_beside_its_old_self(outread, tmp_path):
    command = ("tournament", GAME, "kaggle:bot.py", "biased:rock=1", "--games=2", "--out=run")
    write(tmp_path, "from sign import SIGN\ndef agent(): return SIGN")
    write(tmp_path, "SIGN = 1", "sign.py")
    outread(*command)
    write(tmp_path, "SIGN = 2  # Scissors.", "sign.py")
    assert "--new-versions" in outread(*command, status=2)
    result = outread(*command, "--new-versions", "--json")
    assert {(row["a"], row["b"]): row["mean_score"] for row in result["pairings"]} == {
        ("kaggle:bot.py", "biased:rock=1"): 20,
        ("kaggle:bot.py", "kaggle:bot.py @2"): -20,
        ("biased:rock=1", "kaggle:bot.py @2"): 20,
    }
    assert outread(*command, "--json") == result


def test_a_version_without_a_copy_keeps_its_games_and_plays_no_more(outread, tmp_path):
    command = ("tournament", GAME, "kaggle:bot.py", "cycle", "--games=2", "--out=run", "--json")
    write(tmp_path, "def agent(): return 1")
    before = outread(*command)
    (tmp_path / "run" / "bots.zip").unlink()
    write(tmp_path, "def agent(): return 2")
    after = outread(*command, "--new-versions")
    assert (after["games"], after["pairings"][0]) == (4, before["pairings"][0])
    assert "plays no further games" in outread.errors


def test_a_bot_that_could_not_start_does_not_stay_in_the_ladder(outread, tmp_path):
    command = ("tournament", GAME, "cycle", "mimic", "--games=2", "--out=run", "--json")
    before = outread(*command)
    write(tmp_path, "def agent():\n    import absent")
    assert "pip install absent" in outread(*command, "kaggle:bot.py", status=2)
    assert outread(*command) == before


def test_a_forfeit_that_a_release_stored_is_counted_as_one_is_now(outread, tmp_path):
    command = ("compare", GAME, "nash", "cycle", "--max-games=2", "--out=run", "--json")
    outread(*command)
    games = tmp_path / "run" / "games.jsonl"
    crashed = {"points": 0.0, "margin": 0, "forfeit": "the bot raised KeyError"}
    lines = [json.loads(line) | crashed for line in games.read_text().splitlines()]
    games.write_text("".join(json.dumps(line) + "\n" for line in lines))
    assert outread(*command)["mean_score"] == -20


@pytest.mark.parametrize("flags", [(), ("--log=log",)])
def test_a_full_disk_is_one_line_and_loses_nothing(outread, tmp_path, flags):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (700, 700))

    command = ("compare", GAME, "cycle", "cycle", "--max-games=12", *flags)
    stopped = run(*command, "--out=run", cwd=tmp_path, preexec_fn=fill_the_disk)
    (line,) = stopped.stderr.splitlines()
    assert stopped.returncode == 2
    assert line.endswith("the same command goes on once there is room")
    assert outread(*command, "--out=run", "--json") == outread(*command, "--json")
