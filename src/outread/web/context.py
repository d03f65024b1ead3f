"""What a route needs from the app that it runs in."""

from fastapi import Request

from outread.hosting.host import Host


def host_of(request: Request) -> Host:
    host: Host = request.app.state.host
    return host


def admit_new_match(request: Request) -> None:
    request.app.state.throttle.admit(request.client.host if request.client else "")
