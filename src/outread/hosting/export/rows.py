"""A match as rows of the export, from one person's side."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime

from outread.core.game import Json, Scores
from outread.hosting.matches.match import HostedMatch, Odds
from outread.hosting.matches.seals import commitment
from outread.hosting.menu import PERSON

_SHOWN_BY_THE_GAME = ("pot", "bad_hand")


def moment(seconds: float | None) -> str | None:
    if seconds is None:
        return None
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def about(match: HostedMatch) -> Json:
    """The columns that a match shares with its rounds."""
    setup = match.setup
    return {
        "match": match.key,
        "match_number": setup.place + 1,
        "game": setup.game.name,
        "opponent": setup.rival.player if setup.rival else PERSON,
        "seat": setup.seat,
    }


def match_row(match: HostedMatch) -> Json:
    setup = match.setup
    outcome = match.ending.outcome if match.ending else None
    scores = (outcome or match.state).scores
    results = {setup.seat: "won", match.rival_seat: "lost", None: "draw"}
    spec, theirs = setup.game.spec, setup.other.machine if setup.other.is_person else None
    return {
        "game_spec": spec if isinstance(spec, str) else json.dumps(spec),
        "adviser": setup.adviser and setup.adviser.player,
        "opponent_adviser": theirs and theirs.player,
        "score": scores[setup.seat],
        "opponent_score": scores[match.rival_seat],
        "result": results[outcome.winner] if outcome else "unfinished",
        "forfeit": outcome and outcome.forfeit,
        "reason": outcome and outcome.reason,
        "started_at": moment(setup.created_at),
    }


def round_rows(match: HostedMatch, *, secrets: bool) -> Iterator[Json]:
    setup = match.setup
    # Outside a study even a finished match's id leads to its rematch, which may be going on.
    seat_id = setup.id if secrets or (setup.terms and match.ending) else None
    for number, (view, scores) in _rounds(match).items():
        row: Json = {key: view.get(key) for key in _SHOWN_BY_THE_GAME}
        row |= {"round": number, "score": scores[setup.seat]}
        row["opponent_score"] = scores[match.rival_seat]
        if own := match.own_moves[number - 1] if number else None:
            advice = match.advice.get(number)
            row |= {
                "move": own.move,
                "response_ms": own.response_ms,
                "timed_out": own.timed_out,
                "advice": advice,
                "advice_taken": None if own.timed_out or not advice else own.move == advice,
                "played_at": moment(own.made_at),
            }
        if reply := match.reply_to(number):
            row |= {"opponent_move": reply.move, "opponent_timed_out": reply.timed_out}
        if own and reply and reply.salt:
            row |= {
                "machine_odds": _json(reply.policy),
                "machine_forecast": _json(reply.forecast),
                "forecast_of_move": reply.forecast and reply.forecast.get(own.move),
                "commitment": commitment(setup.id, number, reply.move, reply.salt),
                "salt": reply.salt,
                "seat_id": seat_id,
            }
        yield row


def _rounds(match: HostedMatch) -> dict[int, tuple[Json, Scores]]:
    """What the game showed before each of the person's rounds, and the scores after it."""
    game, number = match.setup.game, 0
    rounds = {}
    for turn in match.turns():
        number += match.setup.seat in turn.before.to_move
        rounds[number] = (turn.before.view() if game.simultaneous else {}, turn.after.scores)
    return rounds


def _json(odds: Odds | None) -> str | None:
    return json.dumps(odds) if odds else None
