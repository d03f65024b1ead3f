"""An SGF file's bytes as text. Many files declare no encoding, or the wrong one."""

import codecs
import re
from contextlib import suppress
from typing import NamedTuple

from charset_normalizer import from_bytes

from outread.core.errors import BadFile, quoted
from outread.core.files import encoding_of

_DECLARED = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w-]+)\s*\]")
_FOREIGN_VALUE = re.compile(rb"\[([^\[\]\x80-\xff]*[\x80-\xff][^\]]*)")

# Programs write the name of a standard, and the characters of its Windows extension.
_EXTENDED = {"gb2312": "gb18030", "gbk": "gb18030", "shift_jis": "cp932", "euc_kr": "cp949"}
_EXTENDED |= {"big5": "cp950", "iso8859-1": "cp1252"}

LIKELY = ("gb18030", "cp932", "cp949", "cp950", "euc_jp", "cp1252", "cp1251")
ENOUGH_FOR_STATISTICS = 80
"""Bytes outside ASCII. Two names hold fewer, and are told apart by the shapes below."""

_SHAPES = {
    "cp1252": rb"(?:[\0-\x7f]|(?<=[A-Za-z])[\xc0-\xff]{1,2}+|(?<![A-Za-z])[\xc0-\xff](?=[a-z]))+",
    "cp1251": rb"(?:[\0-\x7f]|[\xc0-\xdf]?[\xe0-\xff]{3,}+)+",
    "cp949": rb"(?:[\0-\x7f]*[\xb0-\xc8][\xa1-\xfe]){6,}[\0-\x7f]*",
    "gb18030": rb"(?:[\0-\x7f]|[\xa1-\xa3\xb0-\xf7][\xa1-\xfe])+",
    "cp932": rb"(?:[\0-\x7f]|[\x81-\x9f][\x40-\xfc])+",
    "cp950": rb"(?:[\0-\x7f]|[\xa1-\xc6][\x40-\xfe])+",
}


class Decoded(NamedTuple):
    text: str
    guess: str | None = None
    """The encoding, if it had to be guessed."""


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """Decode a whole file before parsing it: half of a Shift-JIS character can be `]` or `\\`."""
    if encoding:
        try:
            return Decoded(data.decode(encoding, "replace"))
        except (LookupError, ValueError):
            raise BadFile(f"{quoted(encoding)} is not an encoding; try utf-8 or gbk") from None
    if (unicode := encoding_of(data)).startswith("utf"):
        return Decoded(data.decode(unicode, "replace"))
    if declared := _DECLARED.search(data):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(declared[1].decode()).name
            if not name.startswith("utf"):
                return Decoded(data.decode(_EXTENDED.get(name, name)))
    if _is_damaged_utf8(text := data.decode(errors="replace")):
        return Decoded(text)
    guess = _guess(b" ".join(_FOREIGN_VALUE.findall(data)))
    return Decoded(data.decode(guess, "replace"), guess)


def _is_damaged_utf8(text: str) -> bool:
    """Servers cut long names short in the middle of a character."""
    lost = text.count("\N{REPLACEMENT CHARACTER}")
    return sum(char >= "\u0800" for char in text) - lost > 2 * lost


def _guess(sample: bytes) -> str:
    foreign = sum(byte > 0x7F for byte in sample)
    for encoding, shape in _SHAPES.items():
        if foreign < ENOUGH_FOR_STATISTICS and re.fullmatch(shape, sample):
            return encoding
    best = from_bytes(sample, cp_isolation=list(LIKELY)).best()
    return best.encoding if best else "cp1252"
