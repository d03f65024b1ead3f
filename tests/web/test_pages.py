"""Real Chromium against a real server."""

import hashlib
import re

import pytest
from playwright.sync_api import expect


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def open_match(browse, server, screen="desktop", **body):
    page = browse(f"{server.url}/matches/{server.new_match(**body)['id']}", screen)
    page.wait_for_selector(".scoreboard .score")
    return page


def choose_another(page, name):
    page.get_by_text("Other opponents").click()
    page.get_by_role("radio", name=re.compile(f"^{name}")).check()


def press(page, keys):
    for key in keys:
        page.keyboard.press(key)
        page.wait_for_selector("#app[aria-busy=false]")


def fits(page):
    return page.locator("html").evaluate("page => page.scrollWidth <= page.clientWidth")


@pytest.mark.parametrize("scripts", [True, False], ids=["scripts", "no scripts"])
@pytest.mark.parametrize("screen", ["phone", "desktop"])
def test_a_whole_match_and_its_rematch(browse, server, screen, scripts):
    page = browse(
        server.url.replace("127.0.0.1", "classroom.test"), screen, java_script_enabled=scripts
    )
    choose_another(page, "mimic")
    assert fits(page)
    button(page, "Play").click()
    page.wait_for_url("**/matches/*")
    match = {"id": page.url.split("/")[-1]}
    rounds = 0
    while not server.read(match)["outcome"]:
        # Waiting for stillness costs frames, but a plain page ignores a click that comes at once.
        button(page, "rock").click(force=scripts and rounds > 0)
        rounds += 1
        expect(
            page.get_by_text(re.compile(rf"Round {rounds + 1}\b|machine wins")).first
        ).to_be_visible()
    expect(page.get_by_role("heading", name="The machine wins")).to_be_visible()
    assert len(server.read(match)["rounds"]) == rounds
    assert fits(page)
    if scripts:
        assert page.evaluate("crypto.subtle") is None
        expect(page.locator(".seal")).to_contain_text(f"{rounds} seals verified")
        expect(page.locator(".readability")).to_contain_text("An open book")
    button(page, "Rematch").click()
    page.wait_for_url(f"**/matches/{server.new_match(rematch_of=match['id'])['id']}")


def test_the_default_opponent_takes_a_difficulty_and_names_habits(browse, server):
    page = browse(server.url)
    page.get_by_role("radio", name="Sharp").check()
    page.get_by_role("radio", name="50 rounds", exact=True).check()
    button(page, "Play").click()
    page.wait_for_selector(".scoreboard .score", timeout=120_000)
    assert "difficulty=0.5" in server.read({"id": page.url.split("/")[-1]})["opponent"]
    press(page, "r" * 20)
    expect(page.locator(".habits")).to_contain_text("rock")
    expect(page.locator(".boldness")).to_be_visible()


@pytest.mark.parametrize(
    ("opponent", "picture"), [("tdnn", ".weights"), ("significance", ".pattern")]
)
def test_keys_play_reasons_follow_and_a_reload_resumes(browse, server, opponent, picture):
    page = open_match(browse, server, game="rps:rounds=30", opponent=opponent)
    expect(page.locator(picture)).to_have_count(0)
    press(page, "rps123rps123")
    expect(page.get_by_role("status")).to_contain_text("You played scissors")
    page.reload()
    expect(page.locator(".caption")).to_contain_text("Round 13")
    expect(page.locator(picture)).to_be_visible()


def test_a_server_that_changed_its_move_is_caught(browse, server):
    page = open_match(browse, server, opponent="biased:paper=1")

    def cheat(route):
        answer = route.fetch().json()
        sealed = f"outread-v1|{answer['id']}|1|rock|{answer['played']['salt']}"
        forged = hashlib.sha256(sealed.encode()).hexdigest()
        answer["played"] |= {"opponent_move": "rock", "commitment": forged}
        route.fulfill(json=answer)

    page.route("**/moves*", cheat)
    press(page, "s")
    expect(page.locator(".seal")).to_contain_text("The seal of round 1 is broken")


def test_a_lost_answer_is_asked_for_again_and_counts_once(browse, server):
    page = open_match(browse, server, opponent="random")
    page.route("**/moves*", lambda route: (route.fetch(), route.abort()), times=1)
    press(page, "p")
    expect(page.locator(".caption")).to_contain_text("Round 2")
    assert len(server.read({"id": page.url.split("/")[-1]})["rounds"]) == 1


def test_the_largest_table_fits_a_phone_and_its_names_stay_text(browse, server):
    moves = [f"<img src=x> '{number}' é" for number in range(32)]
    table = {
        "name": "</div>'",
        "moves": ["a", "b"],
        "column_moves": moves,
        "payoffs": [[*range(32)]] * 2,
    }
    page = open_match(browse, server, "phone", game=table, opponent="tdnn")
    button(page, moves[31]).click()
    expect(page.locator(".call")).to_have_text("It scores 31")
    expect(page.locator(".seal")).to_contain_text("1 seal verified")
    assert page.locator("main img").count() == 0
    assert fits(page)


def test_the_pages_own_sha256_agrees_at_every_padding(browse, server):
    texts = ["é" + "x" * length for length in range(200)]
    digests = browse(f"{server.url}/results").evaluate(
        "async (texts) => texts.map((await import('/static/sha256.js')).sha256)", texts
    )
    assert digests == [hashlib.sha256(text.encode()).hexdigest() for text in texts]


def test_the_results_page_has_a_finished_match_at_once(browse, server):
    server.play(server.new_match(game="rps:rounds=1", opponent="biased:scissors=1"), "paper")
    page = browse(f"{server.url}/results", "phone")
    # Wilson's interval for one in one starts at 1 / (1 + 1.96²).
    expect(page.get_by_role("row", name="biased:scissors=1")).to_contain_text("21% to 100%")
    assert fits(page)


def test_the_api_page_calls_the_server_and_nothing_else(browse, server):
    page = browse(f"{server.url}/docs")
    button(page, "Send").first.click()
    expect(page.locator("pre").first).to_contain_text('"commitment"')
    loaded = page.evaluate("performance.getEntriesByType('resource').map(({ name }) => name)")
    assert all(address.startswith(server.url) for address in loaded)
