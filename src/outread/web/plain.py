"""What the pages without scripts, in HTML and in WML, say about a match."""

import secrets
from typing import NamedTuple

from outread.hosting.errors import Conflict, Forbidden
from outread.hosting.host import Host
from outread.hosting.matches.match import HostedMatch
from outread.hosting.matches.seals import sealed_text
from outread.web import answers, shapes
from outread.web.context import SHORTEST_KEY

KEY_BYTES = 12


class Scene(NamedTuple):
    """`opened` is the text that the `last` round's seal is the hash of. `together` is a sentence
    on both scores, in a game where both can gain."""

    match: shapes.Match
    situation: str
    own_score: float
    rival_score: float
    last: shapes.Played | None
    opened: str | None
    round_result: str
    together: str | None
    verdict: str | None


def scene(host: Host, match: HostedMatch) -> Scene:
    if match.setup.terms:
        raise Forbidden("this match belongs to a study, and is played on the study's page")
    answer = answers.summary(host, match)
    seat, rival = match.setup.seat, match.rival_seat
    last = answers.played(match, match.played[seat]) if match.played[seat] else None
    reply, opened = match.reply_to(match.played[seat]), None
    if reply and reply.salt:
        opened = sealed_text(match.setup.id, reply.round, reply.move, reply.salt)
    return Scene(
        match=answer,
        situation=str(match.state),
        own_score=answer["scores"][seat],
        rival_score=answer["scores"][rival],
        last=last,
        opened=opened,
        round_result=round_result(match, len(match.steps)) if last else "",
        together=_together(answer) if last and match.setup.game.general_sum else None,
        verdict=_verdict(match),
    )


def fresh_key() -> str:
    """For a form or a link that starts a match, so that sending it twice starts one."""
    return secrets.token_urlsafe(KEY_BYTES)


def start(host: Host, game: str, opponent: str, rematch_of: str, key: str) -> HostedMatch:
    """A match from a form, whose empty fields take their defaults."""
    if rematch_of:
        return host.play_again(rematch_of)
    if not host.menu.game(game)[0].simultaneous:
        raise Conflict("a board game needs a browser with JavaScript")
    setup = host.menu.setup(game, opponent or None)
    return host.start(setup.once_for(key if len(key) >= SHORTEST_KEY else None))


def round_result(match: HostedMatch, number: int) -> str:
    before = match.steps[number - 2].scores if number > 1 else (0, 0)
    own, theirs = (
        match.steps[number - 1].scores[seat] - before[seat]
        for seat in (match.setup.seat, match.rival_seat)
    )
    rival = answers.rival_name(match.setup) or "It"
    if match.setup.game.general_sum:
        return f"You get {own:,.6g}, and {rival.lower()} gets {theirs:,.6g}."
    gains = {"You score": own, f"{rival} scores": theirs}
    return " ".join(f"{who} {gain:,.6g}." for who, gain in gains.items() if gain) or "No score."


def _together(answer: shapes.Match) -> str:
    earned, most = sum(answer["scores"]), answer["view"]["most_together"]
    return f"Together you earned {earned:,.6g}, and could have earned {most:,.6g}."


def _verdict(match: HostedMatch) -> str | None:
    if match.ending is None:
        return None
    if match.setup.game.general_sum:
        return "The match is over"
    rival = answers.rival_name(match.setup) or "The machine"
    verdicts = {match.setup.seat: "You win", match.rival_seat: f"{rival} wins", None: "A draw"}
    return verdicts[match.ending.outcome.winner]
