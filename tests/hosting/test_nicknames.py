import pytest

from outread.core.errors import SpecError
from outread.hosting.nicknames import look_alike, read_nickname


@pytest.mark.parametrize("text", ["", " \t", "\u200b", "\u200d", "\u3164", "\u2800", "\u0301", "."])
def test_a_nickname_that_shows_nothing_is_refused(text):
    with pytest.raises(SpecError, match="needs a letter"):
        read_nickname(text)


def test_a_nickname_keeps_its_script_and_loses_what_turns_text_around():
    family = "\U0001f469\u200d\U0001f467"
    assert [read_nickname(each) for each in ("李", family)] == ["李", family]
    assert read_nickname(" \u202eAda \u200b\n L\0") == "Ada L"


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Ada", "ADA"),
        ("Ada L", "AdaL"),
        ("Ada", "\u0410d\u0430"),
        ("Ada", "\uff21\U0001d41da\ufe0f"),
        ("Olly", "0lIy"),
        ("Liv", "LIV"),
        ("Tom", "Torn"),
        ("Zo\u00eb", "Zoe\u0308"),
        ("\u0412\u0435\u0440\u0430", "\u0432\u0435\u0440\u0430"),
    ],
)
def test_look_alikes(one, other):
    assert look_alike(one, other)


@pytest.mark.parametrize(("one", "other"), [("Ada", "Ada 2"), ("Ali", "All"), ("Zoe", "Zo\u00eb")])
def test_names_that_can_be_told_apart(one, other):
    assert not look_alike(one, other)
