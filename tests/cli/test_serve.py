import socket

import pytest

from tests.support import refusal
from tests.web.serving import Server

DUEL = """
name = "Duel"
moves = ["attack", "block"]
column_moves = ["left", "right", "duck"]
payoffs = [[1, -1, -2], [-1, 1, -2]]
rounds = 3
"""
SITE = "https://games.example"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder = tmp_path_factory.mktemp("serve")
    (folder / "duel.toml").write_text(DUEL)
    options = ["--game", folder / "duel.toml", "--cors", f"{SITE}/", "--matches-a-minute", 5]
    with Server(folder, *options) as running:
        yield running


def test_it_listens_on_loopback(server):
    assert server.url.startswith("http://127.0.0.1:")


def test_a_table_is_on_the_page_and_in_the_api_and_new_matches_are_limited(server):
    assert 'href="/play/Duel"' in server.http.get("/").text
    match = server.play(server.new_match(game="duel:rounds=1", opponent="nash"), "duck")
    assert match["outcome"]["scores"] == [0, 2]
    assert "Duel</h2>" in server.http.get("/results").text
    body = {"game": "Duel", "opponent": "nash"}
    responses = [server.http.post("/api/matches", json=body) for _ in range(5)]
    assert [response.status_code for response in responses] == [201] * 4 + [429]
    assert "Retry-After" in responses[-1].headers


@pytest.mark.parametrize(("origin", "allowed"), [(SITE, SITE), ("https://other.example", None)])
def test_only_the_named_site_may_call(server, origin, allowed):
    headers = {
        "Origin": origin,
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "content-type",
    }
    response = server.http.options("/api/matches", headers=headers)
    assert response.headers.get("Access-Control-Allow-Origin") == allowed


def test_a_port_in_use_is_one_line(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "already in use" in refusal("serve", "--port", port, "--db", tmp_path / "x.db")


def test_a_table_may_not_take_another_games_name(tmp_path):
    (tmp_path / "mine.toml").write_text(DUEL.replace("Duel", "RPS"))
    assert "already named" in refusal("serve", "--game", tmp_path / "mine.toml")
