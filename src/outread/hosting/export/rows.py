"""A match as rows of the export, from one person's side."""

import json
from collections.abc import Iterator
from datetime import UTC, datetime

from outread.core.game import Json, Turn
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
    spec, theirs = setup.game.spec, setup.other.machine if setup.other.is_person else None
    return {
        "game_spec": spec if isinstance(spec, str) else json.dumps(spec),
        "adviser": setup.adviser and setup.adviser.player,
        "opponent_adviser": theirs and theirs.player,
        "score": scores[setup.seat],
        "opponent_score": scores[match.rival_seat],
        "result": _result(match),
        "forfeit": outcome and outcome.forfeit,
        "reason": outcome and outcome.reason,
        "started_at": moment(setup.created_at),
        "most_together": match.state.view()["most_together"] if setup.game.general_sum else None,
    }


def round_rows(match: HostedMatch, *, secrets: bool) -> Iterator[Json]:
    setup = match.setup
    # Outside a study even a finished match's id leads to its rematch, which may be going on.
    seat_id = setup.id if secrets or (setup.terms and match.ending) else None
    for number, turn in _last_turns(match).items():
        view, scores = turn.before.view() if setup.game.simultaneous else {}, turn.after.scores
        row: Json = {key: view.get(key) for key in _SHOWN_BY_THE_GAME}
        row |= {"round": number, "score": scores[setup.seat]}
        row["opponent_score"] = scores[match.rival_seat]
        if setup.game.general_sum:
            payoffs = turn.after.view()["last"]["payoffs"]
            row |= {"payoff": payoffs[setup.seat], "opponent_payoff": payoffs[match.rival_seat]}
        if view.get("noise"):
            chosen = match.steps[number - 1].chosen
            row["chosen_move"] = chosen[setup.seat]
            row["opponent_chosen_move"] = chosen[match.rival_seat]
        if own := match.own_moves[number - 1] if number else None:
            advice = match.advice.get(number)
            row |= {
                "move": match.came_out(own),
                "response_ms": own.response_ms,
                "timed_out": own.timed_out,
                "advice": advice,
                "advice_taken": None if own.timed_out or not advice else own.move == advice,
                "played_at": moment(own.made_at),
            }
        if reply := match.reply_to(number):
            row |= {"opponent_move": match.came_out(reply), "opponent_timed_out": reply.timed_out}
        if own and reply and reply.salt:
            row |= {
                "machine_odds": _json(reply.policy),
                "machine_forecast": _json(reply.forecast),
                "forecast_of_move": reply.forecast and reply.forecast.get(row["move"]),
                "commitment": commitment(setup.id, number, reply.move, reply.salt),
                "salt": reply.salt,
                "seat_id": seat_id,
            }
        yield row


def _result(match: HostedMatch) -> str:
    if match.ending is None:
        return "unfinished"
    outcome, seat = match.ending.outcome, match.setup.seat
    if match.setup.game.general_sum:
        return "left" if outcome.forfeit and outcome.winner != seat else "finished"
    return {seat: "won", match.rival_seat: "lost", None: "draw"}[outcome.winner]


def _last_turns(match: HostedMatch) -> dict[int, Turn]:
    """The turn that closes each of the person's rounds."""
    number, turns = 0, {}
    for turn in match.turns():
        number += match.setup.seat in turn.before.to_move
        turns[number] = turn
    return turns


def _json(odds: Odds | None) -> str | None:
    return json.dumps(odds) if odds else None
