"""Hosted games where both can gain, and the chances that any table may have."""

import pytest

from outread.core.errors import BadFile
from outread.hosting import classes
from outread.hosting.matches.seals import audit
from outread.hosting.menu import Menu
from outread.hosting.results import earnings, standings
from outread.hosting.scoreboard import scoreboard
from outread.web import answers
from tests.hosting.playing import begin, columns, exported, play_out, start

PAYOFFS = {"cc": (3, 3), "cd": (0, 5), "dc": (5, 0), "dd": (1, 1)}
OWN_DILEMMA = 'name = "Dilemma"\nmoves = ["a", "b"]\npayoffs = [[1, -1], [-1, 1]]\nrounds = 1'


def test_noise_is_drawn_once_and_a_seal_opens_to_the_chosen_move(new_host, tmp_path):
    host = new_host()
    match = start(host, "dilemma:rounds=60,noise=0.3", "always:move=cooperate")
    shown = []
    while not match.ending:
        host = new_host() if match.round % 20 == 0 else host
        match = host.play(match.setup.id, match.round, "cooperate")
        shown.append(answers.played(match, match.round - 1))
    whole = answers.whole(host, new_host().find(match.setup.id))
    assert whole["rounds"] == shown
    assert audit(whole) == (60, [], None)
    for came_out, chosen in (("move", "chosen_move"), ("opponent_move", "sealed_move")):
        slips = [played[chosen] for played in shown if played[came_out] == "defect"]
        assert set(slips) == {"cooperate"}
    payoffs = [PAYOFFS[played["move"][0] + played["opponent_move"][0]] for played in shown]
    assert whole["scores"][::-1] == [sum(side) for side in zip(*payoffs, strict=True)]
    assert str(match.setup.seed) not in str(whole) + str(answers.insight(host, match))

    rounds, (row,), _ = exported(host, tmp_path)
    assert [(float(each["payoff"]), float(each["opponent_payoff"])) for each in rounds] == payoffs
    assert [each["move"] for each in rounds] == [played["move"] for played in shown]
    assert set(columns(rounds, "chosen_move", "opponent_chosen_move")) == {("cooperate",) * 2}
    assert (row["result"], float(row["most_together"])) == ("finished", 360)


def test_a_friend_learns_neither_a_slip_to_come_nor_what_was_meant(host):
    own = start(host, "dilemma:rounds=2,noise=1", "person")
    guest = host.accept(own.setup.other.invitation, "guest")
    assert answers.played(host.play(own.setup.id, 1, "defect"), 1)["move"] == "defect"
    theirs = answers.played(host.play(guest.setup.id, 1, "cooperate"), 1)
    assert (theirs["move"], theirs["opponent_move"]) == ("defect", "cooperate")
    assert "sealed_move" not in theirs
    assert host.play(own.setup.id, 1, "defect").round == 2
    assert answers.summary(host, host.leave(own.setup.id))["outcome"]["winner"] is None


def test_chance_ends_a_match_in_the_same_round_after_a_restart(new_host):
    host, lengths = new_host(), set()
    for _ in range(12):
        match = play_out(host, start(host, "dilemma:stop=0.3", "tit-for-tat"), ["defect"])
        host.sweep(0)
        rebuilt = host.find(match.setup.id)
        assert rebuilt.state.outcome == match.ending.outcome
        assert match.ending.outcome.winner is None
        lengths.add(len(rebuilt.steps))
    assert len(lengths) > 1


def test_nobody_wins_at_the_limit_of_rounds(host, monkeypatch):
    monkeypatch.setattr("outread.hosting.matches.match.MOST_ROUNDS", 3)
    match = play_out(host, start(host, "dilemma:rounds=9", "grim"), ["defect"])
    assert (match.ending.outcome.winner, match.ending.outcome.scores) == (None, (2, 7))


def test_an_owners_table_takes_the_place_of_dilemma_and_of_no_other_game(host, tmp_path):
    built_in = play_out(host, start(host, "dilemma:rounds=2", "grim"), ["defect"])
    ((name, earned),) = earnings(host.store, host.menu, "dilemma").items()
    assert (name, earned.person.mean, earned.machine.mean) == ("grim", 3, 0.5)
    assert standings(host.store, host.menu) == {}

    (file := tmp_path / "own.toml").write_text(OWN_DILEMMA)
    host.menu = Menu([file])
    play_out(host, start(host, "dilemma", "nash"), ["a"])
    assert list(standings(host.store, host.menu)["Dilemma"]) == ["nash"]
    assert host.menu.listing_of("dilemma", built_in.setup.game).family == "pairs"
    with pytest.raises(BadFile, match="already named"):
        Menu([file, file])
    file.write_text(OWN_DILEMMA.replace("Dilemma", "rps"))
    with pytest.raises(BadFile, match="already named"):
        Menu([file])


def test_a_class_is_ranked_by_earnings_and_followed_round_by_round(new_host):
    host = new_host()
    group = classes.open_class(host, host.menu.setup("dilemma:rounds=3", "tit-for-tat"))
    play_out(host, classes.join(host, group, "one", "Hawk"), ["defect"])
    dove = classes.join(host, group, "two", "Dove")
    host.play(dove.setup.id, 1, "cooperate")
    classes.join(host, group, "three", "Late")
    _, pupils, course = scoreboard(new_host(), group)
    assert [(each.nickname, each.points, each.rounds) for each in pupils] == [
        ("Dove", 3, 1),
        ("Hawk", 7, 3),
        ("Late", 0, 0),
    ]
    assert course == [(1, (0.5, 1), (4, 1.5)), (2, (0, 0), (1, 1)), (3, (0, 0), (1, 1))]


def test_a_study_pays_by_the_point_and_promises_no_win(new_study):
    design = '[conditions.one]\ngame = "dilemma:rounds=2"\nopponent = "grim"\n[bonus]\n'
    with pytest.raises(BadFile, match=r"bonus\.per_win: nobody wins"):
        new_study(design + "per_win = 1")
    study = new_study(design + "per_point = 0.1")
    token = begin(study)
    match = play_out(study.host, study.position(token).match, ["cooperate", "defect"])
    study.go_on(token, match.setup.id)
    assert study.position(token).person.bonus == 0.8
