"""Plays any game at random through the line protocol: a model for a bot in another language.

    outread match tictactoe "cmd:python3 examples/bots/any_game.py" random

Run that from the top of the repository.
"""

import json
import random
import sys

for line in sys.stdin:
    word, _, rest = line.partition(" ")
    if word == "start":
        random.seed(json.loads(rest)["seed"])
    elif word == "choose":
        print("move", random.choice(json.loads(rest)["legal_moves"]), flush=True)
