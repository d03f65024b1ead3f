"""Seeds for a bot's own use of `random` and NumPy. It patches both, so it is for hosts only."""

import random
from typing import Any

import numpy as np

from outread.core.seeds import derive_seed

ENTROPY_BITS = 128


class Seeder:
    """Seeds the global generators, and those that a bot makes or reseeds without giving a seed."""

    def __init__(self) -> None:
        self._entropy = entropy = random.Random(0)
        reseed = random.Random.seed

        def seed(generator: random.Random, a: Any = None, version: int = 2) -> None:
            reseed(generator, entropy.getrandbits(ENTROPY_BITS) if a is None else a, version)

        random.Random.seed = seed  # type: ignore[method-assign, assignment]
        vars(random)["seed"] = vars(random)["_inst"].seed
        vars(np.random.bit_generator)["randbits"] = entropy.getrandbits

    def seed(self, seed: int) -> None:
        self._entropy.seed(derive_seed(seed, "entropy"))
        random.seed(seed)
        np.random.seed(seed)  # noqa: NPY002  # This is the generator that bots use.
