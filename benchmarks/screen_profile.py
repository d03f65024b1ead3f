"""Cuts the images of the shipped screen profile from Outread's own page, as Chromium draws it."""

import shutil
import tempfile
from pathlib import Path

import typer
from playwright.sync_api import FloatRect, Locator, Page, sync_playwright

from benchmarks.desk import BROWSER_FLAGS
from benchmarks.servers import Outread
from outread.cli.output import show
from outread.games.roshambofu.rules import HANDS
from outread.screen.profile import SHIPPED

ROWS = {"bad": "bad", "own": "you", "rival": "it"}
"""The score card's rows: the profile's name for each, and the page's."""

SIGN_MARGIN = 4
START_SIGN = 36
TILE_CORNER = 4


def box_of(element: Locator, grow: float = 0) -> FloatRect:
    box = element.bounding_box()
    assert box
    x, y, width, height = (round(box[key]) for key in ("x", "y", "width", "height"))
    return FloatRect(x=x - grow, y=y - grow, width=width + 2 * grow, height=height + 2 * grow)


def cut_images(page: Page, folder: Path) -> None:
    def cut(name: str, box: FloatRect) -> None:
        page.screenshot(path=folder / f"{name}.png", clip=box)

    play = page.get_by_role("button", name="Play")
    # The sign is drawn by the style sheet, and has no box of its own to ask for.
    play.evaluate("b => b.style.cssText = 'padding: 0; border: 0; justify-content: start'")
    corner, side = box_of(play), START_SIGN - TILE_CORNER
    x, y = corner["x"] + (START_SIGN - side) / 2, corner["y"] + (corner["height"] - side) / 2
    cut("start", FloatRect(x=x, y=y, width=side, height=side))
    page.get_by_role("radio", name="random").check()
    play.click()

    signs = page.locator(".score-card .sign")
    anchor, last = box_of(signs.first, SIGN_MARGIN), box_of(signs.last, SIGN_MARGIN)
    anchor["height"] = last["y"] + last["height"] - anchor["y"]
    cut("anchor", anchor)
    for hand in HANDS:
        cut(f"button-{hand}", box_of(page.locator(f"button[value={hand}] .hand"), -TILE_CORNER))

    page.keyboard.press("r")
    page.locator(".score-card td.it .hand").wait_for()
    for name, row in ROWS.items():
        picture = page.locator(f".score-card td.{row} .hand").first
        for hand in HANDS:
            picture.locator("use").evaluate(f"use => use.href.baseVal = '/static/hands.svg#{hand}'")
            cut(f"{name}-{hand}", box_of(picture))


def main(folder: Path = SHIPPED) -> None:
    with (
        tempfile.TemporaryDirectory() as scratch,
        Outread(f"sqlite:///{scratch}/db") as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=BROWSER_FLAGS
        )
        page = browser.new_page(viewport={"width": 1280, "height": 900}, reduced_motion="reduce")
        page.goto(f"{server.url}/play/roshambofu")
        cut_images(page, folder)
    show(f"The images are in {folder}")


if __name__ == "__main__":
    typer.run(main)
