"""Small logs for tests, written as text."""

from textwrap import dedent

import pytest

import outread


def write(folder, text, name="log.csv", encoding="utf-8"):
    path = folder / name
    path.write_bytes(dedent(text).lstrip("\n").encode(encoding))
    return path


def analyze(folder, text, **options):
    return outread.analyze(write(folder, text), **{"players": []} | options)


def people(folder, text, **options):
    return {person.player: person for person in analyze(folder, text, **options).players}


def refusal(folder, text, **options):
    with pytest.raises(outread.OutreadError) as caught:
        analyze(folder, text, **options)
    (line,) = str(caught.value).splitlines()
    return line


def pairs(person):
    """The transitions that happened."""
    return {
        f"{last}>{move}": count
        for last, row in person.transitions.items()
        for move, count in row.items()
        if count
    }
