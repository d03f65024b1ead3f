"""`/api/opponents` on a real server."""

import random
import uuid

import pytest

from outread import Opponent
from tests.support import ROOT
from tests.web.serving import Server

API = "/api/opponents"
DUEL = {"moves": ["strike", "guard", "grab"], "payoffs": [[0, -1, 2], [1, 0, -1], [-2, 1, 0]]}
SITE = "https://game.example"
JSON = {"Content-Type": "application/json"}


def make(server, **body):
    response = server.http.post(API, json=body)
    assert response.status_code == 201, response.text
    return f"{API}/{response.json()['id']}"


def play(server, path, foe, rounds):
    """Plays the hosted opponent and its twin, as somebody who grabs whenever the range is far."""
    for number in rounds:
        is_far = number * number % 7 < 2
        context = {"range": "far" if is_far else "near", "health": number % 40}
        choice = server.http.post(f"{path}/choose", json={"round": number, "context": context})
        assert choice.json() == {"round": number, "move": foe.choose(context=context)}
        move = "grab" if is_far else "strike"
        answer = server.http.post(f"{path}/observe", json={"round": number, "move": move})
        assert answer.json() == {"round": number + 1}
        foe.observe(move)


def may_call(server, origin, path):
    asked = {
        "Origin": origin,
        "Access-Control-Request-Method": "DELETE",
        "Access-Control-Request-Headers": "content-type, idempotency-key",
    }
    return server.http.options(path, headers=asked).status_code == 200


def test_it_is_the_opponent_that_python_has(server):
    path = make(server, game=DUEL, seat=1, seed=3)
    foe = Opponent(DUEL, seat=1, seed=3, compiled=True)
    play(server, path, foe, range(1, 41))
    foe.difficulty = 0.3
    changed = server.http.put(f"{path}/difficulty", json={"difficulty": 0.3}).json()
    assert changed == server.http.get(path).json()
    assert [changed[key] for key in ("round", "player", "seat", "difficulty")] == [
        41,
        "reader",
        1,
        0.3,
    ]
    assert changed["game"]["payoffs"] == DUEL["payoffs"]
    play(server, path, foe, range(41, 46))
    # Kernels that a process has just compiled may round otherwise than those from the cache.
    odds = pytest.approx(foe.predict(), abs=1e-6)
    assert server.http.get(f"{path}/predict").json() == {"round": 46, "odds": odds}
    found = server.http.get(f"{path}/explain").json()
    assert (found["rounds"], found["text"]) == (45, str(foe.explain()))
    assert found["habits"][0]["sentence"] in found["text"]

    saved = server.http.get(f"{path}/download").content
    downloaded = Opponent.from_bytes(saved)
    assert (downloaded.predict(), downloaded.explain()) == (odds, foe.explain())
    copy = server.http.post(f"{API}/upload", content=saved).json()
    assert [server.http.delete(path).status_code for _ in range(2)] == [204, 204]
    assert server.http.get(path).status_code == 404
    play(server, f"{API}/{copy['id']}", foe, range(copy["round"], 50))


def test_it_plays_on_after_the_server_is_killed_in_the_middle_of_a_round(tmp_path):
    with Server(tmp_path) as server:
        path, foe = make(server, game=DUEL, seed=4), Opponent(DUEL, seed=4, compiled=True)
        play(server, path, foe, range(1, 11))
        terms = {"allowed": ["guard", "grab"], "payoffs": [[0, -5, 1], [5, 0, -1], [-1, 1, 0]]}
        server.http.post(f"{path}/choose", json={"round": 11} | terms)
        server.restart()
        assert server.http.get(path).json()["chosen"] == foe.choose(**terms)
        server.http.post(f"{path}/observe", json={"round": 11, "move": None})
        foe.observe(None)
        play(server, path, foe, range(12, 20))


def test_a_key_makes_a_repeated_request_count_once(server):
    saved = Opponent("rps", "nash").to_bytes()
    for path, body in ((API, {"json": {"player": "nash"}}), (f"{API}/upload", {"content": saved})):
        first, second = ({"Idempotency-Key": str(uuid.uuid4())} for _ in range(2))
        ids = [
            server.http.post(path, headers=headers, **body).json()["id"]
            for headers in (first, first, second, {}, {})
        ]
        assert ids[0] == ids[1]
        assert len(set(ids)) == 4
    guessable = server.http.post(API, json={}, headers={"Idempotency-Key": "1"})
    assert "at least 16 characters" in guessable.json()["detail"]


