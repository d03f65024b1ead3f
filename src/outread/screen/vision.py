"""Finding a small picture in a screenshot, at any place and any zoom.

Pictures are compared by normalised correlation, after a slight blur that forgives the different
ways in which edges are smoothed. Both are arrays of `[row, column, (blue, green, red)]`.
"""

from collections.abc import Iterable
from typing import NamedTuple

import cv2
import numpy as np

from outread.core.arrays import Array

LEAST_LIKENESS = 0.88
MOST_TINT = 24
"""Correlation ignores brightness, but a page dimmed behind a dialog is not one to click on."""

ZOOMS = tuple(np.geomspace(0.5, 3.2, 39).tolist())
FINE_STEPS = tuple(np.linspace(0.97, 1.03, 13).tolist())
SKETCH_SIDE = 16
"""The whole screen is searched in grey, shrunk until the picture's shorter side is this long."""
LEAST_SKETCH_LIKENESS = 0.7
SKETCHES_CHECKED = 3
SLACK = 8
BLUR = 1.0


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[int, int]:
        return round(self.x + self.width / 2), round(self.y + self.height / 2)

    def grown(self, margin: float) -> "Box":
        x, y, width, height = self
        return Box(x - margin, y - margin, width + 2 * margin, height + 2 * margin)


class Spot(NamedTuple):
    """Where a picture is on the screen, how much it is enlarged, and how alike the two are."""

    likeness: float
    box: Box
    zoom: float

    def beside(self, area: Box) -> Box:
        """An area that is measured from this picture's top left corner, in the screen's pixels."""
        x, y, width, height = (self.zoom * length for length in area)
        return Box(self.box.x + x, self.box.y + y, width, height)


def find_within(screen: Array, picture: Array, area: Box, zoom: float) -> Spot | None:
    """The picture, if it is inside an area of the screen at this zoom."""
    left, top = max(round(area.x), 0), max(round(area.y), 0)
    right, bottom = max(round(area.x + area.width), 0), max(round(area.y + area.height), 0)
    part = screen[top:bottom, left:right]
    height, width = picture.shape[:2]
    if part.shape[0] < height * zoom or part.shape[1] < width * zoom:
        return None
    part = _scaled(part, 1 / zoom)
    _, x, y = _best_place(_blurred(part), _blurred(picture))
    # Blurred apart from its surroundings, as the picture is, the two can agree at their edges too.
    found = part[y : y + height, x : x + width]
    likeness, _, _ = _best_place(_blurred(found), _blurred(picture))
    tint = np.abs(found.mean(axis=(0, 1)) - picture.mean(axis=(0, 1))).max()
    if likeness < LEAST_LIKENESS or tint > MOST_TINT:
        return None
    return Spot(likeness, Box(left + x * zoom, top + y * zoom, width * zoom, height * zoom), zoom)


def find_again(screen: Array, picture: Array, earlier: Spot) -> Spot | None:
    """The picture, if it is still about where it was."""
    return find_within(screen, picture, earlier.box.grown(SLACK * earlier.zoom), earlier.zoom)


def find_anywhere(screen: Array, picture: Array, zooms: Iterable[float] = ZOOMS) -> Spot | None:
    """The picture, wherever it is, at about one of these zooms."""
    sketches = sorted(_sketches(screen, picture, zooms), reverse=True)[:SKETCHES_CHECKED]
    spots = (
        find_again(screen, picture, sketch._replace(zoom=sketch.zoom * step))
        for sketch in sketches
        if sketch.likeness >= LEAST_SKETCH_LIKENESS
        for step in FINE_STEPS
    )
    return max(filter(None, spots), default=None)


def _sketches(screen: Array, picture: Array, zooms: Iterable[float]) -> Iterable[Spot]:
    """The likeliest place for each zoom, roughly."""
    height, width = picture.shape[:2]
    shrink = min(SKETCH_SIDE / min(height, width), 1)
    small = _blurred(_scaled(cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), shrink))
    grey = cv2.cvtColor(screen, cv2.COLOR_BGR2GRAY)
    halved = _scaled(grey, 0.5)  # Quicker to shrink further than the whole screen is.
    for zoom in zooms:
        if grey.shape[0] > height * zoom and grey.shape[1] > width * zoom:
            scale = shrink / zoom
            sketch = _scaled(halved, 2 * scale) if scale < 0.5 else _scaled(grey, scale)
            likeness, x, y = _best_place(_blurred(sketch), small)
            yield Spot(likeness, Box(x / scale, y / scale, width * zoom, height * zoom), zoom)


def _best_place(image: Array, picture: Array) -> tuple[float, int, int]:
    _, likeness, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(image, picture, cv2.TM_CCOEFF_NORMED))
    return likeness, x, y


def _scaled(image: Array, scale: float) -> Array:
    method = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return cv2.resize(image, None, fx=scale, fy=scale, interpolation=method)


def _blurred(image: Array) -> Array:
    return cv2.GaussianBlur(image, (0, 0), BLUR)
