"""What a route needs from the app that it runs in."""

import asyncio
from collections.abc import Callable
from typing import TypeVarTuple

from fastapi import Request

from outread.hosting.host import Host
from outread.hosting.match import HostedMatch

Arguments = TypeVarTuple("Arguments")


def host_of(request: Request) -> Host:
    host: Host = request.app.state.host
    return host


async def set_up(
    request: Request, start: Callable[[*Arguments], HostedMatch], *arguments: *Arguments
) -> HostedMatch:
    """Start a match, within the caller's rate.

    Making an engine can take seconds, so this has threads of its own, and moves never wait for it.
    """
    request.app.state.throttle.admit(request.client.host if request.client else "")
    loop = asyncio.get_running_loop()
    return await loop.run_in_executor(request.app.state.starters, start, *arguments)


async def in_fast_lane(request: Request, work: Callable[[], HostedMatch]) -> HostedMatch:
    """Run work of under a millisecond. Many threads would spend longer passing the GIL around."""
    return await asyncio.get_running_loop().run_in_executor(request.app.state.fast_lane, work)
