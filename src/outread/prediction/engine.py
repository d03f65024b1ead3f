"""Chooses between the two versions of the reader's algorithm: plain NumPy, and Numba's kernels."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from importlib.util import find_spec
from typing import NamedTuple

from outread.core.errors import NotInstalled
from outread.prediction.forecaster import Forecaster
from outread.prediction.response import respond

_compiled: ContextVar[bool | None] = ContextVar("compiled", default=None)


class Engine(NamedTuple):
    forecaster: type[Forecaster]
    respond: Callable[..., float]


def current_engine() -> Engine:
    """The kernels wherever Numba is installed, unless `using_kernels` says otherwise."""
    wanted = _compiled.get()
    if wanted is False or (wanted is None and not find_spec("numba")):
        return Engine(Forecaster, respond)
    try:
        from outread.prediction.compiled import forecaster, response
    except ImportError as error:
        raise NotInstalled(f"compiled=True needs Numba (pip install numba): {error}") from None
    return Engine(forecaster.CompiledForecaster, response.respond)


@contextmanager
def using_kernels(compiled: bool) -> Iterator[None]:
    """Decide for every player made in this block, including one that another player holds."""
    token = _compiled.set(compiled)
    try:
        yield
    finally:
        _compiled.reset(token)
