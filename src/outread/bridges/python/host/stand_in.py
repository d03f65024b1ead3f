"""What agents import from `kaggle_environments`, for an interpreter that lacks that package.

Notebooks import `make` and `evaluate` into files that never call them, so those are only names.
"""

from __future__ import annotations

import random
import sys
from collections import Counter
from collections.abc import Callable
from importlib.machinery import PathFinder
from types import ModuleType
from typing import Any, NoReturn

PACKAGE = "kaggle_environments"


class Struct(dict):  # type: ignore[type-arg]  # Python 3.7 cannot subscript it.
    """Read by key or by attribute."""

    __setattr__ = dict.__setitem__

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(key) from None


def structify(value: Any) -> Any:
    if isinstance(value, dict):
        return Struct({key: structify(each) for key, each in value.items()})
    return [structify(each) for each in value] if isinstance(value, list) else value


def get_score(left_move: int, right_move: int) -> int:
    """1 if the left sign wins and -1 if it loses: a sign beats those an odd number below it."""
    gap = int(left_move - right_move)
    return 0 if gap == 0 else 1 if (gap > 0) == (gap % 2 == 1) else -1


def offer_stand_in() -> None:
    """Make its modules afresh, unless the real ones are installed."""
    if PathFinder.find_spec(PACKAGE):
        return
    agents = _sample_agents()
    modules: dict[str, dict[str, Any]] = {
        "": dict.fromkeys(("Agent", "evaluate", "make", "register"), _needs_the_real_one),
        ".utils": {"Struct": Struct, "structify": structify},
        ".helpers": {"Configuration": Struct, "Observation": Struct},
        ".envs": {},
        ".envs.rps": {},
        ".envs.rps.utils": {"get_score": get_score},
        ".envs.rps.helpers": {"Configuration": Struct, "Observation": Struct},
        ".envs.rps.agents": {"random": random, "get_score": get_score, **agents, "agents": agents},
    }
    for suffix, names in modules.items():
        module = sys.modules[PACKAGE + suffix] = ModuleType(PACKAGE + suffix)
        vars(module).update(names, __path__=[])
        parent, _, name = module.__name__.rpartition(".")
        if parent:
            setattr(sys.modules[parent], name, module)


def _needs_the_real_one(*arguments: object, **options: object) -> NoReturn:
    raise ModuleNotFoundError(f"No module named {PACKAGE!r}", name=PACKAGE)


def _sample_agents() -> dict[str, Callable[[Struct, Struct], Any]]:
    """Agents that play as the competition's samples of the same names do."""
    seen: Counter[int] = Counter()

    def answering(reply: Callable[[int, int], int]) -> Callable[[Struct, Struct], int]:
        """An agent that opens at random, and then replies to its own and its rival's last signs."""
        own = 0

        def agent(observation: Struct, configuration: Struct) -> int:
            nonlocal own
            if observation.step:
                own = reply(own, observation.lastOpponentAction) % configuration.signs
            else:
                own = random.randrange(configuration.signs)
            return own

        return agent

    def statistical(observation: Struct, configuration: Struct) -> int | None:
        if not observation.step:
            seen.clear()
            return None
        seen[observation.lastOpponentAction] += 1
        return int((max(seen, key=seen.__getitem__) + 1) % configuration.signs)

    return {
        "rock": lambda observation, configuration: 0,
        "paper": lambda observation, configuration: 1,
        "scissors": lambda observation, configuration: 2,
        "copy_opponent": answering(lambda own, rival: rival),
        "reactionary": answering(lambda own, rival: rival + 1),
        "counter_reactionary": answering(
            lambda own, rival: own + 2 if get_score(own, rival) == 1 else rival + 1
        ),
        "statistical": statistical,
    }
