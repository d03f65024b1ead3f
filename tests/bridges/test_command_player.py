import json
import shlex
import sys

import pytest

from outread import OutreadError, make_player
from outread.bridges.processes import bots
from tests.arena.bots import play, processes_naming, write
from tests.support import ROOT

EXAMPLES = ROOT / "examples" / "bots"


def command(*words):
    return f"cmd:{shlex.join(map(str, words))}"


def test_the_protocol_is_as_documented(tmp_path):
    heard = tmp_path / "heard"
    bot = write(
        tmp_path,
        """
        echo "thinking about $2"
        while read -r word rest; do
          echo "$word $rest" >> "$1"
          if [ "$word" = choose ]; then printf 'move Paper\\r\\n'; fi
        done
        """,
    )
    spec = command("sh", bot, heard, "{seed}")
    (result,) = play("rps:rounds=2", "biased:rock=1", spec, games=1)
    words, values = zip(*(line.split(" ", 1) for line in heard.open()), strict=True)
    start, choose, turn, again, _, end = map(json.loads, values)
    assert words == ("start", "choose", "turn", "choose", "turn", "end")
    assert start.items() >= {"protocol": 1, "game": "rps", "seat": 1, "move_seconds": 10}.items()
    assert choose["legal_moves"] == start["view"]["moves"] == ["rock", "paper", "scissors"]
    assert (turn, again["scores"]) == ({"own": "paper", "rival": "rock"}, [0, 1])
    assert end == {"winner": 1, "scores": [0, 2]}
    assert result.transcript["output"][1] == f"thinking about {start['seed']}\n"


@pytest.mark.parametrize("game", ["rps", "roshambofu", "tictactoe", "go:size=5"])
def test_the_example_plays_every_game_through_a_series(game):
    spec = command(sys.executable, "-S", EXAMPLES / "any_game.py")
    assert [r.forfeit for r in play(game, spec, "random", series_length=2)] == [None] * 4


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("echo oops >&2; exit 3", "the bot exited with status 3: oops"),
        ("sleep 600; :", "the bot gave no answer within 0.5 s"),
        ("yes $(printf %01000d 0)", "flooded its output"),
        ("echo move lizard; sleep 600; :", 'illegal move: "lizard" is not a move'),
    ],
)
def test_a_program_that_misbehaves_forfeits_each_game(tmp_path, monkeypatch, script, cause):
    monkeypatch.setattr(bots, "start_seconds", lambda _: 0)
    spec, seconds = command("sh", "-c", script, tmp_path), 0.5 if "within" in cause else 60
    for result in play("rps", spec, "random", games=1, series_length=2, move_seconds=seconds):
        assert result.points == 0
        assert cause in result.forfeit
    assert not processes_naming(tmp_path)


def test_a_missing_program_is_refused():
    with pytest.raises(OutreadError, match='there is no program "no-such-bot"'):
        make_player("cmd:no-such-bot --fast", "rps")


def test_a_script_with_windows_line_endings_is_not_called_missing(tmp_path):
    script = write(tmp_path, "#!/bin/sh\r\necho move rock\r\n", "bot.sh")
    script.chmod(0o755)
    with pytest.raises(OutreadError, match="without Windows line endings"):
        make_player(f"cmd:{shlex.quote(str(script))}", "rps")
