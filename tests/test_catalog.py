import pytest

from outread import OutreadError, make_game, make_player
from outread.catalog import make_hosted_game, resolve_player

RPS = make_game("rps")


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("tdn", 'did you mean "tdnn"'),
        ("tdnn:delay=3", 'did you mean "delays"'),
        ("tdnn:delays=0", 'tdnn: delays cannot be "0"; expected a whole number from 1 to 200'),
        ("tdnn:delays=2.5", "expected a whole number"),
        ("tdnn:rate=nan", "expected a number from 0 to 1"),
        ("tdnn:delays", "expected key=value"),
        ("tdnn:delays=1,delays=2", "given twice"),
        ("recurrent:kind=lstm", "expected elman or jordan"),
        ("nash:x=1", "there are none"),
        ("biased:papr=0.6", 'did you mean "paper"'),
        ("biased:rock=0.6,paper=0.6", "add up to 1.2"),
        ("nemesis:of=nemesis:of=tdnn", "another nemesis"),
        ("nemesis:of=gtp:gnugo", "outside player"),
        (None, "not a spec"),
    ],
)
def test_a_bad_player_is_refused_with_its_cause(spec, cause):
    with pytest.raises(OutreadError, match=cause):
        make_player(spec, RPS, seat=0, seed=0)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("rsp", 'did you mean "rps"'),
        ("rps:first_to=3,rounds=3", "not both"),
        ("rps:rounds=-1", "from 1 to"),
        ("absent.toml", "absent.toml: no such file"),
    ],
)
def test_a_bad_game_is_refused_with_its_cause(spec, cause):
    with pytest.raises(OutreadError, match=cause):
        make_game(spec)


def test_a_bad_seat_or_seed_is_refused():
    with pytest.raises(OutreadError, match="2 is not a seat"):
        make_player("nash", RPS, seat=2)
    with pytest.raises(OutreadError, match="is not a seed"):
        make_player("nash", RPS, seed="one")


def test_a_resolved_spec_spells_out_its_defaults():
    assert resolve_player(" Cycle ", RPS) == "cycle:length=20"
    assert resolve_player("nemesis:of=significance:slice=both,depth=2", RPS) == (
        "nemesis:of=significance:slice=both,depth=2"
    )
    assert RPS.spec == "rps:first_to=10"


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("tdnn:delays=21", "from 1 to 20"),
        ("nemesis:of=tdnn:delays=21", "from 1 to 20"),
        ("gtp:gnugo", "outside"),
    ],
)
def test_a_stranger_gets_no_costly_or_outside_player(spec, cause):
    with pytest.raises(OutreadError, match=cause):
        resolve_player(spec, RPS, hosted=True)


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("duel.toml", "may not name a file"),
        ("rps:rounds=1001", "from 1 to 1,000"),
        (RPS.table | {"first_to": None, "rounds": 1001}, "from 1 to 1,000"),
    ],
)
def test_a_stranger_gets_no_file_and_no_endless_match(spec, cause):
    with pytest.raises(OutreadError, match=cause):
        make_hosted_game(spec)
