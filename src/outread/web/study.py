"""A participant's pages. One address, their own, shows whatever stage they have reached."""

from collections.abc import Mapping
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from fastapi.concurrency import run_in_threadpool

from outread.hosting.errors import Forbidden
from outread.hosting.menu import Listing
from outread.hosting.studies.course import Study
from outread.hosting.studies.design import LONGEST_ANSWER
from outread.hosting.studies.roster import Participant, Stage
from outread.web import problems, tables
from outread.web.context import Field, browser_of, remembering, see_other, set_up
from outread.web.rendering import page
from outread.web.rules import rules_of

router = APIRouter(include_in_schema=False)


def study_of(request: Request) -> Study:
    study: Study = request.app.state.study
    return study


async def _form(request: Request) -> dict[str, str]:
    return {name: value for name, value in (await request.form()).items() if isinstance(value, str)}


Fields = Annotated[dict[str, str], Depends(_form)]


@router.api_route("/", methods=["GET", "HEAD"])
async def home(request: Request) -> Response:
    return see_other(f"/study?{request.url.query}".removesuffix("?"))


@router.post("/api/matches")
async def refuse_a_match() -> Response:
    raise Forbidden("this server is running a study, which sets up its own matches")


@router.api_route("/study", methods=["GET", "HEAD"])
def enter(request: Request) -> Response:
    """The consent form. Nothing is stored before it is agreed to."""
    study, browser = study_of(request), browser_of(request)
    identifiers = study.identifiers(request.query_params)
    if person := study.roster.known(browser, identifiers.get(study.design.recruiter.id)):
        return _to_own_page(request, person)
    study.check_recruited(identifiers)
    form = page(request, "study/consent.html", fields=identifiers | {"browser": browser})
    return remembering(form, request, browser)


@router.post("/study")
async def consent(request: Request, fields: Fields) -> Response:
    study, browser = study_of(request), browser_of(request, fields.get("browser", ""))
    if fields.get("consent") != "yes":
        return page(request, "study/declined.html")
    person = await set_up(request, lambda: study.join(browser, study.identifiers(fields)))
    return _to_own_page(request, person)


@router.get("/study/{token}")
def show(request: Request, token: str) -> Response:
    return _stage_page(request, token, {}, {})


@router.post("/study/{token}")
def go_on(request: Request, token: str, after: Field = "") -> Response:
    """After the instructions, or `after` the match with this id."""
    study = study_of(request)
    if after:
        study.go_on(token, after)
    else:
        study.begin(token)
    return see_other(f"/study/{token}")


@router.post("/study/{token}/answers")
async def answer(request: Request, token: str, fields: Fields) -> Response:
    if faults := await run_in_threadpool(study_of(request).answer, token, fields):
        form = await run_in_threadpool(_stage_page, request, token, fields, faults)
        return problems.refusing(form)
    return see_other(f"/study/{token}")


def _to_own_page(request: Request, person: Participant) -> Response:
    return remembering(see_other(f"/study/{person.token}"), request, person.token)


def _stage_page(
    request: Request, token: str, given: Mapping[str, str], faults: Mapping[str, str]
) -> Response:
    study = study_of(request)
    person, condition, match = study.position(token)
    values: dict[str, object] = {"person": person, "condition": condition}
    if match:
        game = match.setup.game
        values |= {
            "match_id": match.setup.id,
            "number": match.setup.place + 1,
            "game": tables.game_of(Listing(game.name, study.design.title, game.family), game),
            "rules": rules_of(game, match.setup.seat),
            "table": tables.table_of(match.setup) | {"next": f"/study/{token}"},
        }
    elif person.stage == Stage.QUESTIONS:
        values |= {"given": given, "faults": faults, "longest": LONGEST_ANSWER}
    elif person.stage == Stage.FINISHED:
        values["redirect"] = study.redirect(person)
    return page(request, f"study/{person.stage}.html", **values)
