"""An agent of Kaggle's Rock, Paper, Scissors competition, called as `kaggle-environments` does."""

import sys
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import numpy as np

from outread.bridges.python.loading import BotFile, NotABot, WrongAnswer
from outread.core.game import Game

KAGGLE_DEFAULTS = {"agentTimeout": 60, "runTimeout": 1200, "tieRewardThreshold": 20}
KAGGLE_ROUNDS = 999
OVERAGE_SECONDS = 60
UTILS = "kaggle_environments.envs.rps.utils"


class Struct(dict[str, Any]):
    """Read by key or by attribute."""

    __setattr__ = dict.__setitem__

    def __getattr__(self, key: str) -> Any:
        try:
            return self[key]
        except KeyError:
            raise AttributeError(key) from None


class KaggleAgent:
    def __init__(self, file: BotFile, game: Game, seat: int, move_seconds: float) -> None:
        self.signs = len(game.numbered_moves(seat))
        rounds = game.most_rounds or KAGGLE_ROUNDS
        self.configuration = Struct(
            signs=self.signs,
            episodeSteps=rounds + 1,  # Kaggle counts the start as a step.
            actTimeout=move_seconds,
            __raw_path__=str(file.path),
            **KAGGLE_DEFAULTS,
        )
        _offer_get_score()
        callables = [value for value in file.run().values() if callable(value)]
        if not callables:
            raise NotABot(f"{file.path}: it defines no function; the agent is the last one")
        self.agent = callables[-1]
        if isinstance(self.agent, type):
            raise NotABot(
                f"{file.path}: it ends with the class {self.agent.__name__}, and not an agent; "
                "a class with choose and observe plays as py:FILE:CLASS"
            )
        self.argument_count = getattr(getattr(self.agent, "__code__", None), "co_argcount", 2)

    def throw(self, step: int, rival_last: int, reward: float) -> int:
        reward = int(reward) if reward.is_integer() else reward
        observation = Struct(remainingOverageTime=OVERAGE_SECONDS, step=step, reward=reward)
        if step:
            observation["lastOpponentAction"] = rival_last
        action = self.agent(*(observation, self.configuration)[: self.argument_count])
        if action is None and step == 0:
            return 0  # Kaggle's own `statistical` agent relies on this.
        whole = isinstance(action, (int, np.integer)) and not isinstance(action, bool)
        if whole and 0 <= action < self.signs:
            return int(action)
        raise WrongAnswer(action, f"a whole number from 0 to {self.signs - 1}")


def get_score(left_move: int, right_move: int) -> int:
    """1 if the left sign wins and -1 if it loses: a sign beats those an odd number below it."""
    gap = int(left_move - right_move)
    return 0 if gap == 0 else 1 if (gap > 0) == (gap % 2 == 1) else -1


def _offer_get_score() -> None:
    """Many agents import this one function, and should not need Kaggle's packages for it."""
    if UTILS.partition(".")[0] in sys.modules or find_spec(UTILS.partition(".")[0]):
        return
    name, parent = "", None
    for part in UTILS.split("."):
        name = f"{name}.{part}".lstrip(".")
        module = sys.modules[name] = ModuleType(name)
        if parent:
            setattr(parent, part, module)
        parent = module
    vars(module)["get_score"] = get_score
