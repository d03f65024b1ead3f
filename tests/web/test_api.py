import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from hashlib import sha256

import pytest

from outread.hosting.matches.seals import audit
from tests.web.serving import Server

PENNIES = {"name": "pennies", "moves": ["heads", "tails"], "payoffs": [[1, -1], [-1, 1]]}


def seal_of(match, played):
    text = f"outread-v1|{match['id']}|{played['round']}|{played['opponent_move']}|{played['salt']}"
    return sha256(text.encode()).hexdigest()


def test_a_whole_match_with_every_seal_shown_before_its_move(server):
    match = server.new_match(game="rps:first_to=3", opponent="biased:paper=1")
    assert (match["seat"], match["round"], match["waiting"]) == (1, 1, False)
    assert match["legal_moves"] == ["rock", "paper", "scissors"]
    seen = []
    for move in ("scissors", "rock", " PAPER ", "Scissors", "scissors"):
        promised, match = match["commitment"], server.play(match, move)
        seen.append(played := match["played"])
        assert seal_of(match, played) == promised == played["commitment"]
        assert (played["move"], len(played["salt"])) == (move.strip().lower(), 64)
    assert match["outcome"] == {"winner": 1, "scores": [1, 3], "reason": "first to 3"}
    assert (match["commitment"], match["legal_moves"]) == (None, [])
    assert server.read(match)["rounds"] == seen
    assert server.send(match, "rock").status_code == 409


def test_only_a_match_against_a_machine_has_seals_to_verify(server):
    sealed = server.read(server.play(server.new_match(opponent="random"), "rock"))
    assert (sealed["sealed"], audit(sealed)) == (True, (1, [], None))
    host = server.new_match(opponent="person")
    guest = server.http.post(f"/api/invitations/{host['invitation']}").json()
    server.play(host, "rock")
    assert audit(server.read(server.play(guest, "paper"))) == (0, [], None)


def test_a_scoreboard_refuses_a_host_that_no_qr_code_could_hold(server):
    path = server.http.post("/api/classes", json={"opponent": "random"}).json()["scoreboard"]
    assert server.http.get(path, headers={"Host": "a" * 5_000}).status_code == 400


def test_the_default_opponent_reports_the_persons_habits(server):
    match = server.play(server.new_match(game="rps:rounds=40"), *["rock"] * 30)
    assert match["opponent"].startswith("reader")
    insight = server.read(match, explain=True)["insight"]
    assert "rock" in insight["habits"][0]["sentence"]
    assert len(insight["expected"]) == 30


def test_nothing_shown_holds_a_seed_or_the_pending_salt(server):
    match = server.play(server.new_match(opponent="tdnn"), "rock")
    paths = ["/api/matches/{}?explain=true", "/matches/{}", "/wap/{}"]
    shown = "".join(server.http.get(path.format(match["id"])).text for path in paths)
    with closing(sqlite3.connect(server.database.removeprefix("sqlite:///"))) as database:
        seeds = database.execute("SELECT seed FROM matches UNION SELECT seed FROM seats")
        secrets = [str(seed) for (seed,) in seeds if seed]
    secrets.append(server.play(match, "rock")["played"]["salt"])
    assert [secret for secret in secrets if secret in shown] == []


def test_a_repeated_move_is_harmless_and_a_changed_one_is_refused(server):
    start = server.new_match(opponent="random")
    first = server.play(start, "rock")
    server.play(first, "paper")
    assert server.play(start, " Rock")["played"] == first["played"]
    assert server.send(start, "paper").status_code == 409
    assert len(server.read(start)["rounds"]) == 2


def test_of_two_moves_at_once_exactly_one_counts(server):
    match = server.new_match(game="rps:rounds=25", opponent="tdnn")
    with ThreadPoolExecutor(2) as pool:
        while not match["outcome"]:
            responses = list(pool.map(server.send, [match] * 2, ["rock", "paper"]))
            won, lost = sorted(responses, key=lambda response: response.status_code)
            assert (won.status_code, lost.status_code) == (200, 409)
            match = server.read(match)
            assert match["rounds"][-1] == won.json()["played"]


