import json
from hashlib import sha256

import pytest

from outread.hosting.matches.seals import audit
from tests.support import refusal, run, run_json


@pytest.fixture
def match():
    rounds = [
        {
            "round": number,
            "move": "rock",
            "opponent_move": "paper",
            "salt": f"{number}f",
            "commitment": sha256(f"outread-v1|abc|{number}|paper|{number}f".encode()).hexdigest(),
        }
        for number in (1, 2, 3)
    ]
    return {"id": "abc", "rounds": rounds}


def test_an_honest_match_passes_as_powershell_saves_it(match, tmp_path):
    (tmp_path / "match.json").write_text(json.dumps(match), encoding="utf-16")
    assert run_json("verify", tmp_path / "match.json") == {"seals": 3, "broken": []}


def test_a_changed_move_is_named_with_status_1(match, tmp_path):
    match["rounds"][1]["opponent_move"] = "rock"
    (tmp_path / "match.json").write_text(json.dumps(match))
    result = run("verify", tmp_path / "match.json")
    assert result.returncode == 1
    assert "Round 2" in result.stdout


def test_taking_a_seal_or_a_round_out_hides_nothing(match):
    match["rounds"][0] |= {"salt": None, "commitment": None}
    del match["rounds"][1]
    assert audit(match).broken == [1, 2]


def test_taking_every_seal_out_hides_nothing(match):
    bare = [played | {"salt": None, "commitment": None} for played in match["rounds"]]
    assert audit(match | {"sealed": True, "rounds": bare}).broken == [1, 2, 3]


def test_a_round_whose_answer_is_still_to_come_is_not_broken(match):
    match["rounds"][2] |= dict.fromkeys(["opponent_move", "salt", "commitment"])
    assert audit(match | {"waiting": True}) == (2, [], None)
    assert audit(match | {"waiting": False}) == (3, [3], None)


def test_a_seal_that_opens_but_is_not_the_one_seen_before_the_move_is_broken(match):
    seen = {"1": match["rounds"][0]["commitment"], "2": "0" * 64}
    assert audit(match | {"seen_seals": seen}) == (3, [2], 1)


def test_rounds_that_were_seen_and_are_gone_are_broken(match):
    assert audit(match | {"seen_seals": {"4": "0" * 64}}).broken == []
    assert audit(match | {"seen_seals": {"4": "0" * 64, "5": "1" * 64}}).broken == [5]
    assert audit(match | {"seen_seals": {"4": "0" * 64}, "outcome": {"winner": 0}}).broken == [4]


def test_only_noise_lets_another_move_come_out_than_the_sealed_one(match):
    match["rounds"][0] |= {"opponent_move": "rock", "sealed_move": "paper"}
    assert audit(match).broken == [1]
    assert audit(match | {"view": {"noise": 0.1}}).broken == []


def test_a_seal_opens_as_one_move_only(match):
    played = match["rounds"][0]
    played["commitment"] = sha256(b"outread-v1|abc|1|high|low|1f").hexdigest()
    played |= {"opponent_move": "high|low", "salt": "1f"}
    assert audit(match).broken == []
    played |= {"opponent_move": "high", "salt": "low|1f"}
    assert audit(match).broken == [1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "not valid JSON"),
        ('{"id": 1}', "not a match"),
        ('{"id": "a", "rounds": [], "seen_seals": ["x"]}', "seen_seals"),
    ],
)
def test_another_kind_of_file_is_refused(tmp_path, text, cause):
    (tmp_path / "match.json").write_text(text)
    assert cause in refusal("verify", tmp_path / "match.json")
