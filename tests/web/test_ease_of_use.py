"""The pages as a newcomer meets them: on a phone, and with no scripts."""

import re

from playwright.sync_api import expect

from tests.web.test_pages import button, fits, open_match, press
from tests.web.test_true_pages import DUEL


def test_the_front_page_leads_with_difficulties_whose_names_the_other_pages_use(browse, server):
    page = browse(server.url, "phone")
    expect(page.get_by_role("radio", name="Sharp")).to_be_visible()
    assert not re.search("tdnn|reader|nash", page.locator("main").inner_text())
    assert page.locator(".masthead").bounding_box()["height"] < 64
    page.get_by_role("radio", name="Sharp").check()
    page.get_by_role("radio", name="150 rounds").check()
    expect(button(page, "Play")).to_be_in_viewport(ratio=1)

    match = server.new_match(game="rps:rounds=1", opponent="reader:difficulty=0.5")
    page.goto(f"{server.url}/matches/{server.play(match, 'rock')['id']}")
    expect(page.locator(".score.it span")).to_have_text("Sharp")
    button(page, "Games").click()
    page.get_by_role("link", name="Results").click()
    expect(page.get_by_role("rowheader", name="Sharp")).to_be_visible()


def test_a_phone_shows_a_tables_moves_and_payoffs_at_once_and_lists_past_rounds(browse, server):
    page = open_match(browse, server, "phone", game=DUEL, opponent="biased:block=1")
    press(page, "at")
    expect(page.locator(".payoffs table")).to_be_in_viewport(ratio=1)
    expect(button(page, "throw")).to_be_in_viewport(ratio=1)
    page.get_by_text("Past rounds").click()
    expect(page.locator(".past tbody tr")).to_have_text(["2throwblock1 : 1", "1attackblock0 : 1"])
    assert fits(page)


def test_a_finger_aims_at_a_numbered_cell_before_it_plays_on_the_largest_board(browse, server):
    match = server.new_match(game="tictactoe:rows=15,columns=15,line=5", opponent="random")
    page = browse(f"{server.url}/matches/{match['id']}", "phone", has_touch=True)
    cell = page.locator('[data-cell="113"]')
    expect(cell).to_have_text("113")
    cell.tap()
    expect(page.locator(".turn")).to_have_text("Tap 113 again to play there.")
    assert server.read(match)["rounds"] == []
    cell.tap()
    expect(cell).to_have_attribute("data-mark", "X")


def test_without_scripts_there_are_rules_difficulties_and_one_reason(browse, server):
    page = browse(server.url, java_script_enabled=False)
    page.get_by_role("radio", name="Sharp").check()
    page.get_by_role("radio", name="50 rounds", exact=True).check()
    button(page, "Play").click()
    expect(page.get_by_role("row", name=re.compile("^rock 0"))).to_have_text("rock 0 −1 +1")
    button(page, "rock").click()
    expect(page.get_by_role("heading", name="Round 2 of 50")).to_be_visible()
    text = page.locator("main").inner_text()
    assert "Sharp" in text
    assert len(re.findall("It expected|It had no", text)) == 1


def test_the_footers_wap_link_plays_in_a_web_browser(browse, server):
    page = browse(server.url)
    page.get_by_role("link", name="WAP").click()
    expect(page.locator(".handset a").first).to_have_text("Lets you win")
    page.get_by_role("link", name="Sharp").click()
    page.get_by_role("link", name="rock", exact=True).click()
    expect(page.locator(".handset")).to_contain_text("You: rock.")
