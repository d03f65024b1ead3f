"""One of our players as a strategy for the Axelrod library's matches and tournaments."""

from collections.abc import Callable
from typing import Any

import axelrod

from outread.core.game import Game, State
from outread.core.player import Player
from outread.games.matrix.checks import LONGEST_MATCH
from outread.games.matrix.rules import MatrixGame

ACTIONS = {"cooperate": axelrod.Action.C, "defect": axelrod.Action.D}
MOVES = {action: move for move, action in ACTIONS.items()}


class OutreadStrategy(axelrod.Player):  # type: ignore[misc]
    """The player that `make(spec, game, seat, seed)` gives, made anew for each match.

    It is told the match's payoffs and noise, and never its length.
    """

    classifier = {  # noqa: RUF012  # Axelrod copies it for each instance.
        "memory_depth": float("inf"),
        "stochastic": True,
        "makes_use_of": {"game", "noise"},
        "long_run_time": False,
        "inspects_source": False,
        "manipulates_source": False,
        "manipulates_state": False,
    }
    _state: State

    def __init__(self, spec: str, make: Callable[[str, Game, int, int | None], Player]) -> None:
        super().__init__()
        self.name, self._spec, self._make = f"Outread {spec}", spec, make
        self._player: Player | None = None
        self._seen = 0

    def __repr__(self) -> str:
        return self.name

    def strategy(self, opponent: Any) -> Any:
        if self._player is None:
            game = self._game()
            self._player = self._make(self._spec, game, 0, getattr(self, "_seed", None))
            self._state = game.start().public()
        for played in range(self._seen, len(self.history)):
            turn = self._state.turn(MOVES[self.history[played]], MOVES[opponent.history[played]])
            self._player.observe(turn)
            self._state, self._seen = turn.after, played + 1
        return ACTIONS[self._player.choose(self._state)]

    def _game(self) -> MatrixGame:
        told = self.match_attributes
        payoffs = [[told["game"].score((own, rival)) for rival in MOVES] for own in MOVES]
        return MatrixGame(list(ACTIONS), payoffs, rounds=LONGEST_MATCH, noise=told.get("noise"))