def test_after_kill_9_every_round_is_there_and_the_pending_seal_opens(tmp_path):
    with Server(tmp_path) as server:
        match, answered = server.new_match(game="rps:rounds=20", opponent="tdnn"), []
        for move in ["rock", "paper", "scissors"] * 3:
            match = server.play(match, move)
            answered.append(match["played"])
        server.restart()
        assert server.read(match)["rounds"] == answered
        assert seal_of(match, server.play(match, "rock")["played"]) == match["commitment"]


def test_a_finished_match_has_one_rematch(server):
    match = server.new_match(game="rps:rounds=1", opponent="mimic", seat=0)
    assert server.http.post("/api/matches", json={"rematch_of": match["id"]}).status_code == 409
    server.play(match, "rock")
    rematch = server.new_match(rematch_of=match["id"])
    assert server.new_match(rematch_of=match["id"])["id"] == rematch["id"] != match["id"]
    assert rematch["seat"] == 0
    assert server.play(rematch, "rock")["played"]["opponent_move"] == "paper"


def test_an_inline_table_need_not_be_square(server):
    table = {"moves": ["hi", "lo"], "column_moves": ["a", "b", "c"], "payoffs": [[0, 0, -2.5]] * 2}
    match = server.new_match(game=table, opponent="nash")
    assert match["legal_moves"] == ["a", "b", "c"]
    assert server.play(match, "c")["scores"] == [0, 2.5]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"game": "rsp"}, 'did you mean "rps"'),
        ({"opponent": "tdn"}, 'did you mean "tdnn"'),
        ({"opponent": "gtp:gnugo"}, "outside player"),
        ({"game": "duel.toml"}, "may not name a file"),
        ({"game": "rps:rounds=1001"}, "1 to 1,000"),
        ({"game": PENNIES | {"rounds": 5000}}, "1 to 1,000"),
        ({"game": PENNIES | {"payoffs": [[1, -1], [1]]}}, "row 2"),
        ({"game": PENNIES | {"payoffs": [[1, float("nan")], [1, 0]]}}, "finite"),
        ({"game": PENNIES | {"moves": ["\ud800", "b"]}}, "printable"),
        ({"game": float("inf")}, "game"),
        ({"seat": 2}, "not a seat"),
        ({"seed": 1}, "seed"),
        ({"game": "rps", "rematch_of": "x"}, "alone"),
        ([], "JSON object"),
    ],
)
def test_a_bad_match_is_refused_with_its_cause(server, body, cause):
    headers = {"Content-Type": "application/json"}
    response = server.http.post("/api/matches", content=json.dumps(body), headers=headers)
    assert response.status_code == 422
    assert cause in response.json()["detail"]


@pytest.mark.parametrize(
    ("content", "status"),
    [
        (b'{"round": 1, "move": "lizard"}', 422),
        (b'{"round": true, "move": "rock"}', 422),
        (b'{"round": 1}', 422),
        (b'{"round": 1, "move": "rock"', 422),
        (b'{"round": 0, "move": "rock"}', 409),
        (b'{"round": 99999999999999999999999, "move": "rock"}', 409),
        (b"\xff\xfe\xfd", 400),
        (b"[" * 50_000, 400),
        (b'{"round": 1, "move": "rock%s"}' % (b" " * 70_000), 413),
    ],
    ids=range(9),
)
def test_a_bad_move_changes_nothing(server, content, status):
    match = server.new_match(opponent="random")
    path, headers = f"/api/matches/{match['id']}/moves", {"Content-Type": "application/json"}
    response = server.http.post(path, content=content, headers=headers)
    assert (response.status_code, type(response.json()["detail"])) == (status, str)
    assert server.read(match) == match


@pytest.mark.parametrize("path", ["/api/matches/", "/matches/", "/wap/", "/play/"])
def test_an_unknown_id_is_not_found(server, path):
    assert {server.http.get(path + id).status_code for id in ("0" * 32, "%00")} == {404}


def test_a_board_game_is_answered_counted_and_recorded(server):
    match = server.new_match(game="go:size=5", opponent="random")
    assert (match["seat"], match["commitment"]) == (0, None)
    server.play(match, "c3")
    while (match := server.read(match))["waiting"]:
        pass
    assert match["rounds"][0]["opponent_move"] not in (None, "C3")
    server.play(match, "resign")
    while (match := server.read(match))["waiting"]:
        pass
    assert match["outcome"]["winner"] == 1
    assert ";B[cc]" in server.http.get(f"/api/matches/{match['id']}/record").text
