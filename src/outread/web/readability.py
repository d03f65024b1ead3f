"""Whether a machine's guesses beat luck, by the chance and the test that habits are held to.

See `prediction.habits.evidence`. Here the rule is "you play what it expected", and its opposite.
"""

import numpy as np

from outread import catalog
from outread.core.arrays import Bools, Floats
from outread.core.player import HasPolicy
from outread.core.reasons import favourites
from outread.hosting.matches.match import HostedMatch, Odds
from outread.prediction.habits.evidence import ALPHA, STRENGTHS
from outread.web import shapes

BLAMELESS = {
    "matrix": ["random", "nash"],
    "roshambofu": ["random", "nash", "nash:goal=points"],
}
"""The ways to play that nobody can read. Where both can gain, being read is no fault."""

CERTAIN = 0.001


def readability(match: HostedMatch, expected: list[Odds | None]) -> shapes.Readability | None:
    """None until the match is over, or if the machine never had one likeliest move."""
    game, seat = match.setup.game, match.setup.seat
    if not (match.ending and any(expected) and game.family in BLAMELESS):
        return None
    players = [catalog.make_player(spec, game, seat) for spec in BLAMELESS[game.family]]
    hits, chances = [], []
    for turn, own, odds in zip(match.turns(), match.own_moves, expected, strict=False):
        if odds and not own.timed_out and len(guess := favourites(odds)) == 1:
            hits.append(own.move == guess[0])
            policies = [each.policy(turn.before) for each in players if isinstance(each, HasPolicy)]
            chances.append([policy[guess[0]] for policy in policies])
    if not hits:
        return None
    luck = np.max(chances, axis=1)
    p_read = _p_value(np.array(hits), luck)
    if p_read <= ALPHA:
        reading = "An open book" if p_read <= CERTAIN else "Readable"
    elif _p_value(~np.array(hits), 1 - np.min(chances, axis=1)) <= ALPHA:
        reading = "One step ahead"
    else:
        reading = "Nothing beyond luck"
    return {"reading": reading, "guesses": len(hits), "hits": sum(hits), "luck": float(luck.mean())}


def _p_value(kept: Bools, chances: Floats) -> float:
    ratios = np.log1p(STRENGTHS * (kept / chances - 1)[:, None]).sum(axis=0)
    return float(np.exp(min(0, np.log(len(STRENGTHS)) - np.logaddexp.reduce(ratios))))
