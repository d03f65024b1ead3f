"""The pilot on a painted page like the paper's, which shows one round at a time."""

import shutil

import cv2
import numpy as np
import pytest

from outread import OutreadError, make_game, make_player
from outread.games.roshambofu.rules import HANDS
from outread.screen import pilot
from outread.screen.pilot import Lost, Pilot, Stopped
from outread.screen.profile import SHIPPED, Hands, read_profile
from outread.screen.sight import Sight
from outread.screen.vision import Box, find_anywhere

GAME = make_game("roshambofu")
OURS = read_profile(SHIPPED)
PROFILE = OURS._replace(
    step=(0, 0),
    buttons=Hands(Box(30, 60, 220, 84), OURS.buttons.pictures),
    bad_hand=Hands(Box(40, -10, 52, 60), OURS.bad_hand.pictures),
    rival_hand=Hands(Box(140, -10, 52, 60), OURS.rival_hand.pictures),
    own_hand=None,
)
BUTTONS = {hand: (40 + 70 * index, 70) for index, hand in enumerate(HANDS)}
START = (200, 0)
FRAMES_OF_ANSWER = 4


class PaintedPage:
    """A desktop that is a game. A click on anything but a button fails the test."""

    def __init__(self, corner=(30, 40), zoom=1.0):
        self.corner, self.zoom = corner, zoom
        self.state, self.turns, self.answering = None, [], 0
        self.rival = make_player("random", GAME, 1, seed=0)
        self.pointer, self.clicks = (0, 0), 0
        self.spoil = lambda screen: screen

    def parts(self):
        parts = {"anchor": (PROFILE.anchor, (0, 0))}
        if self.answering:
            return parts | {
                "rival": (PROFILE.rival_hand.pictures[self.turns[-1].moves[1]], (150, 0))
            }
        if self.state is None or self.state.outcome:
            return {"start": (PROFILE.start_buttons[0], START)}
        parts["bad"] = PROFILE.bad_hand.pictures[self.state.bad_hand], (50, 0)
        return parts | {hand: (PROFILE.buttons.pictures[hand], BUTTONS[hand]) for hand in HANDS}

    def screenshot(self):
        page = np.full((240, 360, 3), (233, 243, 248), np.uint8)
        for picture, place in self.parts().values():
            x, y = np.add(place, self.corner)
            page[y : y + picture.shape[0], x : x + picture.shape[1]] = picture
        self.answering = max(self.answering - 1, 0)
        return self.spoil(cv2.resize(page, None, fx=self.zoom, fy=self.zoom))

    def point_at(self, point):
        self.pointer = point

    def is_pointing_at(self, point):
        return self.pointer == point

    def click(self):
        self.clicks += 1
        x, y = np.divide(self.pointer, self.zoom) - self.corner
        (name,) = [
            name
            for name, (picture, (left, top)) in self.parts().items()
            if 0 <= x - left < picture.shape[1] and 0 <= y - top < picture.shape[0]
        ]
        if name == "start":
            self.state = GAME.start(len(self.turns))
            return
        self.turns.append(self.state.turn(name, self.rival.choose(self.state)))
        self.rival.observe(self.turns[-1])
        self.state, self.answering = self.turns[-1].after, FRAMES_OF_ANSWER


class Witness:
    def __init__(self):
        self.rounds = []

    def choose(self, state):
        return HANDS[len(self.rounds) % 3]

    def observe(self, turn):
        self.rounds.append(turn.after.played[-1])


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(pilot, "POLL_SECONDS", 0)
    monkeypatch.setattr(pilot, "DOUBLE_CLICK_SECONDS", 0)


def test_it_sees_what_happened_wherever_the_page_is():
    page, witness = PaintedPage(zoom=1.5), Witness()
    flying = Pilot(page, PROFILE, witness, patience=60)
    assert flying.play_match() == page.state.scores
    page.corner = (95, 17)
    assert flying.play_match() == page.state.scores
    assert witness.rounds == [turn.after.played[-1] for turn in page.turns]
    assert page.clicks == 14


