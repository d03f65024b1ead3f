"""A Kaggle agent that beats whatever has most often followed the rival's last move.

    outread compare rps:rounds=100 kaggle:examples/bots/follower.py cycle

Run that from the top of the repository.
"""

import random
from collections import Counter, defaultdict
from typing import Any

followed: defaultdict[int, Counter[int]] = defaultdict(Counter)
history: list[int] = []


def agent(observation: Any, configuration: Any) -> int:
    if observation.step > 0:
        history.append(observation.lastOpponentAction)
    if len(history) > 1:
        followed[history[-2]][history[-1]] += 1
    signs: int = configuration.signs
    if history and (next_moves := followed[history[-1]].most_common()):
        return (next_moves[0][0] + 1) % signs
    return random.randrange(signs)
