"""Guessing which of the encodings from before Unicode some text is in."""

import re

from charset_normalizer import from_bytes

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


def guess_encoding(sample: bytes) -> str:
    """The likeliest encoding of a sample, which should be rich in bytes outside ASCII."""
    foreign = sum(byte > 0x7F for byte in sample)
    for encoding, shape in _SHAPES.items():
        if foreign < ENOUGH_FOR_STATISTICS and re.fullmatch(shape, sample):
            return encoding
    best = from_bytes(sample, cp_isolation=list(LIKELY)).best()
    return best.encoding if best else "cp1252"
