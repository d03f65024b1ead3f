"""Checks on the parts of a table, wherever it came from. Each returns its part in a clean form."""

from collections.abc import Iterable, Mapping, Sequence, Set
from itertools import islice
from numbers import Integral, Real
from typing import TypeAlias, TypeGuard

from outread.core.errors import SpecError, quoted

FEWEST_MOVES = 2
MOST_MOVES = 32
LONGEST_LABEL = 64
LARGEST_PAYOFF = 1e12
LONGEST_MATCH = 10_000_000

Cell: TypeAlias = float | tuple[float, float]


def label(key: str, value: object) -> str:
    if not isinstance(value, str) or not value.strip():
        raise SpecError(f"{key}: {quoted(value)} is not a name; expected some text")
    text = " ".join(value.split())
    if len(text) > LONGEST_LABEL or not text.replace("\N{ZERO WIDTH JOINER}", "").isprintable():
        raise SpecError(
            f"{key}: {quoted(value)} must be at most {LONGEST_LABEL} printable characters"
        )
    return text


def moves(key: str, value: object) -> tuple[str, ...]:
    names = tuple(label(key, name) for name in _items(key, value))
    if len(names) < FEWEST_MOVES:
        raise SpecError(f"{key}: expected {FEWEST_MOVES} to {MOST_MOVES} moves, got {len(names)}")
    folded = [name.casefold() for name in names]
    for index, name in enumerate(folded):
        if name in folded[:index]:
            raise SpecError(f"{key}: {quoted(names[index])} appears twice (letter case is ignored)")
    return names


def payoffs(
    value: object, rows: Sequence[str], columns: Sequence[str]
) -> tuple[tuple[Cell, ...], ...]:
    table = _items("payoffs", value)
    if len(table) != len(rows):
        raise SpecError(f"payoffs: expected {len(rows)} rows, one for each move, got {len(table)}")
    places = [f"payoffs, row {number} ({move})" for number, move in enumerate(rows, start=1)]
    cells = [_row(where, row, len(columns)) for where, row in zip(places, table, strict=True)]
    for where, row in zip(places, cells, strict=True):
        if any(isinstance(cell, tuple) != isinstance(cells[0][0], tuple) for cell in row):
            raise SpecError(f"{where}: a table has a pair in every cell, or in none")
    return tuple(cells)


def length(key: str, value: object) -> int | None:
    if value is None:
        return None
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not 1 <= int(value) <= LONGEST_MATCH
    ):
        raise SpecError(
            f"{key} cannot be {quoted(value)}; expected a whole number from 1 to {LONGEST_MATCH:,}"
            + _about_quotes(value)
        )
    return int(value)


def chance(key: str, value: object) -> float:
    if value is None:
        return 0.0
    if isinstance(value, bool) or not isinstance(value, Real) or value < 0 or not value <= 1:
        raise SpecError(
            f"{key} cannot be {quoted(value)}; expected a number from 0 to 1{_about_quotes(value)}"
        )
    return float(value)


def _row(where: str, value: object, width: int) -> tuple[Cell, ...]:
    cells = _items(where, value)
    if len(cells) != width:
        kind = "pairs" if any(map(_is_list, cells)) else "numbers"
        raise SpecError(f"{where}: expected {width} {kind}, one for each column, got {len(cells)}")
    return tuple(_cell(where, cell) for cell in cells)


def _cell(where: str, value: object) -> Cell:
    if not _is_list(value):
        return _payoff(where, value)
    match list(islice(value, 3)):
        case [first, second]:
            return _payoff(where, first), _payoff(where, second)
    raise SpecError(
        f"{where}: {quoted(value)} is not a pair; expected the row's payoff and the column's"
    )


def _payoff(where: str, value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not _in_range(value):
        raise SpecError(
            f"{where}: {quoted(value)} is not a payoff; expected a finite number of size at most "
            f"{LARGEST_PAYOFF:g}{_about_quotes(value)}"
        )
    number = float(value)
    return int(number) if number.is_integer() else number


def _about_quotes(value: object) -> str:
    return ", without quotes" if isinstance(value, str) else ""


def _in_range(payoff: Real) -> bool:
    return payoff <= LARGEST_PAYOFF and not payoff < -LARGEST_PAYOFF


def _is_list(value: object) -> TypeGuard[Iterable[object]]:
    is_scalar_array = getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not (
        is_scalar_array or isinstance(value, str | bytes | Mapping | Set)
    )


def _items(where: str, value: object) -> list[object]:
    if not _is_list(value):
        raise SpecError(f"{where}: expected a list, got {quoted(value)}")
    items = list(islice(value, MOST_MOVES + 1))
    if len(items) > MOST_MOVES:
        raise SpecError(f"{where}: a table may have at most {MOST_MOVES} moves a side")
    return items
