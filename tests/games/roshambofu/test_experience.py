import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from outread import OutreadError, make_game, make_player, play_match
from outread.games.roshambofu.experience import Experience

GAME = make_game("roshambofu")


def agent(path, seat=0):
    return make_player(f'mdp:experience="{path}"', GAME, seat, seed=1)


def play(player, seeds):
    return [play_match(GAME, [player, make_player("random", GAME, 1, s)], s) for s in seeds]


@pytest.fixture
def path(tmp_path):
    play(agent(tmp_path / "new" / "life.jsonl"), range(2))
    return tmp_path / "new" / "life.jsonl"


def test_every_round_and_result_is_a_line(tmp_path):
    (match,) = play(agent(tmp_path / "life"), [3])
    *rounds, result = map(json.loads, (tmp_path / "life").read_text().splitlines())
    assert [(each["bad_hand"], each["own"], each["rival"]) for each in rounds] == [
        (turn.before.bad_hand, *turn.moves) for turn in match.turns
    ]
    assert (result["own_score"], result["rival_score"]) == match.outcome.scores
    assert result["result"] == {0: "win", 1: "loss", None: "draw"}[match.outcome.winner]


def test_an_agent_that_replays_its_file_plays_on_as_if_never_stopped(path):
    unbroken = play(make_player("mdp", GAME, seed=1), range(6))
    assert play(agent(path), range(2, 6)) == unbroken[2:]
    assert len(Experience(path).rounds) == 36


def test_a_file_torn_at_any_byte_loses_only_the_torn_line(path):
    whole = path.read_bytes()
    for size in range(0, len(whole), 7):
        path.write_bytes(whole[:size])
        kept = Experience(path)
        assert len(kept.rounds) + len(kept.results) == whole[:size].count(b"}")


@pytest.mark.parametrize("tail", [b'{"format":1,"eve', b"\0" * 40, b"\xff\x81"])
def test_new_lines_do_not_run_on_from_a_torn_one(path, tail):
    path.write_bytes(path.read_bytes() + tail)
    play(agent(path), [2])
    assert len(list(map(json.loads, path.read_text().splitlines()))) == 21


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_is_read_and_can_grow(path, encoding):
    before = Experience(path).rounds
    path.write_bytes(path.read_text().strip().replace("\n", "\r\n").encode(encoding))
    play(agent(path), [2])
    assert Experience(path).rounds[:-6] == before


def test_whole_numbers_may_have_a_point(path):
    before = Experience(path).results
    path.write_text(re.sub(r"(:\d+)", r"\1.0", path.read_text()))
    assert Experience(path).results == before


def test_two_players_can_share_a_file(tmp_path):
    play_match(GAME, [agent(tmp_path / "life", seat) for seat in (0, 1)], 0)
    shared = Experience(tmp_path / "life")
    assert shared.rounds[-1] == tuple((bad, rival, own) for bad, own, rival in shared.rounds[-2])
    assert shared.results[0] == shared.results[1][::-1]


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text.replace('"round":2', '"round":'), "line 2: not a round"),
        (lambda text: text.replace('"own":"', '"own":"x', 1), "line 1: not a round"),
        (lambda text: text.replace('"format":1', '"format":2'), "newer release"),
        (lambda text: "my shopping list", "line 1: not a round"),
        (lambda text: '{"name": "settings"}', "line 1: not a round"),
    ],
)
def test_any_other_file_is_refused_and_left_alone(path, damage, cause):
    text = damage(path.read_text())
    path.write_text(text)
    with pytest.raises(OutreadError, match=cause):
        agent(path)
    assert path.read_text() == text


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(OutreadError, match="is a directory"):
        agent(tmp_path)


def test_mending_a_torn_line_keeps_what_another_player_has_added_since_it_was_read(path):
    path.write_bytes(path.read_bytes() + b'{"format":1,"eve')
    slower = Experience(path)
    play(agent(path), [2])
    slower.prepare()
    assert len(Experience(path).results) == 3


def test_players_that_start_together_on_a_torn_file_lose_nothing(path):
    path.write_bytes(path.read_bytes() + b'{"format":1,"eve')
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda seed: play(agent(path), [seed]), range(12)))
    kept = Experience(path)
    assert (len(kept.rounds), len(kept.results)) == (6 * 14, 14)
