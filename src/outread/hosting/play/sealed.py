"""Sealed play: in a simultaneous game, the machine commits to its move before the person moves.

Each seal is stored together with the round before it, so a person never finds a round unsealed.
"""

from outread.core.player import HasPolicy, Player, Predicts
from outread.hosting.caches.matches import MatchCache
from outread.hosting.matches.match import HostedMatch, Move
from outread.hosting.matches.seals import fresh_salt
from outread.hosting.play.machines import Machines, choose, reasons_of


def seal(player: Player, match: HostedMatch) -> Move:
    """The rival's move for this round, with its salt and its odds."""
    state = match.state.public()
    return choose(player, match, match.round)._replace(
        salt=fresh_salt(),
        policy=player.policy(state) if isinstance(player, HasPolicy) else None,
        forecast=player.predict(state) if isinstance(player, Predicts) else None,
    )


def play_round(
    matches: MatchCache, machines: Machines, match: HostedMatch, moves: list[Move], explain: bool
) -> HostedMatch:
    """Store the person's move, which opens this round's seal, with the next seal or the ending."""
    with machines.rivals.lend(match) as rival:
        reasons = reasons_of(rival.player, match) if explain else None
        match = match.after(moves)
        if match.played_out:
            match = match.counted()
        else:
            moves = [*moves, seal(rival.catch_up(match), match)]
            match = match.after(moves)
        matches.commit(match, moves, reasons)
    return match
