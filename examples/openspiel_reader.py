"""Outread's reader as an OpenSpiel bot, against one of the RoShamBo bots in OpenSpiel's own loop.

    python examples/openspiel_reader.py [BOT]

It needs the `openspiel` extra.
"""

import sys
from typing import Any

import pyspiel

from outread import Opponent

MOVES = ("rock", "paper", "scissors")
THROWS = 1_000


class ReaderBot(pyspiel.Bot):  # type: ignore[misc]
    """For `repeated_game(stage_game=matrix_rps(), ...)`. Each match meets a fresh reader."""

    def __init__(self, player_id: int, seed: int = 0) -> None:
        super().__init__()
        self.player_id, self.seed = player_id, seed
        self.restart()

    def restart(self) -> None:
        self.seed += 1
        self.reader = Opponent("rps", "reader", seat=self.player_id, seed=self.seed)
        self.actions_seen = 0

    def restart_at(self, state: Any) -> None:
        self.restart()

    def step(self, state: Any) -> int:
        history = state.history()  # Both players' actions, round after round.
        for start in range(self.actions_seen, len(history), 2):
            own, rival = (history[start + seat] for seat in (self.player_id, 1 - self.player_id))
            self.reader.observe(MOVES[rival], own=MOVES[own])
        self.actions_seen = len(history)
        return MOVES.index(self.reader.choose())


def main(rival: str = "freqbot2") -> None:
    if rival not in pyspiel.roshambo_bot_names():
        sys.exit(f"expected one of {', '.join(pyspiel.roshambo_bot_names())}")
    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
    bots = [ReaderBot(0), pyspiel.make_roshambo_bot(1, rival, THROWS)]
    score, _ = pyspiel.evaluate_bots(game.new_initial_state(), bots, 0)
    print(f"reader against {rival}, over {THROWS:,} throws: {score:+.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:2])
