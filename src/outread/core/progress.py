"""How long work reports its progress, without knowing who draws it."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import TypeAlias

Advance: TypeAlias = Callable[[float], None]
Reporter: TypeAlias = Callable[[str, float | None], AbstractContextManager[Advance]]
"""Given a label and the amount of work, it yields a function to call with each amount done."""


def ignore(amount: float) -> None:
    pass


def no_progress(label: str, total: float | None) -> AbstractContextManager[Advance]:
    return nullcontext(ignore)
