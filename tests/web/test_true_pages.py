"""What a page says about seals, luck and reasons is true, and outlasts a restart."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from playwright.sync_api import expect

from outread.hosting.matches.seals import audit
from tests.support import run
from tests.web.test_pages import button, open_match, press
from tests.web.test_wap import visit

# Block half of the time is the equilibrium.
DUEL = {"moves": ["attack", "block", "throw"], "payoffs": [[0, -1, 2], [1, 0, -1], [-2, 1, 0]]}


def saved(page):
    page.locator(".seal summary").click()
    with page.expect_download() as download:
        button(page, "Save the match").click()
    return Path(download.value.path())


def test_a_seal_changed_in_the_database_stays_broken_and_reasons_outlast_a_restart(browse, server):
    page = open_match(browse, server, opponent="biased:paper=1")
    press(page, "rrr")
    board = server.play(server.new_match(game="tictactoe", opponent="hamming-basic"), "5")
    with closing(sqlite3.connect(server.database.removeprefix("sqlite:///"))) as database, database:
        key = "(SELECT match_key FROM seats WHERE id = ?)"
        change = f"UPDATE moves SET move = 'rock' WHERE round = 4 AND match_key = {key}"
        assert database.execute(change, [page.url.split("/")[-1]]).rowcount == 1
    server.restart()

    page.reload()
    expect(page.locator(".mind")).to_contain_text("it always draws from paper 100%")
    press(page, "s")
    page.reload()
    expect(page.locator(".seal")).to_contain_text("The seal of round 4 is broken")
    checked = run("verify", saved(page))
    assert (checked.returncode, checked.stdout.split(":")[0]) == (1, "Round 4")

    page.goto(f"{server.url}/matches/{board['id']}")
    expect(page.locator(".network .why")).to_be_visible()


def test_only_seals_that_this_browser_saw_in_time_are_verified(browse, server):
    match = server.play(server.new_match(opponent="random"), "rock", "rock")
    page = browse(f"{server.url}/matches/{match['id']}")
    button(page, "rock").click()
    expect(page.locator(".seal summary")).to_contain_text("1 seal verified, 2 unseen")
    assert audit(json.loads(saved(page).read_text())) == (3, [], 1)


def test_wap_opens_the_last_seal(server):
    match = server.play(server.new_match(opponent="biased:paper=1"), "rock")
    opened = f"outread-v1|{match['id']}|1|paper|{match['played']['salt']}"
    assert opened in visit(server, f"/wap/{match['id']}")[0]


def test_luck_is_the_equilibriums_chance(browse, server):
    """`mimic` guesses a repeat. This play repeats only block, and half as often as it plays it."""
    match = server.new_match(game=DUEL | {"rounds": 60}, opponent="mimic")
    server.play(match, *["block", "block", "attack"] * 20)
    readability = server.read(match, explain=True)["insight"]["readability"]
    assert (readability["hits"], readability["guesses"]) == (20, 59)
    assert readability["luck"] == pytest.approx((40 / 2 + 19 / 3) / 59)
    page = browse(f"{server.url}/matches/{match['id']}")
    expect(page.locator(".readability li").nth(1)).to_have_text("luck45%")


@pytest.mark.parametrize(
    ("moves", "reading"),
    [
        ("rrrrrpr", "Nothing beyond luck"),  # Luck gives four hits in six a tenth of the time.
        ("rrrrrrr", "Readable"),
        ("r" * 12, "An open book"),
        ("rp" * 8, "One step ahead"),
    ],
)
def test_a_reading_needs_more_than_luck_would_give(server, moves, reading):
    match = server.new_match(game=f"rps:rounds={len(moves)}", opponent="mimic")
    server.play(match, *({"r": "rock", "p": "paper"}[move] for move in moves))
    assert server.read(match, explain=True)["insight"]["readability"]["reading"] == reading


def test_a_machine_that_never_looks_expects_nothing_and_says_how_it_plays(browse, server):
    page = open_match(browse, server, game=DUEL | {"rounds": 8}, opponent="nash")
    press(page, "b")
    expect(page.locator(".mind h2")).to_have_text("It made no guess")
    expect(page.locator(".mind")).to_contain_text("from the equilibrium, block 50%")
    assert "expected" not in server.http.get(page.url).text
    press(page, "b" * 7)
    expect(page.locator(".readability")).to_contain_text("It never guessed at your move.")


def test_the_heading_and_the_reason_agree_on_a_tie(browse, server):
    """After rock, `significance` has now seen paper once and scissors once."""
    match = server.new_match(game="rps:rounds=9", opponent="significance:slice=person,depth=1")
    server.play(match, "rock", "paper", "rock", "scissors", "rock")
    page = browse(f"{server.url}/matches/{match['id']}")
    button(page, "rock").click()
    expect(page.locator(".mind h2")).to_contain_text("It expected paper or scissors")


def test_a_pupil_who_has_only_joined_a_go_class_has_no_score(browse, server):
    opened = server.http.post("/api/classes", json={"game": "go", "opponent": "random"}).json()
    server.new_client().post(opened["join"], data={"nickname": "Ada"})
    projector = browse(server.url + opened["scoreboard"])
    expect(projector.locator(".ranking b")).to_have_text("0")
    expect(projector.locator(".tug b")).to_have_text(["0", "0"])
