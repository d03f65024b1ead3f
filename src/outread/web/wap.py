"""The same service as WML 1.1, as Niklasson et al. (2001) offered it to mobile phones.

A deck is one card of plain links, under the 1,500 bytes that those phones took, so a long list is
split into pages. A move is a GET: its round is in the link, and a repeat changes nothing.
"""

from collections.abc import Sequence
from contextlib import suppress
from textwrap import shorten
from typing import NamedTuple
from urllib.parse import urlencode

from fastapi import APIRouter, Request, Response

from outread.hosting.errors import Conflict
from outread.hosting.matches.match import HostedMatch
from outread.hosting.menu import DEFAULT_GAME
from outread.web import lobbies, plain
from outread.web.context import host_of, set_up
from outread.web.rendering import card, deck

LARGEST_DECK = 1_499
LONGEST_SITUATION = 120

router = APIRouter(prefix="/wap", include_in_schema=False)


class Link(NamedTuple):
    label: str
    href: str


@router.get("")
def menu(request: Request, game: str = "", skip: int = 0) -> Response:
    """A game's opponents in the lobby's words and order, and then the other games."""
    offered = host_of(request).menu
    chosen, name = offered.game(game or DEFAULT_GAME)
    choice, key = lobbies.opponents(chosen), plain.fresh_key()
    links = [
        _link(option["label"], "/wap/new", game=name, opponent=option["value"], key=key)
        for option in choice["options"] + choice["more"]
    ]
    links += [
        _link(f"Play {listing.title}", "/wap", game=listing.name)
        for listing in offered.listings.values()
        if listing.name != name and offered.game(listing.name)[0].simultaneous
    ]
    title = offered.listings[str(name).lower()].title
    here = f"/wap?{urlencode({'game': name})}&"
    return _paged(request, "menu.wml", links, skip, here, title=title)


@router.get("/new")
async def start(
    request: Request,
    game: str = DEFAULT_GAME,
    opponent: str = "",
    rematch_of: str = "",
    key: str = "",
) -> Response:
    host = host_of(request)
    match = await set_up(request, lambda: plain.start(host, game, opponent, rematch_of, key))
    return _match_card(request, match)


@router.get("/{id}")
def show(request: Request, id: str, skip: int = 0) -> Response:
    return _match_card(request, host_of(request).find(id), skip)


@router.get("/{id}/{round}/{choice}")
def play(request: Request, id: str, round: int, choice: int) -> Response:
    """A move goes by its place in the list, since a name may be too long to say twice."""
    host = host_of(request)
    match = host.find(id)
    moves = match.state.legal_moves(match.setup.seat)
    if round == match.round and 0 <= choice < len(moves):
        with suppress(Conflict):
            host.play(id, round, moves[choice], explain=True)
    return _match_card(request, host.find(id))


def _match_card(request: Request, match: HostedMatch, skip: int = 0) -> Response:
    scene, here = plain.scene(host_of(request), match), f"/wap/{match.setup.id}"
    moves = enumerate(scene.match["legal_moves"])
    links = [Link(move, f"{here}/{match.round}/{choice}") for choice, move in moves]
    if match.waiting:
        links = [Link("Waiting: look again", here)]
    elif match.ending:
        links = [_link("Rematch", "/wap/new", rematch_of=match.setup.id), Link("Menu", "/wap")]
    situation = shorten(scene.situation, LONGEST_SITUATION)
    return _paged(request, "match.wml", links, skip, f"{here}?", scene=scene, situation=situation)


def _link(label: str, path: str, **query: object) -> Link:
    return Link(label, f"{path}?{urlencode(query)}")


def _paged(
    request: Request, template: str, links: Sequence[Link], skip: int, here: str, **values: object
) -> Response:
    """A card with as many links after the first `skip` as fit, and one to the others."""
    skip = skip if 0 <= skip < len(links) else 0
    end = len(links)
    while True:
        more = [Link("More", f"{here}skip={end % len(links)}")] if skip or end < len(links) else []
        values["links"] = [*links[skip:end], *more]
        if len(deck(template, **values)) <= LARGEST_DECK or end <= skip + 1:
            return card(request, template, **values)
        end -= 1
