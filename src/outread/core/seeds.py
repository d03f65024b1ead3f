"""Randomness that is passed in: seeds derived from seeds, and dice that survive a rebuild."""

import secrets
import struct
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from hashlib import blake2b
from itertools import accumulate
from numbers import Integral
from typing import TypeVar

import numpy as np

from outread.core.errors import IllegalMove, SpecError, quoted

SEED_BITS = 63  # Fits a signed 64-bit database column.
FLOAT_BITS = 53

Item = TypeVar("Item")


def resolve_seed(seed: object = None) -> int:
    """The seed that a user gave, or for None a fresh one from the operating system."""
    if seed is None:
        return secrets.randbits(SEED_BITS)
    if not isinstance(seed, Integral):
        raise SpecError(f"{quoted(seed)} is not a seed; expected a whole number")
    return int(seed)


def derive_seed(seed: int, *labels: int | str) -> int:
    """An independent seed for each list of labels. It says nothing about `seed` or its siblings."""
    digest = blake2b("|".join(map(str, (seed, *labels))).encode(), digest_size=8).digest()
    return int.from_bytes(digest) >> (64 - SEED_BITS)


def generator(seed: int, *labels: int | str) -> np.random.Generator:
    return np.random.default_rng(derive_seed(seed, *labels))


class Dice:
    """A player's draws: a keyed hash of the turn, and of the draws already made in that turn.

    A player rebuilt through `observe` alone therefore carries on where the first one was, instead
    of repeating draws that its rival has seen. Nor can past draws be used to work out later ones.
    """

    def __init__(self, seed: int) -> None:
        self.turn = 0
        self.draws = 0
        self._key = blake2b(str(seed).encode(), digest_size=32).digest()

    def next_turn(self) -> None:
        self.turn += 1
        self.draws = 0

    def seed(self) -> int:
        """A fresh seed, for a search or a kernel that needs many draws."""
        counter = struct.pack("<QQ", self.turn, self.draws)
        self.draws += 1
        return int.from_bytes(blake2b(self._key + counter, digest_size=8).digest()) >> (
            64 - SEED_BITS
        )

    def uniform(self) -> float:
        """A number in [0, 1)."""
        return (self.seed() >> (SEED_BITS - FLOAT_BITS)) / (1 << FLOAT_BITS)

    def pick(self, moves: Sequence[Item]) -> Item:
        if not moves:
            raise IllegalMove("this seat has no move to choose from")
        return moves[self.seed() % len(moves)]

    def weighted(self, odds: Iterable[float]) -> int:
        """An index, drawn in proportion to `odds`."""
        totals = list(accumulate(odds))
        return bisect_right(totals, self.uniform() * totals[-1], hi=len(totals) - 1)
