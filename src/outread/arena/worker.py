"""What a process that plays games keeps from one job to the next."""

from collections.abc import Mapping
from contextvars import ContextVar

from outread.bridges.python.hosts import IdleHosts

HOSTS = IdleHosts()

LOCAL_SPECS: ContextVar[Mapping[str, str]] = ContextVar("LOCAL_SPECS")
"""On a cluster's worker: players' specs, rewritten to name this machine's copies of their files."""


def local_spec(spec: str) -> str:
    return LOCAL_SPECS.get({}).get(spec, spec)