@pytest.mark.parametrize(
    ("call", "body", "status", "cause"),
    [
        ("choose", '{"round": 1, "context": {"health": NaN}}', 422, "health"),
        ("choose", '{"round": 1, "context": {"place": [1, 2]}}', 422, "place"),
        ("choose", '{"round": 1, "allowed": ["rock"], "payoffs": [[1]]}', 422, "expected 3 rows"),
        ("choose", '{"round": 1, "allowed": []}', 422, "allowed is empty"),
        ("choose", '{"round": 1, "contxt": {}}', 422, "contxt"),
        ("choose", "{}", 422, "round"),
        ("observe", '{"round": 1}', 422, "move"),
        ("observe", '{"round": 1, "move": "rok"}', 422, 'did you mean "rock"'),
        ("observe", '{"round": 1, "move": "paper"}', 422, "person_allowed"),
        ("observe", '{"round": 2, "move": "rock"}', 409, "this is round 1"),
        ("difficulty", '{"difficulty": 2}', 422, "from -1 to 1"),
        pytest.param("choose", " " * 70_000, 413, "65,536 bytes", id="large"),
    ],
)
def test_a_refusal_names_its_cause_and_changes_nothing(server, call, body, status, cause):
    path = make(server)
    server.http.post(f"{path}/choose", json={"round": 1, "person_allowed": ["rock", "scissors"]})
    before = server.http.get(f"{path}/download").content
    method = "PUT" if call == "difficulty" else "POST"
    response = server.http.request(method, f"{path}/{call}", content=body, headers=JSON)
    assert response.status_code == status
    assert cause in response.json()["detail"]
    assert server.http.get(f"{path}/download").content == before


def test_any_text_in_a_context_comes_back_in_a_habit(server):
    path, rng = make(server, seed=0), random.Random(0)
    for number in range(1, 61):
        is_odd = rng.random() < 0.5
        place = r"\ud83d\u0000" if is_odd else "home"
        body = f'{{"round": {number}, "context": {{"place": "{place}"}}}}'
        assert server.http.post(f"{path}/choose", content=body, headers=JSON).is_success
        move = "rock" if is_odd else "paper"
        server.http.post(f"{path}/observe", json={"round": number, "move": move})
    assert "When place is" in server.http.get(f"{path}/explain").json()["text"]


def test_a_request_cannot_name_a_file_or_a_program(server, tmp_path):
    table, mark = ROOT / "examples/tables/duel.toml", tmp_path / "mark"
    for body, cause in (
        ({"game": str(table)}, "may not name a file"),
        ({"player": f"cmd:touch {mark}"}, "outside player"),
        ({"player": f"nemesis:of=py:{mark}.py:Bot"}, "outside player"),
        ({"game": "tictactoe"}, "use /api/matches"),
    ):
        assert cause in server.http.post(API, json=body).json()["detail"]
    assert not mark.exists()


@pytest.mark.parametrize(("size", "status"), [(0, 422), (4 << 20, 422), ((4 << 20) + 1, 413)])
def test_an_upload_has_a_limit_of_its_own(server, size, status):
    assert server.http.post(f"{API}/upload", content=bytes(size)).status_code == status


def sent_without_asking(server, origin, **headers):
    """The statuses of the two requests to store an opponent that need no preflight."""
    headers |= {"Origin": origin, "Content-Type": "text/plain"}
    bodies = {API: b"", f"{API}/upload": Opponent("rps", "nash").to_bytes()}
    return {
        server.http.post(path, content=body, headers=headers).status_code
        for path, body in bodies.items()
    }


@pytest.mark.parametrize("origin", [SITE, "null", "http://127.0.0.1:1"])
def test_no_other_site_may_call_by_default(server, origin):
    assert not may_call(server, origin, API)
    assert sent_without_asking(server, origin) == {403}


def test_the_servers_own_pages_may_call_even_through_a_proxy(server):
    assert sent_without_asking(server, server.url) == {201}
    assert sent_without_asking(server, SITE, **{"Sec-Fetch-Site": "same-origin"}) == {201}


def test_the_owner_names_the_sites_the_tables_and_the_rate(tmp_path):
    table = ROOT / "examples/tables/duel.toml"
    with Server(tmp_path, "--cors", SITE, "--game", table, "--matches-a-minute", 1) as server:
        assert may_call(server, SITE, API)
        assert not may_call(server, "https://other.example", API)
        assert sent_without_asking(server, "https://other.example") == {403}
        path = make(server, game="duel", player="nash")
        assert server.http.get(path).json()["game"]["moves"] == ["attack", "block", "throw"]
        refused = server.http.post(API, json={}, headers={"Origin": SITE})
        assert (refused.status_code, refused.headers["Retry-After"]) == (429, "10")


def test_a_study_offers_no_opponent_to_practise_on(tmp_path):
    with Server(tmp_path, "--study", ROOT / "examples/study.toml") as server:
        assert server.http.post(API, json={}).status_code == 404
        assert server.http.post(f"{API}/upload", content=b"").status_code == 404
