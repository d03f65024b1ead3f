"""The HTML pages. Each works as plain forms, and `static/shell.js` takes over where it can run."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response
from fastapi.responses import RedirectResponse

from outread import catalog
from outread.core.errors import not_one_of
from outread.core.game import Game, Json
from outread.hosting.errors import Conflict, NotFound
from outread.hosting.menu import DEFAULT_GAME, Listing, short_spec
from outread.hosting.results import standings
from outread.web import answers, plain, sections
from outread.web.context import host_of, set_up
from outread.web.rendering import page

SEE_OTHER = 303

Field = Annotated[str, Form()]

router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
def home(request: Request) -> Response:
    return lobby(request, DEFAULT_GAME)


@router.get("/play/{name:path}")
def lobby(request: Request, name: str) -> Response:
    menu = host_of(request).menu
    listing = menu.listings.get(name.lower())
    if listing is None:
        raise NotFound(not_one_of(name, "a game", menu.listings))
    game, _ = menu.game(listing.name)
    return page(request, "lobby.html", listing=listing, game=_described(listing, game))


@router.post("/matches")
async def start(
    request: Request, game: Field = DEFAULT_GAME, opponent: Field = "", rematch_of: Field = ""
) -> Response:
    match = await set_up(request, plain.start, host_of(request), game, opponent, rematch_of)
    return RedirectResponse(f"/matches/{match.setup.id}", SEE_OTHER)


@router.get("/matches/{id}")
def show(request: Request, id: str) -> Response:
    host = host_of(request)
    match = host.find(id)
    game = match.setup.game
    inline = Listing("", game.name, game.family)
    listing = host.menu.listings.get((match.setup.listing or "").lower(), inline)
    return page(
        request,
        "match.html",
        listing=listing,
        game=_described(listing, game),
        opponent=short_spec(match.setup.rival.player, game),
        scene=plain.scene(match),
        insight=answers.insight(host, match),
    )


@router.post("/matches/{id}/moves")
def play(request: Request, id: str, round: Annotated[int, Form()], move: Field) -> Response:
    with suppress(Conflict):  # A form from the back button: show where the match is now.
        host_of(request).play(id, round, move, explain=True)
    return RedirectResponse(f"/matches/{id}", SEE_OTHER)


@router.get("/results")
def results(request: Request) -> Response:
    host = host_of(request)
    tables = standings(host.store, host.menu)
    return page(request, "results.html", tables=tables, sections=sections.gather(host))


@router.get("/docs")
def api_reference(request: Request) -> Response:
    return page(request, "api.html", api=request.app.openapi())


def _described(listing: Listing, game: Game) -> Json:
    """What a page script is told about its game."""
    players = catalog.PLAYERS[game.family]
    return listing._asdict() | {
        "simultaneous": game.simultaneous,
        "view": game.start().view(),
        "players": [{"name": name, "summary": entry.summary} for name, entry in players.items()],
    }
