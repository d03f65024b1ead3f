"""One line that says what to install, where an optional package is missing."""

from collections.abc import Iterator
from contextlib import contextmanager

from outread.core.errors import NotInstalled


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Wrap the imports that only work once `extra` is installed."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise NotInstalled(
            f"{error.name} is not installed; it comes with Outread's {extra} extra: "
            f'run pip install ".[{extra}]" in the Outread folder'
        ) from error
