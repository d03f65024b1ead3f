"""Logged games, opened from a tournament's report in a real browser."""

from playwright.sync_api import expect

from tests.arena.bots import write
from tests.cli.test_arena_commands import outread  # noqa: F401  # A fixture.

TALKER = """
    class Bot:
        def __init__(self, seat): self.seat = seat
        def choose(self, state): return print("</script><b>hi") or state.legal_moves(self.seat)[0]
        def observe(self, turn): pass
"""


def test_the_report_steps_through_a_game_and_opens_any_other_from_its_file(
    request, browse, tmp_path
):
    run = request.getfixturevalue("outread")
    players = ("py:bot.py:Bot", "biased:paper=1")
    write(tmp_path, TALKER)
    run("tournament", "rps:rounds=3", *players, "--games=1", "--out=run", "--log=log")
    run("match", "tictactoe", players[0], players[0], "--games=1", "--log=boards")

    page = browse((tmp_path / "run" / "report.html").as_uri(), "phone")
    expect(page.locator("#result")).to_contain_text("biased:paper=1 won, at 0 to 3")
    expect(page.locator("#output")).to_contain_text("</script><b>hi")
    page.get_by_label("Previous turn").click()
    expect(page.locator("#moves .current td")).to_have_text(["2", "rock", "paper", "0 to 2"])
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    page.get_by_label("Or a log file").set_input_files(tmp_path / "boards" / "game-0001.json")
    expect(page.get_by_role("img", name="The board: XOX, OXO, X..")).to_be_visible()
    page.get_by_label("Or a log file").set_input_files(tmp_path / "run" / "results.json")
    expect(page.get_by_role("alert")).to_have_text("results.json is not a game from a log.")
