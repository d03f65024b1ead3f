"""The text that names a game or a player: `name` or `name:key=value,key=value`."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from outread.core.errors import SpecError, quoted

LONGEST_SPEC = 4096
DEFAULT = "default"
NESTED_KEY = "of"
"""The option whose value is another spec, and so takes the rest of the text as typed."""

_KEY = re.compile(r"\s*([^=,]*[^=,\s])\s*=")
_VALUE = re.compile(r'\s*(?:"(?P<quoted>[^"]*)"\s*|(?P<bare>[^,"]*))(?:,|\Z)')


class Spec(NamedTuple):
    name: str
    options: dict[str, str]


def parse_spec(text: object) -> Spec:
    if not isinstance(text, str):
        raise SpecError(f"{quoted(text)} is not a spec; expected text such as name:key=value")
    if len(text) > LONGEST_SPEC:
        raise SpecError(f"a spec may have at most {LONGEST_SPEC:,} characters")
    name, _, rest = text.partition(":")
    return Spec(name.strip().lower(), parse_options(rest))


def parse_options(text: str) -> dict[str, str]:
    options: dict[str, str] = {}
    position = 0
    while text[position:].strip():
        key = _KEY.match(text, position)
        if key and key[1] == NESTED_KEY:
            return options | {NESTED_KEY: _unquoted(text[key.end() :].strip())}
        value = key and _VALUE.match(text, key.end())
        if not key or not value:
            raise SpecError(
                f'cannot read {quoted(text[position:])}; expected key=value or key="value"'
            )
        if key[1] in options:
            raise SpecError(f"the option {quoted(key[1])} is given twice")
        options[key[1]] = value["quoted"] or (value["bare"] or "").strip()
        position = value.end()
    return options


def format_spec(name: str, options: Mapping[str, object]) -> str:
    """The spec that `parse_spec` reads back. Options that are None are left out."""
    pairs = [
        f"{key}={value if key == NESTED_KEY else format_value(value)}"
        for key, value in options.items()
        if value is not None
    ]
    return f"{name}:{','.join(pairs)}" if pairs else name


def format_value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value).removesuffix(".0") if isinstance(value, float) else str(value)
    return f'"{text}"' if "," in text or text != text.strip() else text


def _unquoted(text: str) -> str:
    return text[1:-1] if len(text) > 1 and text[0] == text[-1] == '"' else text
