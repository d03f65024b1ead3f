"""The HTML pages. Each works as plain forms, and `static/shell.js` takes over where it can run."""

from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Form, Request, Response

from outread import catalog
from outread.core.errors import not_one_of
from outread.hosting.errors import Conflict, NotFound
from outread.hosting.menu import DEFAULT_GAME, short_spec
from outread.hosting.results import standings
from outread.web import answers, plain, tables
from outread.web.context import Field, browser_of, host_of, remembering, see_other, set_up, site_of
from outread.web.first_hands import first_hands
from outread.web.rendering import page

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
    players = catalog.PLAYERS[game.family]
    described = tables.game_of(listing, game) | {
        "players": [{"name": name, "summary": entry.summary} for name, entry in players.items()]
    }
    return page(request, "lobby.html", listing=listing, game=described, table={})


@router.post("/matches")
async def start(
    request: Request, game: Field = DEFAULT_GAME, opponent: Field = "", rematch_of: Field = ""
) -> Response:
    match = await set_up(request, lambda: plain.start(host_of(request), game, opponent, rematch_of))
    return see_other(f"/matches/{match.setup.id}")


@router.get("/matches/{id}")
def show(request: Request, id: str) -> Response:
    host = host_of(request)
    match = host.find(id)
    setup = match.setup
    listing = host.menu.listing_of(setup.listing, setup.game)
    table = tables.table_of(setup)
    if setup.other.invitation:
        table["invitation"] = f"{site_of(request)}/invitations/{setup.other.invitation}"
    return page(
        request,
        "match.html",
        scene=plain.scene(host, match),
        listing=listing,
        game=tables.game_of(listing, setup.game),
        table=table,
        opponent=table["rival"] or short_spec(answers.opponent(setup), setup.game),
        insight=answers.insight(host, match),
    )


@router.get("/invitations/{invitation}")
def invitation(request: Request, invitation: str) -> Response:
    """Only a press takes the seat, since chat programs fetch a link to show a picture of it."""
    browser = browser_of(request)
    return remembering(page(request, "invitation.html", browser=browser), request, browser)


@router.post("/invitations/{invitation}")
def accept(request: Request, invitation: str, browser: Field = "") -> Response:
    match = host_of(request).accept(invitation, browser_of(request, browser))
    return see_other(f"/matches/{match.setup.id}")


@router.post("/matches/{id}/moves")
def play(request: Request, id: str, round: Annotated[int, Form()], move: Field) -> Response:
    with suppress(Conflict):  # A form from the back button: show where the match is now.
        host_of(request).play(id, round, move, explain=True)
    return see_other(f"/matches/{id}")


@router.get("/results")
def results(request: Request) -> Response:
    host = host_of(request)
    found = standings(host.store, host.menu)
    return page(request, "results.html", tables=found, first_hands=first_hands(host))


@router.get("/docs")
def api_reference(request: Request) -> Response:
    return page(request, "api.html", api=request.app.openapi())
