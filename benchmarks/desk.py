"""A desk for `outread screen` to sit at: a server, a display of its own, and a Chromium window."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from playwright.sync_api import Page, Route, sync_playwright

from benchmarks.servers import Outread
from outread.games.roshambofu.experience import Result, Throw, Throws

SCREEN = "1600x1200x24"
BROWSER_FLAGS = [
    "--disable-gpu",
    "--disable-background-networking",
    "--disable-component-update",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-proxy-server",
]
PUMP_MS = 50


class Placement(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    zoom: float


class Desk:
    """A browser window on `display`. `match_ids` are the matches that it has shown, in order."""

    def __init__(self, page: Page, url: str, display: str) -> None:
        self.page, self.url, self.display = page, url, display
        self.match_ids: list[str] = []
        page.on("framenavigated", lambda frame: self._note(frame.url))
        self._settings = page.context.new_page()
        # Any file of the settings page has its powers, and the page itself is slow to load.
        self._settings.goto("chrome://settings/strings.m.js")
        page.bring_to_front()

    def place(self, placement: Placement) -> None:
        """Move the window, and set the browser's own zoom, as its settings page does."""
        *bounds, zoom = placement
        self._settings.evaluate("zoom => chrome.settingsPrivate.setDefaultZoom(zoom)", zoom)
        window = self.page.context.new_cdp_session(self.page)
        target = window.send("Browser.getWindowForTarget")
        target["bounds"] = dict(zip(Placement._fields, bounds, strict=False))
        window.send("Browser.setWindowBounds", target)
        self.page.wait_for_function("zoom => Math.abs(devicePixelRatio - zoom) < 0.01", arg=zoom)

    def move_between_matches(self, placements: Iterator[Placement | None]) -> None:
        """Take the next placement each time that a match is asked for, before it begins."""

        def hold(route: Route) -> None:
            if placement := next(placements, None):
                self.place(placement)
            route.continue_()

        self.page.route("**/api/matches", hold)

    def start(self, *options: object) -> subprocess.Popen[str]:
        """Run `outread screen`, which is told nothing but the display."""
        return subprocess.Popen(
            [sys.executable, "-m", "outread", "screen", *map(str, options)],
            env=os.environ | {"DISPLAY": self.display},
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
        )

    def finish(self, process: subprocess.Popen[str]) -> subprocess.CompletedProcess[str]:
        try:
            while process.poll() is None:
                self.page.wait_for_timeout(PUMP_MS)
        finally:
            process.kill()
        return subprocess.CompletedProcess(process.args, process.wait(), *process.communicate())

    def servers_record(self) -> tuple[list[Throws], list[Result]]:
        """What the server holds of those matches, in the form of an `Experience`."""
        rounds, results = [], []
        for match in map(self._fetch, self.match_ids):
            own, rival = match["seat"], 1 - match["seat"]
            throws: Throws = ()
            for played in match["view"]["played"]:
                throws += (Throw(played["bad_hand"], played["hands"][own], played["hands"][rival]),)
                rounds.append(throws)
            if match["outcome"]:
                results.append(Result(match["scores"][own], match["scores"][rival]))
        return rounds, results

    def _fetch(self, match_id: str) -> Any:
        return self.page.request.get(f"{self.url}/api/matches/{match_id}").json()

    def _note(self, url: str) -> None:
        match_id = url.partition("/matches/")[2]
        if match_id and match_id not in self.match_ids:
            self.match_ids.append(match_id)


@contextmanager
def open_desk(folder: Path) -> Iterator[Desk]:
    xvfb = ["Xvfb", "-displayfd", "1", "-screen", "0", SCREEN, "-nolisten", "tcp", "-noreset"]
    with (
        Outread(f"sqlite:///{folder}/db") as server,
        _running(xvfb) as number,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch_persistent_context(
            folder / "browser",
            executable_path=shutil.which("chromium"),
            args=[*BROWSER_FLAGS, "--ozone-platform=x11"],
            env={**os.environ, "DISPLAY": f":{number}"},
            headless=False,
            no_viewport=True,
        )
        yield Desk(browser.pages[0], server.url, f":{number}")
        browser.close()


@contextmanager
def _running(command: list[str]) -> Iterator[str]:
    """The last word of the first line that a program prints, while that program runs."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        try:
            yield process.stdout.readline().split()[-1]
        finally:
            process.terminate()
