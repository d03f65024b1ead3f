"""Pupils' nicknames: each must show on a projector, and look like nobody else's."""

import unicodedata
from functools import lru_cache

from outread.core.errors import SpecError

LONGEST_NICKNAME = 24

_JOINERS = "\u200c\u200d"  # Persian and emoji need these two of the formatting characters.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\U0001d159"  # Letters and symbols that draw nothing.
_UNSEEN_MARKS = ("VARIATION SELECTOR", "GRAPHEME JOINER", "VOWEL INHERENT")

# Cyrillic and Greek letters, and the Latin ones that they are drawn as.
_AS_LATIN = str.maketrans(
    "АВЕКМНОРСТХУІЈЅаеорсхуіјѕԁһԛԝӏΑΒΕΖΗΙΚΜΝΟΡΤΥΧονϲɑɡı",  # noqa: RUF001
    "ABEKMHOPCTXYIJSaeopcxyijsdhqwlABEZHIKMNOPTYXovcagi",
)
_SAME_STROKES = str.maketrans("I1|0", "lllO")


def read_nickname(text: str) -> str:
    """A nickname as it will be shown, with single spaces and nothing that turns text around."""
    spaced = " ".join(unicodedata.normalize("NFC", text).split())
    nickname = " ".join("".join(filter(_is_kept, spaced)).split())
    if not any(unicodedata.category(char)[0] in "LNS" for char in nickname):
        raise SpecError("a nickname needs a letter, a digit or an emoji")
    if len(nickname) > LONGEST_NICKNAME:
        raise SpecError(f"a nickname may have at most {LONGEST_NICKNAME} characters")
    return nickname


def look_alike(one: str, other: str) -> bool:
    """Whether they differ only in case, spacing, or characters that are drawn the same."""
    return any(a == b for a, b in zip(_skeletons(one), _skeletons(other), strict=True))


@lru_cache(maxsize=4096)
def _skeletons(nickname: str) -> tuple[str, str, str]:
    """As in Unicode's TS 39. There are three, since I is like both i and l, which differ."""
    plain = "".join(filter(_is_seen, unicodedata.normalize("NFKD", nickname)))
    latin = plain.translate(_AS_LATIN)
    strokes = latin.translate(_SAME_STROKES).casefold().replace("rn", "m")
    return plain.casefold(), latin.casefold(), strokes


def _is_kept(char: str) -> bool:
    is_control = unicodedata.category(char) in ("Cc", "Cf", "Cs")
    return char in _JOINERS or not (is_control or char in _BLANKS)


def _is_seen(char: str) -> bool:
    is_unseen = any(mark in unicodedata.name(char, "") for mark in _UNSEEN_MARKS)
    return _is_kept(char) and not (is_unseen or char.isspace() or char in _JOINERS)
