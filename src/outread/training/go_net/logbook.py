"""One game as it is played, and the targets that its positions get once it is over.

Chance, lead and ownership are λ-returns (Sutton, 1988): what was thought of a position, blended
with what came of it. That has far less noise than the result alone, above all on a large board.
"""

from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.games.go import board as boards
from outread.games.go.board import PASS, Board, grid
from outread.games.go.net import features
from outread.training.go_net.samples import NO_REPLY, Samples

VALUE_HORIZON = 1.4
"""Chance and lead look this many moves ahead, 1 / (1 - λ), for each line of the board."""
OWNERSHIP_HORIZON = 0.25
"""Ownership looks ahead this many moves for each point."""


class Estimate(NamedTuple):
    """What was thought of a position under `komi`, from Black's side. `area` is before komi."""

    komi: float
    chance: float
    area: float
    ownership: Floats


class Lesson(NamedTuple):
    """A position to learn from. `surprise` is how far the search took the policy, in nats."""

    number: int
    sign: int
    marks: Ints
    policy: Floats
    surprise: float


class Logbook:
    def __init__(self, size: int) -> None:
        self.estimates: list[Estimate] = []
        self._size = size
        self._points = np.append(grid(size), PASS)
        self._moves: list[int] = []
        self._lessons: list[Lesson] = []

    def note(
        self, board: Board, komi: float, chance: float, lead: float, ownership: Floats, move: int
    ) -> None:
        """Add the mover's chance and lead, the ownership for Black, and the move that it makes."""
        if board["mover"] == boards.WHITE:
            chance, lead = 1 - chance, -lead
        self.estimates.append(Estimate(komi, chance, lead + komi, ownership))
        self._moves.append(move)

    def study(self, board: Board, odds: Floats, surprise: float = 1.0) -> None:
        """Keep the position just noted, with the odds that a search gave to each point."""
        marks = np.zeros(self._size**2, np.uint32)
        features.mark(board, self._points[:-1], marks)
        number, sign = len(self.estimates) - 1, boards.sign_of(board["mover"])
        self._lessons.append(Lesson(number, sign, marks, odds[self._points], surprise))

    def samples(self, owners: Ints) -> Samples:
        """The lessons of a game that ended with these owners, by point of the board."""
        lessons, places = self._lessons, self._size**2
        targets = self._returns(owners[self._points[:-1]])
        komi, chance, area, ownership = (
            np.array([targets[lesson.number][field] for lesson in lessons], np.float32)
            for field in range(len(Estimate._fields))
        )
        signs = np.array([lesson.sign for lesson in lessons], np.float32)
        replies = [*map(self._points.tolist().index, self._moves[1:]), NO_REPLY]
        return Samples(
            marks=np.array([lesson.marks for lesson in lessons], np.uint32).reshape(-1, places),
            komi=-signs * komi,
            policy=np.array([each.policy for each in lessons], np.float16).reshape(-1, places + 1),
            chance=0.5 + signs * (chance - 0.5),
            lead=signs * (area - komi),
            ownership=(signs[:, None] * ownership.reshape(-1, places)).astype(np.float16),
            reply=np.array([replies[lesson.number] for lesson in lessons], np.int16),
            weight=np.array([lesson.surprise for lesson in lessons], np.float32),
        )

    def _returns(self, owners: Ints) -> list[Estimate]:
        near = 1 / (VALUE_HORIZON * self._size)
        far = 1 / (OWNERSHIP_HORIZON * self._size**2)
        komi, area = self.estimates[-1].komi, float(owners.sum())
        later = Estimate(komi, (1 + np.sign(area - komi)) / 2, area, owners.astype(np.float32))
        returns = []
        for now in reversed(self.estimates):
            # A chance under another komi says nothing of this one.
            chance = later.chance if later.komi == now.komi else now.chance
            later = Estimate(
                now.komi,
                chance + near * (now.chance - chance),
                later.area + near * (now.area - later.area),
                later.ownership + far * (now.ownership - later.ownership),
            )
            returns.append(later)
        return returns[::-1]
