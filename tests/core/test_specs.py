import pytest
from hypothesis import given
from hypothesis import strategies as st

from outread.core.errors import SpecError
from outread.core.specs import format_spec, parse_spec


@pytest.mark.parametrize(
    ("text", "name", "options"),
    [
        ("rps", "rps", {}),
        (" RPS : rounds = 5 , ", "rps", {"rounds": "5"}),
        (
            'mdp:experience="a, b.log",memory=own',
            "mdp",
            {"experience": "a, b.log", "memory": "own"},
        ),
        (r"net:weights=C:\nets\a.npz", "net", {"weights": r"C:\nets\a.npz"}),
        ("nemesis:of=tdnn:delays=2,hidden=4", "nemesis", {"of": "tdnn:delays=2,hidden=4"}),
    ],
)
def test_specs_are_read(text, name, options):
    assert parse_spec(text) == (name, options)


@pytest.mark.parametrize("text", ['a:b="open', "a:=1", "a:b", 'a:b="x"y', "a:" + "b=1," * 2000])
def test_malformed_specs_are_refused(text):
    with pytest.raises(SpecError):
        parse_spec(text)


@given(st.dictionaries(st.sampled_from("abc"), st.text("x ,=:/", min_size=1)))
def test_what_is_written_is_read_back(options):
    assert parse_spec(format_spec("name", options)) == ("name", options)
