"""`outread screen` under Xvfb, with a real Chromium and a real server."""

import json
import os
import signal

import pytest

from benchmarks.desk import Placement, open_desk
from outread.games.roshambofu.experience import Experience
from tests.support import program, refusal

PLAIN, ZOOMED = Placement(37, 20, 1000, 950, 1.0), Placement(300, 60, 1250, 1130, 1.25)
OPTIONS = ("--player", "random", "--patience", 90, "--json", "--out")


@pytest.fixture(scope="module")
def whole_desk(tmp_path_factory):
    program("Xvfb", "xvfb")
    program("chromium")
    with open_desk(tmp_path_factory.mktemp("desk")) as desk:
        yield desk


@pytest.fixture
def desk(whole_desk):
    whole_desk.match_ids.clear()
    whole_desk.page.unroute_all()
    whole_desk.page.goto(f"{whole_desk.url}/play/roshambofu")
    whole_desk.page.get_by_role("radio", name="random").check()
    whole_desk.place(PLAIN)
    return whole_desk


def open_match(desk):
    desk.page.get_by_role("button", name="Play").click()
    return desk.page.locator(".stakes .bad dd").inner_text()


def record(folder):
    experience = Experience(folder / "experience.jsonl")
    return experience.rounds, experience.results


def test_its_record_equals_the_servers_as_the_window_moves_and_zooms(desk, tmp_path):
    desk.move_between_matches(iter([None, ZOOMED]))
    run = desk.finish(desk.start("--games", 2, *OPTIONS, tmp_path))
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["games"] == 2
    assert record(tmp_path) == desk.servers_record()
    assert len(record(tmp_path)[0]) == 12


def test_ctrl_c_loses_nothing_and_the_next_run_takes_the_match_up(desk, tmp_path):
    desk.page.emulate_media(color_scheme="dark")
    open_match(desk)
    process = desk.start(*OPTIONS, tmp_path)
    desk.page.locator(".score-card td.it .hand").first.wait_for(timeout=120_000)
    process.send_signal(signal.SIGINT)
    assert desk.finish(process).returncode == 130
    assert 0 < len(record(tmp_path)[0]) < 6
    assert desk.finish(desk.start("--games", 1, *OPTIONS, tmp_path)).returncode == 0
    assert record(tmp_path) == desk.servers_record()


def test_a_dry_run_marks_what_it_sees_and_clicks_nothing(desk, tmp_path):
    bad_hand = open_match(desk)
    desk.page.screenshot()  # Returns once the page has been painted.
    seen = json.loads(desk.finish(desk.start("--dry-run", *OPTIONS, tmp_path)).stdout)
    buttons = {"rock button", "paper button", "scissors button"}
    assert set(seen["found"]) == {"anchor", f"round 1, bad hand: {bad_hand}", *buttons}
    assert [path.name for path in tmp_path.iterdir()] == ["seen.png"]
    assert desk.servers_record() == ([], [])


def test_on_another_page_it_stops_with_a_screenshot(desk, tmp_path):
    desk.page.goto(f"{desk.url}/play/rps")
    run = desk.finish(desk.start(*OPTIONS, tmp_path, "--patience", 0))
    (line,) = run.stderr.splitlines()
    assert run.returncode == 2
    assert f"its last look is in {tmp_path / 'stopped.png'}" in line
    assert (tmp_path / "stopped.png").read_bytes().startswith(b"\x89PNG")
    assert not desk.match_ids


def test_without_a_display_it_says_so(tmp_path):
    environment = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    assert "cannot use the screen" in refusal("screen", env=environment, cwd=tmp_path)
