"""The web app, put together."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi.staticfiles import StaticFiles

from outread import __version__
from outread.hosting.host import Host
from outread.hosting.limits import MATCHES_A_MINUTE, Throttle
from outread.web import api, pages, problems, wap
from outread.web.guard import Guard
from outread.web.rendering import STATIC

SWEEP_SECONDS = 15
STARTING_AT_ONCE = 16
MOVING_AT_ONCE = 2


def create_app(
    host: Host, *, origins: Sequence[str] = (), matches_a_minute: int = MATCHES_A_MINUTE
) -> FastAPI:
    """The app, which closes `host` when it stops. Pages at `origins` may call it."""
    app = FastAPI(
        title="Outread",
        summary="Play against opponents that learn how you play, and prove they did not peek.",
        version=__version__,
        docs_url=None,  # FastAPI's own pages load their scripts from a CDN.
        redoc_url=None,
        lifespan=_lifespan,
    )
    app.state.host = host
    app.state.throttle = Throttle(matches_a_minute)
    for router in (api.router, pages.router, wap.router):
        app.include_router(router)
    app.mount("/static", StaticFiles(directory=STATIC))
    problems.install(app)
    app.add_middleware(Guard)
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=origins,
            allow_methods=["GET", "POST"],
            expose_headers=["Retry-After"],
        )
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    sweeper = asyncio.create_task(_sweep(app.state.host))
    app.state.host.warm_up()
    with (
        ThreadPoolExecutor(STARTING_AT_ONCE, "start") as app.state.starters,
        ThreadPoolExecutor(MOVING_AT_ONCE, "move") as app.state.fast_lane,
    ):
        yield
    sweeper.cancel()
    app.state.host.close()


async def _sweep(host: Host) -> None:
    while True:
        await asyncio.sleep(SWEEP_SECONDS)
        await asyncio.to_thread(host.sweep)
