"""The errors that a user can cause, and the phrases that their messages share."""

from collections.abc import Iterable
from difflib import get_close_matches

LONGEST_QUOTE = 60
LONGEST_LIST = 16


class OutreadError(Exception):
    """Bad input. The message is one line that says where, what, and what would do."""


class SpecError(OutreadError, ValueError):
    """A game or a player that is unknown, or described wrongly."""


class IllegalMove(OutreadError, ValueError):
    """A move that the rules do not allow now."""


class UnknownMove(IllegalMove):
    """Text that is no move of the game at all."""


class BadFile(OutreadError):
    """A file that is missing, damaged, too large, or from a newer release."""


class NotInstalled(OutreadError):
    """An optional package or program that is missing."""


class Forfeit(OutreadError):
    """Raised by a player that cannot go on. The match loop gives the game to its rival."""


def quoted(value: object) -> str:
    """Show a user's value on one short line, whatever it holds."""
    text = value if isinstance(value, str) else repr(value)
    if len(text) > LONGEST_QUOTE:
        text = text[:LONGEST_QUOTE] + "..."
    text = "".join(char if char.isprintable() else ascii(char)[1:-1] for char in text)
    return f'"{text}"' if isinstance(value, str) else text


def one_of(names: Iterable[str]) -> str:
    """List choices as a person would: `rock, paper or scissors`."""
    *others, last = names
    if len(others) >= LONGEST_LIST:
        return f"{', '.join(others[:LONGEST_LIST])}, ... or {last}"
    return f"{', '.join(others)} or {last}" if others else last


def not_one_of(value: object, kind: str, names: Iterable[str]) -> str:
    """Say that `value` is not `kind` ("a move"), with the nearest of `names` if one is close."""
    names = list(names)
    message = f"{quoted(value)} is not {kind}"
    if not names:
        return f"{message}; there are none"
    message += f"; expected {one_of(names)}"
    nearest = get_close_matches(str(value)[:LONGEST_QUOTE].lower(), names, n=1)
    return f'{message} (did you mean "{nearest[0]}"?)' if nearest else message
