"""What a side keeps even if it passes for ever: Benson's (1976) unconditional life.

A region is a connected area without stones of the side. It is vital to a chain that touches every
empty point in it. Chains with fewer than two vital regions are struck out, and with them the
regions that they touch, until nothing changes.
"""

from typing import NamedTuple

import numpy as np

from outread.core.arrays import Array, Bools, Ints
from outread.core.kernels import kernel, leaf_kernel, wide
from outread.games.go.board import (
    BLACK,
    EDGE,
    EMPTY,
    PASS,
    POINTS,
    SIDES,
    STRIDE,
    WHITE,
    Board,
    first_contact,
    sign_of,
)


class Regions(NamedTuple):
    """Region `r` has `points[starts[r] : starts[r + 1]]`, and is vital to the chains whose heads
    are in `vital_to[r]`, where `PASS` fills the unused places."""

    points: Ints
    starts: Ints
    vital_to: Ints


@kernel
def pass_alive_owners(board: Board) -> Array:
    """By point: 1 where Black's stones or territory are pass-alive, -1 for White's, and else 0."""
    owners = np.zeros(POINTS, np.int8)
    for colour in (BLACK, WHITE):
        _claim(board, wide(colour), owners)
    return owners


@kernel
def _claim(board: Board, colour: int, owners: Ints) -> None:
    regions = _regions(board, colour)
    sound = np.ones(len(regions.vital_to), np.bool_)
    eyes = np.zeros(POINTS, np.int16)
    while _strike_out(board, colour, regions, sound, eyes):
        pass
    if eyes[PASS + 1 :].max() < 2:
        return
    for point in range(POINTS):
        if board.colour[point] == colour and eyes[board.head[point]] >= 2:
            owners[point] = sign_of(colour)
    for region in np.flatnonzero(sound):
        points = regions.points[regions.starts[region] : regions.starts[region + 1]]
        if _inner_points(board, colour, points) < 2:  # The rival has no room for two eyes.
            for point in points:
                owners[point] = sign_of(colour)


@kernel
def _regions(board: Board, colour: int) -> Regions:
    points, starts = np.empty(POINTS, np.int16), np.zeros(POINTS, np.int16)
    vital_to = np.empty((POINTS, len(SIDES)), np.int16)
    visited = np.zeros(POINTS, np.bool_)
    count = found = 0
    for start in range(STRIDE, STRIDE * (board.size + 1)):
        if board.colour[start] == EMPTY and not visited[start]:
            first, found = found, _flood(board, colour, start, visited, points, found)
            for index, side in enumerate(SIDES):
                vital_to[count, index] = _vital_chain(board, colour, points[first:found], side)
            count += 1
            starts[count] = found
    return Regions(points, starts, vital_to[:count])


@leaf_kernel
def _flood(board: Board, colour: int, start: int, visited: Bools, points: Ints, done: int) -> int:
    """Add the region of `start` to the first `done` of `points`, and return their new number."""
    points[done], visited[start], found = start, True, done + 1
    while done < found:
        for side in SIDES:
            point = points[done] + side
            if board.colour[point] != colour and board.colour[point] != EDGE and not visited[point]:
                points[found], visited[point] = point, True
                found += 1
        done += 1
    return found


@leaf_kernel
def _vital_chain(board: Board, colour: int, region: Ints, side: int) -> int:
    """The head of the chain on one side of a region's first point, if the region is vital to it."""
    start = wide(region[0])
    head = wide(board.head[start + side])
    if board.colour[start + side] != colour or first_contact(board, start, head) != start + side:
        return PASS
    for point in region:
        if board.colour[point] == EMPTY and first_contact(board, wide(point), head) == PASS:
            return PASS
    return head


@leaf_kernel
def _strike_out(board: Board, colour: int, regions: Regions, sound: Bools, eyes: Ints) -> bool:
    """Count each chain's sound vital regions into `eyes`, and say if any region became unsound."""
    eyes[:] = 0
    for region in range(len(sound)):
        for head in regions.vital_to[region]:
            eyes[head] += sound[region]
    changed = False
    for region in range(len(sound)):
        points = regions.points[regions.starts[region] : regions.starts[region + 1]]
        if sound[region] and _touches_weak_chain(board, colour, points, eyes):
            sound[region], changed = False, True
    return changed


@leaf_kernel
def _touches_weak_chain(board: Board, colour: int, region: Ints, eyes: Ints) -> bool:
    for point in region:
        for side in SIDES:
            if board.colour[point + side] == colour and eyes[board.head[point + side]] < 2:
                return True
    return False


@leaf_kernel
def _inner_points(board: Board, colour: int, region: Ints) -> int:
    """How many of a region's points touch no stone of `colour`."""
    inner = 0
    for point in region:
        touched = False
        for side in SIDES:
            touched |= board.colour[point + side] == colour
        inner += not touched
    return inner
