"""Chromium plays `examples/duel.html`, opened as a file, and uses the API page's forms."""

import re

import pytest
from playwright.sync_api import expect

from outread import Opponent
from tests.support import ROOT
from tests.web.serving import Server

DUEL = (ROOT / "examples/duel.html").as_uri()
PATIENCE_MS = 120_000  # The server may have to compile its kernels first.


@pytest.fixture(scope="module")
def open_to_files(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("duel"), "--cors", "null") as running:
        yield running


def settled(page):
    page.wait_for_selector('#moves[aria-busy="false"]', timeout=PATIENCE_MS)
    return page


def remembered(page, server):
    (opponent_id,) = page.evaluate("Object.values(localStorage)")
    return server.http.get(f"/api/opponents/{opponent_id}").json()


def fight(page):
    """One duel, by somebody who guards from afar and strikes from near. Returns its rounds."""
    rounds = 0
    while settled(page).locator("#again").is_hidden():
        page.keyboard.press("2" if "far" in page.inner_text("#range") else "1")
        rounds += 1
    return rounds


def test_the_master_reads_a_habit_and_remembers_it(browse, open_to_files):
    server = open_to_files
    page, rounds = browse(f"{DUEL}?server={server.url}", "phone"), 0
    while rounds < 40:
        rounds += fight(page)
        loser = "foe" if page.inner_text("#news").endswith("You win.") else "your"
        assert page.inner_text(f"#{loser}-health") == "0"
        page.get_by_role("button", name="Fight again").click()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    settled(page).get_by_label("Difficulty").select_option("Fair")
    settled(page).reload()
    expect(settled(page).get_by_role("status")).to_contain_text("Welcome back")
    expect(page.locator("#habits")).to_contain_text(re.compile(r"\d+ of \d+"))
    first = remembered(page, server)
    assert (first["round"], first["difficulty"]) == (rounds + 1, 0.3)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download its memory").click()
    assert Opponent.load(download.value.path()).explain().rounds == rounds

    page.get_by_role("button", name="Make it forget me").click()
    assert remembered(settled(page), server)["round"] == 1
    assert server.http.get(f"/api/opponents/{first['id']}").status_code == 404


def test_a_round_whose_answer_was_lost_counts_once(browse, open_to_files):
    server = open_to_files
    page = settled(browse(f"{DUEL}?server={server.url}"))

    def lose_the_answer(route):
        assert route.fetch().ok
        route.abort()

    page.route("**/observe", lose_the_answer, times=1)
    page.get_by_role("button", name=re.compile("^guard", re.IGNORECASE)).click()
    expect(page.get_by_role("status")).to_contain_text("The answer was lost")
    expect(settled(page).get_by_role("status")).to_contain_text("Your guard meets")
    assert remembered(page, server)["round"] == 2


def test_the_page_says_which_flag_the_server_lacks(browse, server):
    status = browse(f"{DUEL}?server={server.url}").get_by_role("status")
    advice = 'Restart it with "outread serve --cors null"'
    expect(status).to_contain_text(advice, timeout=PATIENCE_MS)


def test_the_api_page_uploads_an_opponent_and_plays_it(browse, server, tmp_path):
    Opponent("rps", "biased:paper=1").save(tmp_path / "foe.npz")
    page = browse(f"{server.url}/docs")
    page.locator('form[data-path$="/upload"] input').set_input_files(tmp_path / "foe.npz")
    for call, answer in (("upload", "201"), ("choose", '"paper"'), ("download", "Save the file")):
        form = page.locator(f'form[data-path^="/api/opponents"][data-path$="/{call}"]')
        form.get_by_role("button", name="Send").click()
        expect(form.locator("pre")).to_contain_text(answer, timeout=PATIENCE_MS)
