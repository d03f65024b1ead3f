"""Predicts that each side will do what it did before in the same context.

A context is a few cues, such as the last two moves or who won. Each keeps decayed counts of the
move that came next, in a table of bounded size where a new context evicts an old one.
"""

import math
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.kernels import single, vector_kernel, wide
from outread.prediction.floats import ONE, TINY
from outread.prediction.history import OWN, RIVAL, SIDES, History, wrapped
from outread.prediction.records import Record, fixed, learnt

# Cues. A shift is how far a side went along its list of moves: 0 is a repeat.
DEPTH = 4
RIVAL_MOVE, OWN_MOVE, RIVAL_SHIFT, OWN_SHIFT, RESULT = (kind * DEPTH for kind in range(5))
CLOCK = 5 * DEPTH
PERIODS = (2, 3, 4)
CUES = CLOCK + len(PERIODS)
MOST_CUES = 6

# What a move is counted from: the top of the list, that side's last move, or the other side's.
ABSOLUTE, FROM_LAST, FROM_OTHER = range(3)


class Context(NamedTuple):
    """`replied` and `extremes` ask for sharpened copies of its guess: see `sharpened`."""

    decay: float
    origin: int
    cues: tuple[int, ...] = ()
    replied: bool = False
    extremes: bool = False


def _last(cue: int, rounds: int) -> tuple[int, ...]:
    return tuple(range(cue, cue + rounds))


def _moves(rival: int, own: int) -> tuple[int, ...]:
    return _last(RIVAL_MOVE, rival) + _last(OWN_MOVE, own)


PEOPLE_CONTEXTS = (
    Context(0.7, ABSOLUTE),
    Context(0.95, ABSOLUTE, replied=True),
    Context(0.95, ABSOLUTE, _moves(1, 0)),
    Context(0.95, ABSOLUTE, _moves(0, 1)),
    Context(0.9, ABSOLUTE, _moves(1, 1), replied=True),
    Context(0.9, ABSOLUTE, _moves(2, 0), replied=True),
    Context(0.8, FROM_LAST),
    Context(0.98, FROM_LAST),
    Context(0.9, FROM_OTHER),
    Context(0.8, FROM_LAST, (RESULT,)),
    Context(0.98, FROM_LAST, (RESULT,)),
    Context(0.95, FROM_LAST, (RIVAL_SHIFT,)),
    Context(0.95, FROM_LAST, (RESULT, RIVAL_SHIFT), replied=True),
    Context(0.95, FROM_LAST, (RESULT, OWN_SHIFT)),
    Context(0.95, FROM_LAST, _last(RESULT, 2), replied=True),
    Context(0.95, FROM_LAST, _last(RIVAL_SHIFT, 2), replied=True),
    Context(0.95, FROM_LAST, (*_last(RESULT, 2), RIVAL_SHIFT)),
    Context(0.9, FROM_LAST, _last(RIVAL_SHIFT, 3)),
)
"""The contexts that the prior reads. After changing their counts, train it again."""

CONTEXTS = (
    *PEOPLE_CONTEXTS,
    Context(1, ABSOLUTE, replied=True, extremes=True),
    Context(1, ABSOLUTE, _moves(0, 1)),
    Context(1, ABSOLUTE, _moves(1, 1), replied=True, extremes=True),
    Context(1, ABSOLUTE, _moves(2, 0), replied=True, extremes=True),
    Context(1, ABSOLUTE, _moves(0, 2), replied=True),
    Context(1, ABSOLUTE, _moves(1, 2)),
    Context(1, ABSOLUTE, _moves(2, 2)),
    Context(1, ABSOLUTE, _moves(3, 0), replied=True, extremes=True),
    Context(1, ABSOLUTE, _moves(0, 3), replied=True, extremes=True),
    Context(1, ABSOLUTE, _moves(3, 3), replied=True),
    Context(0.5, ABSOLUTE, _moves(1, 1), replied=True),
    Context(0.9, ABSOLUTE, _moves(0, 2), replied=True),
    Context(0.95, ABSOLUTE, _moves(2, 2)),
    Context(0, ABSOLUTE),
    Context(1, FROM_OTHER, replied=True),
    Context(1, FROM_LAST, (OWN_SHIFT,), replied=True),
    Context(1, FROM_LAST, (CLOCK, CLOCK + 1)),
    Context(1, ABSOLUTE, (CLOCK + 1, CLOCK + 2), replied=True),
)
COLUMNS = len(CONTEXTS)
PLAIN_COUNT = len(PEOPLE_CONTEXTS)
"""The column that counts every move ever made."""

CELLS = 64_000
SLOTS = 4_000
IMAGINED = single(1.5)
"""Moves imagined in every context before any is seen, shared equally."""


