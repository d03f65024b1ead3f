"""What the pages without scripts, in HTML and in WML, say about a match."""

from typing import NamedTuple

from outread.hosting.errors import Conflict, Forbidden
from outread.hosting.host import Host
from outread.hosting.matches.match import HostedMatch
from outread.web import answers, shapes


class Scene(NamedTuple):
    """`expected` is the move that the machine thought likeliest in the `last` round, with odds."""

    match: shapes.Match
    situation: str
    own_score: float
    rival_score: float
    last: shapes.Played | None
    round_result: str
    expected: tuple[str, float] | None
    verdict: str | None


def scene(host: Host, match: HostedMatch) -> Scene:
    if match.setup.terms:
        raise Forbidden("this match belongs to a study, and is played on the study's page")
    answer = answers.summary(host, match)
    seat, rival = match.setup.seat, match.rival_seat
    last = answers.played(match, match.played[seat]) if match.played[seat] else None
    forecast = match.rival_moves[-1].forecast if match.rival_moves else None
    has_favourite = forecast and max(forecast.values()) - min(forecast.values()) > 0.005
    return Scene(
        match=answer,
        situation=str(match.state),
        own_score=answer["scores"][seat],
        rival_score=answer["scores"][rival],
        last=last,
        round_result=_round_result(match),
        expected=max(forecast.items(), key=lambda p: p[1]) if forecast and has_favourite else None,
        verdict=_verdict(match),
    )


def start(host: Host, game: str, opponent: str, rematch_of: str) -> HostedMatch:
    """A match from a form, whose empty fields take their defaults."""
    if rematch_of:
        return host.rematch(rematch_of)
    if not host.menu.game(game)[0].simultaneous:
        raise Conflict("a board game needs a browser with JavaScript")
    return host.start(host.menu.setup(game, opponent or None))


def _round_result(match: HostedMatch) -> str:
    *_, before, after = [(0, 0), (0, 0), *(step.scores for step in match.steps[-2:])]
    rival = answers.rival_name(match.setup) or "It"
    scorers = {match.setup.seat: "You score", match.rival_seat: f"{rival} scores"}
    gains = {who: after[seat] - before[seat] for seat, who in scorers.items()}
    return " ".join(f"{who} {gain:,.6g}." for who, gain in gains.items() if gain) or "No score."


def _verdict(match: HostedMatch) -> str | None:
    if match.ending is None:
        return None
    rival = answers.rival_name(match.setup) or "The machine"
    verdicts = {match.setup.seat: "You win", match.rival_seat: f"{rival} wins", None: "A draw"}
    return verdicts[match.ending.outcome.winner]
