"""The rules of a run that are not the game's own: time, seats, openings, and Kaggle's."""

import inspect
from dataclasses import dataclass

from outread.arena.worker import HOSTS
from outread.bridges.processes import bots
from outread.bridges.python.throwers import KAGGLE_LEAST_LEAD, KAGGLE_ROUNDS
from outread.catalog import BRIDGES, bridge_of, make_game
from outread.core.errors import SpecError
from outread.core.game import SEATS, Game, Json, Outcome


@dataclass(frozen=True)
class Rules:
    """`seat` is A's if seats are fixed, and `openings` is how many moves are played at random."""

    move_seconds: float | None = None
    seat: int | None = None
    openings: int = 0
    kaggle_rules: bool = False
    python: str | None = None

    def make_game(self, spec: str) -> Game:
        """The game, if these rules suit it. Under Kaggle's, plain `rps` has Kaggle's length."""
        if self.kaggle_rules and spec.strip().lower() == "rps":
            spec = f"rps:rounds={KAGGLE_ROUNDS}"
        game = make_game(spec)
        if self.kaggle_rules and (
            not game.simultaneous or game.general_sum or getattr(game, "first_to", None)
        ):
            raise SpecError(
                f"--kaggle-rules need a lead of {KAGGLE_LEAST_LEAD} after a number of rounds; "
                f"expected a game such as rps:rounds={KAGGLE_ROUNDS}"
            )
        if self.openings and game.simultaneous:
            raise SpecError(f"--openings is for games of turns, and {game.name} is not one")
        return game

    @property
    def seats(self) -> tuple[int, ...]:
        """The seats that A takes in turn."""
        return SEATS if self.seat is None else (self.seat,)

    @property
    def for_players(self) -> Json:
        """The settings for `make_entrant`."""
        usual = bots.KAGGLE_MOVE_SECONDS if self.kaggle_rules else None
        return {
            "move_seconds": self.move_seconds or usual,
            "kaggle_rules": self.kaggle_rules,
            "python": self.python,
            "hosts": HOSTS,
        }

    @property
    def flags(self) -> list[str]:
        """The options that give a command these rules."""
        values = {
            "move-seconds": self.move_seconds and f"{self.move_seconds:g}",
            "seat": self.seat,
            "openings": self.openings or None,
            "python": self.python,
        }
        flags = [f"--{key}={value}" for key, value in values.items() if value is not None]
        return flags + ["--kaggle-rules"] * self.kaggle_rules

    def limit(self, spec: str) -> float | None:
        """A player's seconds for a move. Players that run inside Outread have no limit."""
        if not (prefix := bridge_of(spec)):
            return None
        usual = inspect.signature(BRIDGES[prefix].load()).parameters.get("move_seconds")
        return float(self.for_players["move_seconds"] or usual.default) if usual else None

    def judged(self, outcome: Outcome) -> Outcome:
        lead = abs(outcome.scores[0] - outcome.scores[1])
        if self.kaggle_rules and not outcome.forfeit and lead < KAGGLE_LEAST_LEAD:
            return Outcome(None, outcome.scores, f"a lead under {KAGGLE_LEAST_LEAD} is a draw")
        return outcome


USUAL_RULES = Rules()
