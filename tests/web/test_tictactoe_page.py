import re

import pytest
from playwright.sync_api import expect

PATIENCE_MS = 60_000


def start(browse, server, *choices, screen="desktop"):
    page = browse(f"{server.url}/play/tictactoe", screen)
    for choice in choices:
        page.get_by_role("radio", name=re.compile(f"^{choice}")).check()
    page.get_by_role("button", name="Play").click()
    your_move(page)
    return page


def your_move(page):
    expect(page.locator(".turn")).not_to_contain_text("thinking", timeout=PATIENCE_MS)
    expect(page.locator("#app")).not_to_have_attribute("aria-busy", "true", timeout=PATIENCE_MS)


def take(page, cell):
    page.locator(f'[data-cell="{cell}"]').click()
    your_move(page)


def marks(page):
    cells = page.locator("[data-cell]")
    return cells.evaluate_all("cells => cells.map(cell => cell.dataset.mark).join('')")


@pytest.mark.parametrize(("side", "screen"), [("X, first", "desktop"), ("O, second", "phone")])
def test_the_papers_player_is_beaten_as_the_page_says(browse, server, side, screen):
    page = start(browse, server, "The paper’s player", side, screen=screen)
    page.get_by_text("Show me how").click()
    for cell in re.findall(r"\d", page.locator(".challenge details p").inner_text()):
        take(page, cell)
    expect(page.locator(".ending")).to_contain_text("You win")
    expect(page.locator(".ending")).to_contain_text("cannot happen")
    expect(page.locator(f'.winning[data-mark="{side[0]}"]')).to_have_count(3)


def test_the_neuron_of_a_blocked_line_lights_up(browse, server):
    page = start(browse, server)
    take(page, 1)
    take(page, 2)
    assert marks(page) == "XXO.O...."
    expect(page.locator(".why")).to_have_text("It blocks 1–2–3.")
    expect(page.locator(".neurons.you [data-decided]")).to_have_text("8")
    expect(page.locator(".neurons.you b")).to_have_text(list("84466464"))
    expect(page.locator(".decided line")).to_have_attribute("x2", "2.5")
    expect(page.locator("#announcer")).to_contain_text("The machine takes 3.")

    page.locator('[data-cell="5"]').dispatch_event("click")
    page.reload()
    your_move(page)
    assert marks(page) == "XXO.O...."


def test_following_the_hints_by_keyboard_draws_with_the_default(browse, server):
    page = start(browse, server, "O, second")
    for _ in range(4):
        page.get_by_role("button", name="Hint").press("Enter")
        expect(page.locator(".hinted")).to_be_focused(timeout=PATIENCE_MS)
        page.keyboard.press("Enter")
        your_move(page)
    expect(page.locator(".ending")).to_contain_text("A draw")


def test_a_large_board_fits_a_phone_and_takes_arrow_keys(browse, server):
    page = start(browse, server, "15×15", screen="phone")
    page.locator('.grid [tabindex="0"]').focus()
    for key in ("ArrowUp", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    your_move(page)
    assert (marks(page).index("X"), marks(page).count("O")) == (6 * 15 + 6, 1)
    expect(page.locator(".neurons [data-decided]")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_the_lobby_offers_each_player_only_the_boards_that_it_plays(browse, server):
    page = browse(f"{server.url}/play/tictactoe")
    page.get_by_text("Other opponents").click()
    for player, boards in (("backprop", 1), ("minimax", 2), ("Easy", 5)):
        page.get_by_role("radio", name=re.compile(f"^{player}")).check()
        expect(page.get_by_role("radio", name=re.compile(r"^\d+×"))).to_have_count(boards)
