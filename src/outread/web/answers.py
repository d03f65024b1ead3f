"""A hosted match as JSON. Only what is named here leaves the server: no seed, no sealed move."""

from outread.hosting.host import Host
from outread.hosting.match import HostedMatch, Move
from outread.hosting.seals import commitment
from outread.web import shapes


def summary(match: HostedMatch) -> shapes.Match:
    setup, state, ending = match.setup, match.state, match.ending
    outcome = ending.outcome if ending else None
    return {
        "id": setup.id,
        "seat": setup.seat,
        "round": match.round,
        "commitment": _commitment(match, match.sealed),
        "legal_moves": [] if ending or match.waiting else list(state.legal_moves(setup.seat)),
        "view": ending.view if ending else state.view(),
        "waiting": match.waiting,
        "scores": list((outcome or state).scores),
        "outcome": (
            {"winner": outcome.winner, "scores": list(outcome.scores), "reason": outcome.reason}
            if outcome
            else None
        ),
        "game": setup.game.spec,
        "opponent": setup.rival.player,
        "simultaneous": setup.game.simultaneous,
        "earlier_matches": setup.place,
    }


def played(match: HostedMatch, number: int) -> shapes.Played:
    replies = match.rival_moves
    index = number - replies[0].round if replies else 0
    reply = replies[index] if index < len(replies) else None
    return {
        "round": number,
        "move": match.own_moves[number - 1].move if number else None,
        "opponent_move": reply.move if reply else None,
        "salt": reply.salt if reply else None,
        "commitment": _commitment(match, reply),
    }


def rounds(match: HostedMatch) -> list[shapes.Played]:
    first = match.rival_moves[0].round if match.rival_moves else 1
    return [played(match, number) for number in range(first, match.round)]


def insight(host: Host, match: HostedMatch) -> shapes.Insight:
    found = host.habits(match)
    return {
        "scores": [list(step.scores) for step in match.steps],
        "expected": [move.forecast for move in match.rival_moves],
        "reasons": host.reasons(match),
        "habits": found.habits if found else None,
        "rounds_watched": found.rounds if found else 0,
    }


def _commitment(match: HostedMatch, move: Move | None) -> str | None:
    if move is None or move.salt is None:
        return None
    return commitment(match.setup.id, move.round, move.move, move.salt)
