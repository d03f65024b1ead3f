"""Seeds for a bot's own use of `random` and NumPy. It patches both, so it is for hosts only."""

from __future__ import annotations

import random
from importlib import import_module
from importlib.util import find_spec
from typing import Any

ENTROPY_BITS = 128


class Seeder:
    """Seeds the global generators, and those that a bot makes or reseeds without giving a seed."""

    def __init__(self) -> None:
        self._entropy = entropy = random.Random(0)
        self._numpy = import_module("numpy.random") if find_spec("numpy") else None
        reseed = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            reseed(generator, entropy.getrandbits(ENTROPY_BITS) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        vars(random)["seed"] = vars(random)["_inst"].seed
        if self._numpy and hasattr(self._numpy, "bit_generator"):
            vars(self._numpy.bit_generator)["randbits"] = entropy.getrandbits

    def seed(self, seed: int, entropy: int) -> None:
        self._entropy.seed(entropy)
        random.seed(seed)
        if self._numpy:
            self._numpy.seed(seed)
