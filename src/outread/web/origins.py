"""Which other sites' pages may call the API (CORS)."""

from collections.abc import Sequence

from fastapi.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from outread.web import opponents


class Origins:
    """Lets in the `named` origins. If none is named, any page may call `/api/opponents` alone.

    A game's page is always somewhere else, and those routes take no cookie and show nothing
    without an opponent's secret id.
    """

    def __init__(self, app: ASGIApp, named: Sequence[str]) -> None:
        self._opponents = CORSMiddleware(
            app,
            allow_origins=named or ["*"],
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=["Idempotency-Key"],
            expose_headers=["Retry-After"],
        )
        self._others = self._opponents if named else app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_opponents = scope.get("path", "").startswith(opponents.PREFIX)
        await (self._opponents if is_opponents else self._others)(scope, receive, send)