class Counts(Record):
    decays: Floats = fixed(np.float32, COLUMNS)
    origins: Ints = fixed(np.int64, COLUMNS)
    cues: Ints = fixed(np.uint8, COLUMNS, MOST_CUES)
    steps: Ints = fixed(np.uint32, COLUMNS, MOST_CUES)
    first_slots: Ints = fixed(np.uint32, COLUMNS)
    capacities: Ints = fixed(np.uint32, COLUMNS)
    readings: Ints = fixed(np.uint32, CUES)
    slots: Ints = learnt(np.uint32, COLUMNS, below=SLOTS)
    """Where each context of the coming round keeps its counts."""
    keys: Ints = learnt(np.uint32, SLOTS)
    cells: Floats = learnt(np.float32, CELLS)


def set_up(counts: Counts, history: History) -> None:
    rival, own = history.sizes.tolist()
    ranges = [size for size in (rival, own, rival, own, 3) for _ in range(DEPTH)] + list(PERIODS)
    wanted = []
    for column, context in enumerate(CONTEXTS):
        sizes = [ranges[cue] for cue in context.cues]
        counts.decays[column], counts.origins[column] = context.decay, context.origin
        counts.cues[column, : len(sizes)] = context.cues
        counts.steps[column, : len(sizes)] = [math.prod(sizes[:n]) for n in range(len(sizes))]
        wanted.append(math.prod(sizes))
    capacities = _shared_out(min(SLOTS, CELLS // (rival + own)), wanted)
    counts.capacities[:] = capacities
    counts.first_slots[:] = counts.slots[:] = np.cumsum(capacities) - capacities


def _shared_out(slots: int, wanted: list[int]) -> Ints:
    """All that each small table wants, and equal shares of the rest to the large ones."""
    given = np.zeros(len(wanted), np.int64)
    for served, table in enumerate(np.argsort(wanted, kind="stable")):
        share = (slots - given.sum()) // (len(wanted) - served)
        # Keys of large tables wrap around, and an odd size lets every cue move them.
        given[table] = min(wanted[table], (share - 1) | 1)
    return given


@vector_kernel
def guess(counts: Counts, history: History, guesses: Floats, first: int) -> int:
    _read_cues(counts, history)
    width = history.sizes[RIVAL] + history.sizes[OWN]
    for side in range(SIDES if history.rounds else 0):
        size, move = history.sizes[side], wide(history.moves[side, 0])
        origins = _origins(history, side, 1)
        for column in range(COLUMNS):
            start = min(counts.slots[column] * width, CELLS - width) + side * history.sizes[RIVAL]
            seen = wrapped(move - origins[counts.origins[column]], size)
            _count(counts.cells[start:], size, seen, counts.decays[column])
    for column in range(COLUMNS):
        _find_slot(counts, column, width)
    for side in range(SIDES):
        origins = _origins(history, side, 0)
        for column in range(COLUMNS):
            start = counts.slots[column] * width + side * history.sizes[RIVAL]
            origin, odds = origins[counts.origins[column]], guesses[side, :, first + column]
            _share(counts.cells[start:], history.sizes[side], origin, odds)
    return first + COLUMNS


@vector_kernel
def _read_cues(counts: Counts, history: History) -> None:
    moves, readings = history.moves, counts.readings
    for age in range(DEPTH):
        for side in range(SIDES):
            move, before = wide(moves[side, age]), wide(moves[side, age + 1])
            readings[RIVAL_MOVE + side * DEPTH + age] = move
            readings[RIVAL_SHIFT + side * DEPTH + age] = wrapped(move - before, history.sizes[side])
        payoff = history.payoffs[OWN, moves[OWN, age], moves[RIVAL, age]]
        readings[RESULT + age] = 1 + (payoff > 0) - (payoff < 0)
    for clock in range(len(PERIODS)):
        readings[CLOCK + clock] = history.rounds % PERIODS[clock]


@vector_kernel
def _find_slot(counts: Counts, column: int, width: int) -> None:
    key = np.uint32(0)
    for cue in range(MOST_CUES):
        key = np.uint32(key + counts.readings[counts.cues[column, cue]] * counts.steps[column, cue])
    capacity = counts.capacities[column]
    slot = wide(counts.first_slots[column] + (key if key < capacity else key % capacity))
    if counts.keys[slot] != key:
        counts.keys[slot] = key
        for cell in range(slot * width, (slot + 1) * width):
            counts.cells[cell] = 0
    counts.slots[column] = slot


@vector_kernel
def _origins(history: History, side: int, age: int) -> tuple[int, int, int]:
    """The moves that ABSOLUTE, FROM_LAST and FROM_OTHER count from."""
    last, other = wide(history.moves[side, age]), wide(history.moves[1 - side, age])
    return wide(0), last, other % history.sizes[side]


@vector_kernel
def _count(cells: Floats, size: int, seen: int, decay: float) -> None:
    for cell in range(size):
        cells[cell] = cells[cell] * decay + (ONE if cell == seen else TINY)


@vector_kernel
def _share(cells: Floats, size: int, origin: int, odds: Floats) -> None:
    total = IMAGINED
    for cell in range(size):
        total += cells[cell]
    for cell in range(size):
        odds[wrapped(origin + cell, size)] = (cells[cell] + IMAGINED / single(size)) / total
