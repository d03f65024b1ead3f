"""Python 2's meanings, for code that `syntax.py` compiled.

Dictionaries keep Python 3's order, and a list comprehension does not leak its variable.
"""

import builtins
import itertools
import math
import operator
from collections.abc import Callable, Iterable, Iterator
from functools import cmp_to_key, partial, reduce, total_ordering
from typing import Any

from outread.bridges.python2 import library

Function = Callable[..., Any]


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
    rounded = math.copysign(math.floor(abs(number) * scale + 0.5), number) / scale
    return rounded if digits > 0 else library.WholeFloat(rounded)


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
    "encode": (str, library.encode),
    "decode": (str, library.decode),
}


def _method(owner: Any, name: str) -> Any:
    kind, function = METHODS[name]
    return partial(function, owner) if isinstance(owner, kind) else getattr(owner, name)


_RENAMED_METHODS = {
    "__div__": "__truediv__",
    "__idiv__": "__itruediv__",
    "__nonzero__": "__bool__",
    "__rdiv__": "__rtruediv__",
    "next": "__next__",
}


def _build_class(*arguments: Any, **options: Any) -> Any:
    """A class whose old special methods still work."""
    made = builtins.__build_class__(*arguments, **options)
    names = dict(vars(made))
    added = {new: names[old] for old, new in _RENAMED_METHODS.items() if old in names}
    for name in ("__truediv__", "__itruediv__"):
        if divide := names.get(name) or added.get(name):
            setattr(made, name, _unwrapping(divide))
            added.pop(name, None)
    if "__cmp__" in names:
        added |= {f"__{name}__": _by_cmp(name) for name in ("eq", "ne", "lt", "le", "gt", "ge")}
    for name in added.keys() - names.keys():
        setattr(made, name, added[name])
    if names.get("__hash__", True) is None:  # Defining `__eq__` used to leave it hashable.
        made.__hash__ = object.__hash__
    return made


def _unwrapping(divide: Function) -> Function:
    return lambda self, other: divide(self, other.value if type(other) is Divisor else other)


def _by_cmp(name: str) -> Function:
    return lambda self, other: getattr(operator, name)(self.__cmp__(other), 0)


def builtin_names() -> dict[str, Any]:
    return vars(builtins) | {
        "__build_class__": _build_class,
        "__import__": library.import_module,
        "__divisor__": Divisor,
        "__method__": _method,
        "__ordered__": _ordered,
        "apply": lambda function, arguments=(), options=None: function(*arguments, **options or {}),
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
        "StandardError": Exception,
        "unichr": chr,
        "unicode": str,
        "xrange": range,
        "zip": lambda *columns: list(zip(*columns, strict=False)),
    }
