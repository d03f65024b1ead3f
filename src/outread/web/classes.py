"""A class's pages: joining by its code, and the scoreboard for the projector."""

from fastapi import APIRouter, Request, Response

from outread import catalog
from outread.core.errors import SpecError
from outread.hosting import classes
from outread.hosting.errors import Conflict, NotFound
from outread.hosting.menu import short_spec
from outread.web import problems
from outread.web.context import Field, browser_of, host_of, remembering, see_other, set_up, site_of
from outread.web.rendering import page

router = APIRouter(include_in_schema=False)


@router.get("/join")
def ask_for_the_code(request: Request, code: str = "") -> Response:
    if not code:
        return page(request, "class/code.html", code="", fault="")
    try:
        return see_other(f"/join/{classes.by_code(host_of(request), code).code}")
    except NotFound as error:
        return problems.refusing(page(request, "class/code.html", code=code, fault=error), error)


@router.get("/join/{code}")
def ask_for_a_nickname(request: Request, code: str) -> Response:
    host, browser = host_of(request), browser_of(request)
    group = classes.by_code(host, code)
    if match_id := classes.resume(host, group, browser):
        return see_other(f"/matches/{match_id}")
    return _nickname_form(request, group, browser, "", "")


@router.post("/join/{code}")
async def join(request: Request, code: str, nickname: Field = "", browser: Field = "") -> Response:
    host, browser = host_of(request), browser_of(request, browser)

    def enrol() -> Response:
        group = classes.by_code(host, code)
        try:
            match = classes.join(host, group, browser, nickname)
        except (Conflict, SpecError) as error:
            form = _nickname_form(request, group, browser, nickname, error)
            return problems.refusing(form, error)
        return remembering(see_other(f"/matches/{match.setup.id}"), request, browser)

    return await set_up(request, enrol)


@router.get("/classes/{token}")
def scoreboard(request: Request, token: str) -> Response:
    host, site = host_of(request), site_of(request)
    group = classes.by_token(host, token)
    game = catalog.make_game(group.design["game"])
    return page(
        request,
        "class/scoreboard.html",
        code=group.code,
        site=site,
        title=host.menu.listing_of(group.design["listing"], game).title,
        opponent=short_spec(group.design["opponent"], game),
        pupils=classes.scoreboard(host, group),
    )


@router.post("/classes/{token}")
def remove(request: Request, token: str, pupil: Field) -> Response:
    host = host_of(request)
    classes.remove(host, classes.by_token(host, token), pupil)
    return see_other(f"/classes/{token}")


def _nickname_form(
    request: Request, group: classes.Class, browser: str, nickname: str, fault: object
) -> Response:
    values = {"code": group.code, "browser": browser, "nickname": nickname, "fault": fault}
    form = page(request, "class/nickname.html", longest=classes.LONGEST_NICKNAME, **values)
    return remembering(form, request, browser)
