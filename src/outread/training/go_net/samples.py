"""What a game leaves behind to learn from."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.kernels import kernel
from outread.games.go import board as boards
from outread.games.go.board import POINTS, Board, grid
from outread.games.go.net import features
from outread.games.go.net.features import PLANES

USUAL_KOMI = 7.5
KOMI_SPREAD = 4.0
HINDSIGHT = 0.92
"""The λ of TD(λ): a position's value is its search's, blended with what came of it."""

DECIDED = 0.07
DECIDED_FOR = 3
STUDIED_WHEN_DECIDED = 0.15
"""A decided game is played out cheaply, for its ownership, with few moves searched."""


class Samples(NamedTuple):
    """Positions by row, each from its mover's side. `policy` ends with the pass."""

    marks: Ints
    komi: Floats
    policy: Floats
    chance: Floats
    lead: Floats
    ownership: Ints

    @property
    def size(self) -> int:
        return math.isqrt(self.marks.shape[1])

    def planes(self, rows: Ints, symmetries: Ints) -> Floats:
        """The network's input for some rows, each turned by its row of `symmetries`."""
        size = self.size
        planes = np.empty((len(rows), size * size, PLANES), np.float32)
        _unpack_all(self.marks[rows], self.komi[rows].astype(np.float64), symmetries, planes)
        return planes.reshape(len(rows), size, size, PLANES)


def joined(parts: Iterable[Samples]) -> Samples:
    return Samples(*map(np.concatenate, zip(*parts, strict=True)))


def draw_komi(rng: np.random.Generator) -> float:
    """The usual komi in most games, and others so that the network learns what komi is."""
    return (
        USUAL_KOMI if rng.random() < 0.6 else round(2 * rng.normal(USUAL_KOMI - 1, KOMI_SPREAD)) / 2
    )


class Logbook:
    """One game as it is played. Chances and leads are kept from Black's side."""

    def __init__(self, size: int, komi: float) -> None:
        self.komi = komi
        self._points = grid(size).ravel()
        self._values: list[tuple[float, float]] = []
        self._studied: list[tuple[int, int]] = []  # The move's number, and 1 if Black's or -1.
        self._marks: list[Ints] = []
        self._policies: list[Floats] = []

    def worth_studying(self, rng: np.random.Generator) -> bool:
        """Whether the next move should get a full search, and be learnt from."""
        latest = self._values[-DECIDED_FOR:]
        decided = len(latest) == DECIDED_FOR and all(min(c, 1 - c) < DECIDED for c, _ in latest)
        return not decided or rng.random() < STUDIED_WHEN_DECIDED

    def note(self, board: Board, chance: float, lead: float) -> None:
        """Add what the mover thinks of its position."""
        black = board["mover"] == boards.BLACK
        self._values.append((chance, lead) if black else (1 - chance, -lead))

    def study(self, board: Board, points: Ints, odds: Floats) -> None:
        """Keep the position just noted, with the odds that a search gave to `points`."""
        marks = np.zeros(len(self._points), np.uint16)
        features.mark(board, self._points, np.zeros(POINTS, np.int64), marks)
        by_point = np.zeros(POINTS, np.float16)
        by_point[points] = odds
        self._studied.append((len(self._values) - 1, boards.sign_of(board["mover"])))
        self._marks.append(marks)
        self._policies.append(np.append(by_point[self._points], by_point[boards.PASS]))

    def samples(self, final: Board) -> Samples:
        owners = boards.area_owners(final)[self._points]
        lead = owners.sum() - self.komi
        targets = np.array(self._values)
        later = np.array([(1 + np.sign(lead)) / 2, lead])
        for target in targets[::-1]:
            later = target[:] = (1 - HINDSIGHT) * target + HINDSIGHT * later
        moves, signs = np.array(self._studied, np.int64).reshape(-1, 2).T
        return Samples(
            marks=np.array(self._marks, np.uint16).reshape(-1, len(owners)),
            komi=(-signs * self.komi).astype(np.float32),
            policy=np.array(self._policies, np.float16).reshape(-1, len(owners) + 1),
            chance=(0.5 + signs * (targets[moves, 0] - 0.5)).astype(np.float32),
            lead=(signs * targets[moves, 1]).astype(np.float32),
            ownership=np.outer(signs, owners).astype(np.int8),
        )


@kernel
def _unpack_all(marks: Ints, komi: Floats, symmetries: Ints, planes: Floats) -> None:
    for row in range(len(marks)):
        features.unpack(marks[row], komi[row], symmetries[row], planes[row])
