"""The matches that a browser last opened, in a cookie, so that a page can lead back to them."""

import re

from fastapi import Request, Response

from outread.web.context import COOKIE_SECONDS

COOKIE = "outread_matches"
MOST_KEPT = 12

_PLACE = re.compile(r"([0-9a-f]{32})([A-Z]{5})?")


def recent(request: Request) -> dict[str, str]:
    """The ids, the latest first, each with its class's code or nothing."""
    return dict(_PLACE.findall(request.cookies.get(COOKIE, ""))[:MOST_KEPT])


def keeping(response: Response, request: Request, match_id: str, code: str) -> Response:
    places = list(({match_id: code} | recent(request)).items())[:MOST_KEPT]
    value, secure = ".".join(map("".join, places)), request.url.scheme == "https"
    response.set_cookie(COOKIE, value, COOKIE_SECONDS, secure=secure, httponly=True)
    return response
