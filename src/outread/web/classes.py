"""A class's pages: joining by its code, and the scoreboard for the projector."""

from fastapi import APIRouter, Request, Response

from outread.core.errors import SpecError
from outread.hosting import classes
from outread.hosting.errors import Conflict, NotFound
from outread.hosting.nicknames import LONGEST_NICKNAME
from outread.hosting.scoreboard import scoreboard
from outread.web import problems
from outread.web.context import Field, browser_of, host_of, remembering, see_other, set_up, site_of
from outread.web.course_charts import course_charts
from outread.web.lobbies import opponent_name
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
def ask_for_a_nickname(request: Request, code: str, removed: bool = False) -> Response:
    """A computer may be shared, so one that has joined before asks who is at it now."""
    group = classes.by_code(host_of(request), code)
    return _nickname_form(request, group, browser_of(request), removed=removed)


@router.post("/join/{code}")
async def join(request: Request, code: str, nickname: Field = "", browser: Field = "") -> Response:
    host, browser = host_of(request), browser_of(request, browser)

    def enrol() -> Response:
        group = classes.by_code(host, code)
        try:
            match = classes.join(host, group, browser, nickname)
        except (Conflict, SpecError) as error:
            form = _nickname_form(request, group, browser, nickname=nickname, fault=error)
            return problems.refusing(form, error)
        return remembering(see_other(f"/matches/{match.setup.id}"), request, browser)

    return await set_up(request, enrol)


@router.get("/classes/{token}")
def show_the_scoreboard(request: Request, token: str) -> Response:
    host, site = host_of(request), site_of(request)
    group = classes.by_token(host, token)
    game, pupils, course = scoreboard(host, group)
    return page(
        request,
        "class/scoreboard.html",
        code=group.code,
        site=site,
        title=host.menu.listing_of(group.design["listing"], game).title,
        opponent=opponent_name(group.design["opponent"], game),
        game=game,
        pupils=pupils,
        charts=course_charts(game, group.design["seat"], course),
    )


@router.post("/classes/{token}")
def remove(request: Request, token: str, pupil: Field) -> Response:
    host = host_of(request)
    classes.remove(host, classes.by_token(host, token), pupil)
    return see_other(f"/classes/{token}")


def _nickname_form(
    request: Request, group: classes.Class, browser: str, **values: object
) -> Response:
    fields = {
        "code": group.code,
        "browser": browser,
        "known": classes.joined_from(host_of(request), group, browser),
        "longest": LONGEST_NICKNAME,
    }
    return remembering(page(request, "class/nickname.html", **fields, **values), request, browser)
