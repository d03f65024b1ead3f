"""Which other sites' pages may call the API: only those that the owner names."""

from collections.abc import Sequence

from fastapi import FastAPI, Request
from fastapi.middleware.cors import CORSMiddleware

from outread.core.errors import quoted
from outread.hosting.errors import Forbidden
from outread.web.context import settings_of


def install(app: FastAPI, named: Sequence[str]) -> None:
    if named:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=named,
            allow_methods=["GET", "POST", "PUT", "DELETE"],
            allow_headers=["Idempotency-Key"],
            expose_headers=["Retry-After"],
        )


def refuse_other_sites(request: Request) -> None:
    """Raises Forbidden for a page that is neither the server's own nor on a named site.

    CORS alone only hides the answer: a browser sends a POST without asking first, unless it is
    marked as JSON. Programs send no `Origin`, and a proxy may change the `Host`.
    """
    origin, named = request.headers.get("Origin"), settings_of(request).origins
    if origin is None or origin in named or "*" in named:
        return
    is_own_host = origin.partition("://")[2] == request.headers.get("Host")
    if not (is_own_host or request.headers.get("Sec-Fetch-Site") == "same-origin"):
        raise Forbidden(f"pages at {quoted(origin)} may not call this server; see serve's --cors")
