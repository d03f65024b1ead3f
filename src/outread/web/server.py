"""Listening on a port, and running the app there."""

import os
import socket

import uvicorn
from fastapi import FastAPI

from outread.core.errors import OutreadError, quoted

BACKLOG = 2048
KEEP_ALIVE_SECONDS = 75
SHUTDOWN_SECONDS = 5


def listen(host: str, port: int) -> socket.socket:
    """A socket that already queues connections. Port 0 takes any free one."""
    try:
        family, *_, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(address[:2], family=family, backlog=BACKLOG)
    except (socket.gaierror, UnicodeError):
        raise OutreadError(f"{quoted(host)} is not an address of this machine") from None
    except OSError as error:
        cause = os.strerror(error.errno or 0).lower()
        raise OutreadError(f"cannot listen on {host}, port {port}: {cause}") from None


def address_of(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run(app: FastAPI, listener: socket.socket) -> None:
    config = uvicorn.Config(
        app,
        log_level="warning",
        access_log=False,  # It would hold people's addresses and the secrets of their matches.
        ws="none",
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=SHUTDOWN_SECONDS,
    )
    uvicorn.Server(config).run([listener])
