"""The prisoner's dilemma in real Chromium: alone, with a friend, and in a class."""

import re

from playwright.sync_api import expect

from tests.web.test_pages import button, fits, press
from tests.web.test_wap import visit

WINNING = re.compile(r"\b(win|wins|won|draw|lead|leads|lose)\b", re.IGNORECASE)


def in_lobby(browse, server, screen="desktop", **options):
    page = browse(f"{server.url}/play/dilemma", screen, **options)
    page.get_by_role("radio", name="Tit for tat").check()
    page.get_by_role("radio", name="10 rounds", exact=True).check()
    return page


def test_alone_it_shows_both_payoffs_and_nobody_wins(browse, server):
    page = in_lobby(browse, server, "phone")
    button(page, "Play").click()
    page.wait_for_selector(".scoreboard .score")
    expect(page.get_by_role("row", name=re.compile("^defect"))).to_contain_text("5, 0")
    press(page, "d")
    expect(page.locator(".call")).to_have_text("You get 5. It gets 0")
    press(page, "c" * 9)
    expect(page.locator(".score b")).to_have_text(["29", "29"])
    expect(page.locator(".ending")).to_contain_text("earned 58, and could have earned 60")
    expect(page.locator(".seal")).to_contain_text("10 seals verified")
    assert not WINNING.search(page.locator("main").inner_text())
    assert fits(page)
    page.goto(f"{server.url}/results")
    expect(page.get_by_role("columnheader", name="People earn")).to_be_visible()
    expect(page.get_by_role("row", name="Tit for tat")).to_be_visible()


def test_a_slip_is_shown_and_its_seal_still_opens(browse, server):
    match = server.new_match(game="dilemma:noise=1,stop=1", opponent="grim")
    page = browse(f"{server.url}/matches/{match['id']}")
    button(page, "cooperate").click()
    expect(page.locator(".duel figcaption")).to_have_text(["defectby a slip"] * 2)
    expect(page.locator(".seal")).to_contain_text("1 seal verified")
    expect(page.locator(".ending")).to_contain_text("Chance ended the match after round 1")


def test_with_a_friend(browse, server):
    inviter = in_lobby(browse, server)
    button(inviter, "Invite a friend").click()
    guest = browse(inviter.get_by_label("Invitation link").input_value(), "phone")
    button(guest, "Take the seat").click()
    button(guest, "cooperate").click()
    button(inviter, "defect").click()
    expect(guest.locator(".call")).to_have_text("You get 0. Your friend gets 5")
    guest.on("dialog", lambda dialog: dialog.accept())
    button(guest, "Leave").click()
    expect(inviter.locator(".ending")).to_contain_text("You earned 5")
    assert not WINNING.search(inviter.locator("main").inner_text())


def test_in_a_class_the_projector_follows_earnings_and_cooperation(browse, server):
    projector = in_lobby(browse, server)
    button(projector, "Open a class").click()
    pupil = browse(projector.locator(".door a").get_attribute("href"), "phone")
    pupil.get_by_role("textbox").fill("Ada")
    button(pupil, "Play").click()
    pupil.wait_for_selector(".scoreboard .score")
    press(pupil, "cd")
    expect(projector.locator(".ranking li")).to_contain_text("Ada 8 in 2 rounds 4.00")
    expect(projector.locator(".course figcaption")).to_have_text(
        ["Cooperation latest: class 0% machines 100%", "Earnings latest: class 5 machines 0"]
    )
    expect(projector.locator(".tug")).to_contain_text("Together 11 of a possible 12")
    assert not WINNING.search(projector.locator("main").inner_text())


def test_plain_forms_and_wap_name_no_winner(server):
    match = server.play(server.new_match(game="dilemma:rounds=1", opponent="grim"), "defect")
    page = server.http.get(f"/matches/{match['id']}").text
    for text in (page, visit(server, f"/wap/{match['id']}")[0]):
        assert "You get 5, and it gets 0." in text
        assert "Together you earned 5, and could have earned 6." in text
        assert not WINNING.search(text)
