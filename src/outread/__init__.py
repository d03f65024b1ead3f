"""Game opponents that learn how you play, say what they found, and prove that they did not peek.

Only the names in `__all__` are public.
"""

from outread.analysis.api import analyze
from outread.catalog import axelrod_player, make_game, make_player, pettingzoo_env
from outread.core.errors import IllegalMove, OutreadError
from outread.core.game import Game, Outcome, State, Turn
from outread.core.match import play_match
from outread.core.player import Player
from outread.core.release import __version__ as __version__
from outread.games.matrix.rules import MatrixGame
from outread.opponent import Opponent

__all__ = [
    "Game",
    "IllegalMove",
    "MatrixGame",
    "Opponent",
    "Outcome",
    "OutreadError",
    "Player",
    "State",
    "Turn",
    "analyze",
    "axelrod_player",
    "make_game",
    "make_player",
    "pettingzoo_env",
    "play_match",
]
