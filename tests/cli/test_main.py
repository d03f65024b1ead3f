import subprocess
import sys

import pytest

from tests.support import refusal, run, run_json

HEAVY = {
    "numba",
    "scipy",
    "matplotlib",
    "fastapi",
    "starlette",
    "uvicorn",
    "jinja2",
    "sqlalchemy",
    "alembic",
    "sqlite3",
    "onnxruntime",
    "torch",
}


@pytest.mark.parametrize("arguments", [["-c", "import outread"], ["-m", "outread", "--help"]])
def test_starting_loads_nothing_heavy(arguments):
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *arguments], capture_output=True, text=True, check=True
    )
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "outread" in loaded
    assert not loaded & HEAVY


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("mtch", "Did you mean 'match'"),
        ("match rps", "Missing argument"),
        ("match rps a b --games 0", "--games"),
    ],
)
def test_a_mistyped_command_gets_one_line(arguments, cause):
    assert cause in refusal(*arguments.split())


def test_list_shows_players_and_their_options():
    (game,) = run_json("list", "rps")["games"]
    players = {player["name"]: player for player in game["players"]}
    assert game["players"][0]["name"] == "reader"
    assert [(o["name"], o["default"]) for o in players["cycle"]["options"]] == [("length", 20)]
    assert "delays=5" in run("list").stdout