def test_a_page_that_moves_as_the_pointer_does_is_not_clicked_where_it_was():
    page = PaintedPage()

    def dodge(point):
        if not page.answering and page.corner == (30, 40) and page.state:
            page.corner = (100, 40)
        page.pointer = point

    page.point_at = dodge
    Pilot(page, PROFILE, Witness(), patience=60).play_match()
    assert [turn.moves[0] for turn in page.turns] == [*HANDS, *HANDS]


def covered(screen, left=0):
    screen[100:, left:] = 255
    return screen


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (covered, "anchor"),
        (lambda screen: screen // 2, "anchor"),
        (
            lambda screen: np.random.default_rng(0).integers(256, size=screen.shape, dtype="u1"),
            "anchor",
        ),
        (lambda screen: covered(screen, left=68), "the button for rock in round 1"),
    ],
    ids=["covered", "dimmed", "noise", "no buttons"],
)
def test_it_never_clicks_on_a_page_that_it_does_not_know(spoil, cause):
    page = PaintedPage()
    page.state, page.spoil = GAME.start(0), spoil
    with pytest.raises(Lost, match=cause):
        Pilot(page, PROFILE, Witness(), patience=0).play_match()
    assert page.clicks == 0


def test_a_click_that_gets_no_answer_is_not_repeated():
    page, clicks = PaintedPage(), []
    page.state, page.click = GAME.start(0), lambda: clicks.append(page.pointer)
    with pytest.raises(Lost, match="the rival's hand in round 1"):
        Pilot(page, PROFILE, Witness(), patience=0).play_match()
    assert len(clicks) == 1


def test_a_stop_keeps_the_round_that_was_just_thrown():
    page, witness = PaintedPage(), Witness()
    flying = Pilot(page, PROFILE, witness, patience=60)
    page.state, click = GAME.start(0), page.click
    page.click = lambda: (click(), flying.stop.set())
    with pytest.raises(Stopped):
        flying.play_match()
    assert (page.clicks, len(witness.rounds)) == (1, 1)


@pytest.mark.parametrize("zoom", [0.67, 0.9, 1.1, 2.0, 3.0])
def test_the_anchor_gives_the_place_and_the_zoom(zoom):
    page = PaintedPage(zoom=zoom)
    page.state = GAME.start(0)
    spot = find_anywhere(page.screenshot(), PROFILE.anchor)
    assert spot.zoom == pytest.approx(zoom, rel=0.012)
    assert spot.box[:2] == pytest.approx((30 * zoom, 40 * zoom), abs=2 * zoom)


def test_two_hands_that_look_alike_are_neither_believed():
    page = PaintedPage()
    page.state = GAME.start(0)
    twins = dict.fromkeys(HANDS, PROFILE.bad_hand.pictures[page.state.bad_hand])
    confused = PROFILE._replace(bad_hand=PROFILE.bad_hand._replace(pictures=twins))
    assert Sight(page.screenshot(), PROFILE).bad_hand(0) == page.state.bad_hand
    assert Sight(page.screenshot(), confused).bad_hand(0) is None


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2", "this release reads 1"),
        ("format = 1", "", "format is missing"),
        ("anchor =", "ancor =", 'did you mean "anchor"'),
        ('rock = "bad-rock.png"', "", "bad_hand.rock is missing"),
        ("step = [46, 0]", "step = [nan, 0]", r"step must be \[x, y\]"),
        ("830, 200]", "30, 20]", "buttons.area must be larger"),
        ('["start.png"]', '"start.png"', "a list of images"),
        ("anchor.png", "nowhere.png", "nowhere.png: no such file"),
        ("anchor.png", "profile.toml", "not an image"),
        ("anchor.png", "blank.png", "all one colour"),
    ],
)
def test_a_faulty_profile_is_refused_with_its_cause(tmp_path, old, new, cause):
    path = shutil.copytree(SHIPPED, tmp_path / "page") / "profile.toml"
    cv2.imwrite(str(path.with_name("blank.png")), np.zeros((20, 20, 3), np.uint8))
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(OutreadError, match=cause):
        read_profile(path)
