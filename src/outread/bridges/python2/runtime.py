"""Python 2's meanings, for code that `syntax.py` compiled. It patches some library modules.

Dictionaries keep Python 3's order, and a list comprehension does not leak its variable.
"""

import builtins
import itertools
import math
import random
import string
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cmp_to_key, partial, reduce, total_ordering
from typing import Any

Function = Callable[..., Any]

_STRING_FUNCTIONS = "count find index lower replace rfind split strip translate upper"


class Divisor:
    """`a / Divisor(b)` floors if both are whole. Wrapping one side serves `/=` as well."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value

    def __rtruediv__(self, dividend: Any) -> Any:
        if isinstance(dividend, int) and isinstance(self.value, int):
            return dividend // self.value
        return dividend / self.value


@total_ordering
class _Least:
    """None, which is less than everything else."""

    def __lt__(self, other: object) -> bool:
        return other is not self


_NONE = _Least()


def _ordered(value: Any) -> Any:
    return _NONE if value is None else value


def _cmp(a: Any, b: Any) -> int:
    return int(_ordered(a) > _ordered(b)) - int(_ordered(a) < _ordered(b))


def _sorted(
    items: Iterable[Any],
    cmp: Function | None = None,
    key: Function | None = None,
    reverse: bool = False,
) -> list[Any]:
    if cmp is None:
        return sorted(items, key=key or _ordered, reverse=reverse)
    compared = cmp_to_key(cmp)
    return sorted(items, key=lambda item: compared(key(item) if key else item), reverse=reverse)


def _sort(items: list[Any], *arguments: Any, **options: Any) -> None:
    items[:] = _sorted(items, *arguments, **options)


def _extreme(pick: Function) -> Function:
    def extreme(*values: Any, **options: Any) -> Any:
        items = list(values[0]) if len(values) == 1 else values
        try:
            return pick(items, **options)
        except TypeError:
            key = options.pop("key", lambda item: item)
            return pick(items, key=lambda item: _ordered(key(item)), **options)

    return extreme


def _filter(test: Function | None, items: Iterable[Any]) -> Any:
    kept = filter(test, items)
    if isinstance(items, str):
        return "".join(kept)
    return tuple(kept) if isinstance(items, tuple) else list(kept)


def _map(function: Function | None, *columns: Iterable[Any]) -> list[Any]:
    rows = itertools.zip_longest(*columns)
    if function is None:
        return list(columns[0] if len(columns) == 1 else rows)
    return list(itertools.starmap(function, rows))


def _round(number: float, digits: int = 0) -> float:
    """Halves go away from zero."""
    scale = 10.0**digits
    return math.copysign(math.floor(abs(number) * scale + 0.5), number) / scale


METHODS: dict[str, tuple[type, Function]] = {
    "has_key": (dict, lambda table, key: key in table),
    "keys": (dict, lambda table: list(table.keys())),
    "values": (dict, lambda table: list(table.values())),
    "items": (dict, lambda table: list(table.items())),
    "iterkeys": (dict, iter),
    "itervalues": (dict, lambda table: iter(table.values())),
    "iteritems": (dict, lambda table: iter(table.items())),
    "next": (Iterator, next),
    "sort": (list, _sort),
}


def _method(owner: Any, name: str) -> Any:
    kind, function = METHODS[name]
    return partial(function, owner) if isinstance(owner, kind) else getattr(owner, name)


def _taking_whole_floats(draw: Function) -> Function:
    return lambda *bounds: draw(*(int(bound) if bound % 1 == 0 else bound for bound in bounds))


@cache
def _patch_library() -> None:
    for name in ("randint", "randrange"):
        vars(random)[name] = _taking_whole_floats(vars(random)[name])
    vars(sys).update(maxint=sys.maxsize)
    vars(itertools).update(izip=zip, imap=map, ifilter=filter, izip_longest=itertools.zip_longest)
    vars(string).update(
        maketrans=str.maketrans,
        join=lambda words, separator=" ": separator.join(words),
        letters=string.ascii_letters,
        lowercase=string.ascii_lowercase,
        uppercase=string.ascii_uppercase,
        **{name: getattr(str, name) for name in _STRING_FUNCTIONS.split()},
    )


def builtin_names() -> dict[str, Any]:
    _patch_library()
    return vars(builtins) | {
        "__divisor__": Divisor,
        "__method__": _method,
        "__ordered__": _ordered,
        "basestring": str,
        "cmp": _cmp,
        "filter": _filter,
        "long": int,
        "map": _map,
        "max": _extreme(max),
        "min": _extreme(min),
        "range": lambda *bounds: list(range(*bounds)),
        "reduce": reduce,
        "round": _round,
        "sorted": _sorted,
        "unichr": chr,
        "unicode": str,
        "xrange": range,
        "zip": lambda *columns: list(zip(*columns, strict=False)),
    }
