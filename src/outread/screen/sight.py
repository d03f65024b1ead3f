"""One screenshot, read through a profile. Rounds are numbered from 0."""

from functools import cached_property
from pathlib import Path

import cv2

from outread.core.arrays import Array
from outread.core.files import replacing
from outread.games.roshambofu.experience import Throw, Throws
from outread.games.roshambofu.rules import HANDS, ROUNDS
from outread.screen.profile import Hands, Profile
from outread.screen.vision import ZOOMS, Box, Spot, find_again, find_anywhere, find_within

LEAST_MARGIN = 0.03
"""By which one hand must be likelier than the next, or neither is believed."""

FOUND, SEARCHED = (60, 160, 0), (0, 150, 255)
"""The colours of the marks: green and orange."""


class Sight:
    """`earlier` is where the page was last seen, which saves searching at every zoom."""

    def __init__(self, screen: Array, profile: Profile, earlier: Spot | None = None) -> None:
        self.screen, self.profile, self._earlier = screen, profile, earlier
        self.found: dict[str, Box] = {}
        self._searched: set[Box] = set()
        self._spots: dict[tuple[Box | None, int], Spot | None] = {}

    @cached_property
    def anchor(self) -> Spot | None:
        spot = self._earlier and find_again(self.screen, self.profile.anchor, self._earlier)
        return self._noted("anchor", spot or self._search(self.profile.anchor, self._earlier))

    def bad_hand(self, number: int) -> str | None:
        return self._read("bad", self.profile.bad_hand, number)

    def rival_hand(self, number: int) -> str | None:
        return self._read("rival", self.profile.rival_hand, number)

    def own_hand(self, number: int) -> str | None:
        return self.profile.own_hand and self._read("own", self.profile.own_hand, number)

    def open_round(self, number: int) -> str | None:
        """The bad hand, if the page shows this round as waiting for a throw."""
        bad_hand = self.bad_hand(number)
        return None if self.rival_hand(number) or self.own_hand(number) else bad_hand

    def match_under_way(self) -> Throws | None:
        """The rounds played so far, if there is one to play. Most pages show no earlier ones."""
        throws: Throws = ()
        for number in range(ROUNDS if any(self.profile.step) else 1):
            if self.open_round(number):
                return throws
            bad, own, rival = self.bad_hand(number), self.own_hand(number), self.rival_hand(number)
            if not (bad and own and rival):
                break
            throws += (Throw(bad, own, rival),)
        return None

    def button(self, hand: str) -> Spot | None:
        area, pictures = self.profile.buttons
        return self._noted(f"{hand} button", self._find_beside(area, pictures[hand]))

    def start_button(self, index: int) -> Spot | None:
        spot = self._search(self.profile.start_buttons[index], self.anchor or self._earlier)
        return self._noted(f"start button {index + 1}", spot)

    def survey(self) -> None:
        """Look for everything in the profile, so that it is all in `found`."""
        for number in range(ROUNDS if any(self.profile.step) else 1):
            for read in (self.bad_hand, self.own_hand, self.rival_hand):
                read(number)
        for hand in HANDS:
            self.button(hand)
        for index in range(len(self.profile.start_buttons)):
            self.start_button(index)

    def save_marked(self, path: Path) -> None:
        """Write the screenshot as a PNG, with a frame around all that was searched and found."""
        image = self.screen.copy()
        for colour, boxes in ((SEARCHED, self._searched), (FOUND, set(self.found.values()))):
            for x, y, width, height in boxes:
                cv2.rectangle(image, [round(each) for each in (x, y, width, height)], colour)
        for name, box in self.found.items():
            corner = round(box.x), round(box.y + box.height) + 9
            cv2.putText(image, name.split(": ")[-1], corner, cv2.FONT_HERSHEY_SIMPLEX, 0.35, FOUND)
        with replacing(path) as file:
            file.write(cv2.imencode(".png", image)[1].tobytes())

    def _read(self, whose: str, hands: Hands, number: int) -> str | None:
        (x, y, width, height), (across, down) = hands.area, self.profile.step
        area = Box(x + number * across, y + number * down, width, height)
        spots = ((self._find_beside(area, each), hand) for hand, each in hands.pictures.items())
        match sorted(((spot, hand) for spot, hand in spots if spot), reverse=True):
            case [(best, _), (second, _), *_] if best.likeness - second.likeness < LEAST_MARGIN:
                return None
            case [(best, hand), *_]:
                self._noted(f"round {number + 1}, {whose} hand: {hand}", best)
                return hand
        return None

    def _find_beside(self, area: Box, picture: Array) -> Spot | None:
        if self.anchor is None:
            return None
        place = self.anchor.beside(area)
        self._searched.add(place)
        if (key := (place, id(picture))) not in self._spots:
            self._spots[key] = find_within(self.screen, picture, place, self.anchor.zoom)
        return self._spots[key]

    def _search(self, picture: Array, known: Spot | None) -> Spot | None:
        if (key := (None, id(picture))) not in self._spots:
            self._spots[key] = find_anywhere(self.screen, picture, [known.zoom] if known else ZOOMS)
        return self._spots[key]

    def _noted(self, name: str, spot: Spot | None) -> Spot | None:
        if spot:
            self.found[name] = spot.box
        return spot
