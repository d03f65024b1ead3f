"""Logs in the layouts that are published, and the misreadings that they invite."""

import json
import random

import pytest

import outread
from outread.analysis.reading.options import ReadOptions
from tests.analysis.logs import (
    analyze,
    as_told,
    assert_read_or_refused,
    damaged,
    pairs,
    people,
    refusal,
    sizes,
    write,
)

PENNIES = outread.MatrixGame(["heads", "tails"], [[1, -1], [-1, 1]])

BOTS = """\
game_id,round_index,player_id,is_bot,bot_strategy,player_move,player_rt,player_outcome,\
player_points,player_total
g1,1,ana,0,cycle,rock,900,win,3,0
g1,1,b1,1,cycle,scissors,0,loss,-1,0
g1,2,ana,0,cycle,rock,500,tie,0,3
g1,2,b1,1,cycle,rock,0,tie,0,-1
g1,3,ana,0,cycle,paper,700,loss,-1,3
g1,3,b1,1,cycle,scissors,0,win,3,-1
g1,4,ana,0,cycle,none,10000,loss,-1,2
g1,4,b1,1,cycle,scissors,0,win,3,2
"""
OTREE = """\
participant.code,participant._is_bot,participant.visited,session.code,quiz.1.player.age,\
rps.1.player.choice,rps.1.player.payoff,rps.1.group.id_in_subsession,rps.1.subsession.round_number,\
rps.2.player.choice,rps.2.player.payoff,rps.2.group.id_in_subsession,rps.2.subsession.round_number
ana,0,1,s,20,Rock,2,1,1,Rock,0,1,2
ben,0,1,s,20,Scissors,0,1,1,Paper,2,2,2
cy,0,1,s,30,Paper,1,2,1,Paper,2,1,2
di,0,1,s,30,Paper,1,2,1,Rock,0,2,2
nobody,0,0,s,,,0,3,1,,0,3,2
"""
JSPSYCH = """\
rt,stimulus,response,trial_type,trial_index,time_elapsed,subject,bot_choice
2000,"<p>Ready, set,
go, and, as, you, do, so, be, very, quick</p>",0,html-button-response,0,2000,s1,
400,Round 1,0,html-button-response,1,2400,s1,scissors
null,You won,null,html-keyboard-response,2,3000,s1,
600,Round 2,0,html-button-response,3,3600,s1,paper
null,You lost,null,html-keyboard-response,4,4000,s1,
null,Round 3,null,html-button-response,5,9000,s1,
null,Too slow,null,html-keyboard-response,6,9500,s1,
800,Round 4,1,html-button-response,7,9900,s1,paper
"""
PSYCHOPY = """\
blocks.thisN,trials.thisRepN,trials.thisN,ready.keys,ready.rt,key_resp.keys,key_resp.rt,\
computer_choice,participant,session,psychopyVersion,
,,,space,3.1,,,,ana,001,2023.2.3,
0,0,0,,,r,0.5,scissors,ana,001,2023.2.3,
0,1,1,,,r,0.7,paper,ana,001,2023.2.3,
0,2,2,,,None,,rock,ana,001,2023.2.3,
0,,,space,1.2,,,,ana,001,2023.2.3,
1,0,0,,,p,0.9,rock,ana,001,2023.2.3,
1,1,1,,,['s'],[0.8],rock,ana,001,2023.2.3,
"""
ROLES = """\
subject,role,trial,choice,bot_choice,payoff
ana,matcher,1,heads,heads,10
ana,matcher,2,heads,tails,0
ben,evader,1,heads,heads,0
ben,evader,2,tails,heads,10
ben,evader,3,tails,heads,10
ben,evader,4,tails,tails,0
ben,evader,5,heads,tails,10
"""
TWO_GAMES = """\
person,game,round,move,opponent_move
ana,rps,1,rock,paper
ana,rps,2,rock,paper
ana,elements,1,fire,water
ana,elements,2,grass,water
"""
LINES = "R,P,S,R,P,S\nR,R,,R,R,R,R\n"
CODES = {0: "rock", 1: "paper", 2: "scissors"}


@pytest.mark.parametrize("where", [None, "is_bot=0"])
def test_machines_are_opponents_and_not_people(tmp_path, where):
    analysis = analyze(tmp_path, BOTS, where=where, by="bot_strategy")
    (ana,) = analysis.players
    assert (ana.group, ana.rounds, ana.missed) == ("cycle", 4, 1)
    assert ana.steps["draw"] == {"stay": 0, "up": 1, "down": 0}
    assert ana.response_times == {"win": 0.5, "draw": 0.7, "loss": None, "any": 0.7}
    assert where or any('"is_bot" marks machines' in note for note in analysis.notes)


def test_otrees_wide_export_is_read_with_new_partners_each_round(tmp_path):
    found = people(tmp_path, OTREE, by="quiz.1.player.age")
    assert {name: (each.group, each.score) for name, each in found.items()} == {
        "ana": ("20", 0),
        "ben": ("20", 0),
        "cy": ("30", 0.5),
        "di": ("30", -0.5),
    }
    assert found["ana"].after["win"] == {"stay": 1, "shift": 0}
    assert people(tmp_path, OTREE, app="rps", columns={"move": "player.choice"}).keys() == {*found}
    assert "expected quiz or rps" in refusal(tmp_path, OTREE, app="rsp")


def test_values_that_look_like_headings_are_not_the_header(tmp_path):
    fields = [f"duel.{n}.player.{each}" for n in (1, 2) for each in ("mine", "rival_s", "kind")]
    log = ",".join(["participant.code", *fields]) + "\n"
    log += "p0,Rock,Paper,Human,Rock,Rock,Human\np1,Paper,Rock,AI,Rock,Rock,AI\n"
    assert "line 1:" in refusal(tmp_path, log)
    assert {each.player: each.score for each in as_told(tmp_path, log).players} == {
        "p0": -0.5,
        "p1": 0.5,
    }


def test_jspsychs_other_trials_are_not_rounds(tmp_path):
    (person,) = analyze(tmp_path, JSPSYCH, moves=CODES).players
    assert (person.rounds, person.missed, pairs(person)) == (4, 1, {"rock>rock": 1})
    assert (person.score, person.response_times["any"]) == (0, 0.6)
    assert refusal(tmp_path, JSPSYCH).endswith("--moves 0=rock,1=paper")


def test_a_move_that_jspsych_logs_twice_is_noticed(tmp_path):
    trials = [
        {"trial_type": "html", "trial_index": n, "time_elapsed": n, "task": task, "choice": "rock"}
        for n, task in enumerate(["choose", "feedback"] * 3)
    ]
    log = json.dumps(trials) + "\n" + json.dumps(trials)
    assert sizes(as_told(tmp_path, log)) == {"log/1": (3, 0), "log/2": (3, 0)}


def test_psychopys_loops_are_games_and_its_other_screens_are_not_rounds(tmp_path):
    (ana,) = analyze(tmp_path, PSYCHOPY).players
    assert (ana.player, ana.games, ana.rounds, ana.missed) == ("ana", 2, 5, 1)
    assert pairs(ana) == {"rock>rock": 1, "paper>scissors": 1}
    assert ana.response_times["any"] == 0.75


@pytest.mark.parametrize(
    "log",
    [
        LINES,
        "Class 5\n" + LINES,
        "RPSRPS\nRR-RRRR\n",
        "1,rock paper scissors rock paper scissors\n2,R R NA R R R R\n",
        "id,moves\n1,RPSRPS\n2,RR-RRRR\n",
        "id,1,2,3,4,5,6,7\n1,R,P,S,R,P,S,\n2,R,R,,R,R,R,R\n",
        "Round 1,Round 2,Round 3,Round 4,Round 5,Round 6,Round 7\n" + LINES,
    ],
)
def test_a_line_of_moves_is_a_person(tmp_path, log):
    assert sizes(analyze(tmp_path, log)) == {"1": (6, 0), "2": (7, 1)}


def test_numbered_columns_of_both_sides_are_rounds(tmp_path):
    log = (
        "name,choice_1,bot_choice_1,choice_2,bot_choice_2,choice_3,bot_choice_3\nAna,R,S,R,S,P,S\n"
    )
    assert people(tmp_path, log)["Ana"].after["win"] == {"stay": 1, "shift": 1}


@pytest.mark.parametrize(
    "last", ["Total,3,,", "Ana Total,1,2,2", "Mean,1.5,,", "Razem,3,,", ",3,,"]
)
def test_a_row_of_totals_is_no_person(tmp_path, last):
    analysis = analyze(tmp_path, f"player,round,move,opponent_move\nAna,1,R,P\nAna,2,R,P\n{last}\n")
    assert sizes(analysis) == {"Ana": (2, 0)}
    assert "passed over: 1, from line 4" in analysis.notes[0]


def test_payoffs_that_disagree_name_the_column_that_explains_them(tmp_path):
    assert '"role" would explain it' in refusal(tmp_path, ROLES, game=PENNIES)
    found = as_told(tmp_path, ROLES, game=PENNIES).players
    assert [(each.seat, each.score) for each in found] == [(0, 0), (1, pytest.approx(1 / 5))]
    (ben,) = as_told(tmp_path, ROLES, game=PENNIES, where=["subject=ben"]).players
    assert ben.seat == 1


def test_codes_in_the_wrong_order_are_caught_by_the_outcomes(tmp_path):
    log = "player,round,move,opponent_move,result\nAna,1,0,1,win\nAna,2,1,1,tie\n"
    assert "check --moves" in refusal(tmp_path, log, moves=CODES)
    assert people(tmp_path, log, moves={0: "rock", 1: "scissors"})["Ana"].score == 0.5


@pytest.mark.parametrize("scores", [(1, 0, 1, 1), (0, 1, 0, 1), (5, 5, 5, 5), (9, 0, 9, 1)])
def test_running_totals_and_other_units_are_no_disagreement(tmp_path, scores):
    rounds = zip(range(1, 5), "SPSR", scores, strict=True)
    log = "round,move,opponent_move,score\n" + "".join(f"{n},R,{m},{s}\n" for n, m, s in rounds)
    assert analyze(tmp_path, log).players[0].score == 0.25


def test_outcomes_give_the_opponents_moves(tmp_path):
    log = "player,round,move,outcome\nAna,1,R,win\nAna,2,R,lose\nAna,3,S,win\n"
    assert people(tmp_path, log)["Ana"].steps["loss"] == {"stay": 0, "up": 0, "down": 1}


def test_two_games_in_a_file_are_noticed(tmp_path):
    assert refusal(tmp_path, TWO_GAMES).endswith("--where game=rps")
    assert sizes(as_told(tmp_path, TWO_GAMES)) == {"ana": (2, 0)}
    alike = TWO_GAMES.replace("fire", "R").replace("water", "P").replace("grass", "S")
    assert any("several games" in note for note in analyze(tmp_path, alike).notes)


@pytest.mark.parametrize(
    ("where", "rounds"),
    [
        ("phase!=practice", 3),
        (["phase=Practice", "phase=late"], 2),
        (["phase=main", "round>2"], 1),
        ({"phase": ["main", "late"], "round": 4.0}, 1),
    ],
)
def test_where_keeps_rows(tmp_path, where, rounds):
    log = "round,phase,move\n1,practice,R\n2,main,R\n3,main,P\n4,late,S\n"
    assert analyze(tmp_path, log, where=where, columns={"player": ""}).rounds == rounds
    assert "no rounds meet --where phase=mian" in refusal(tmp_path, log, where="phase=mian")


def test_several_columns_make_the_groups(tmp_path):
    log = "player,pace,age,round,move\na,fast,9,1,R\nb,fast,10,1,R\nc,slow,9,1,P\n"
    analysis = analyze(tmp_path, log, by=["pace", "age"])
    assert [group.group for group in analysis.groups] == ["fast, 9", "fast, 10", "slow, 9"]


def test_the_header_can_be_named_by_its_line(tmp_path):
    log = "player,round,move,game\n\nWer,Runde,move\nAna,1,R\n"
    columns = {"player": "Wer", "round": "Runde"}
    assert sizes(analyze(tmp_path, log, header_row=3, columns=columns)) == {"Ana": (1, 0)}
    assert "no row starts on line 2" in refusal(tmp_path, log, header_row=2)


def test_people_who_are_numbered_in_each_treatment_are_kept_apart(tmp_path):
    log = "treatment,id,period,choice\n" + "".join(f"{t},1,{n},R\n" for t in "ab" for n in (1, 2))
    assert sizes(as_told(tmp_path, log)) == {"a/1": (2, 0), "b/1": (2, 0)}


def test_partners_that_are_named_are_paired_in_every_round(tmp_path):
    log = "id,period,partner,choice\n1,1,2,R\n2,1,1,S\n3,1,4,P\n4,1,3,P\n"
    log += "1,2,3,P\n3,2,1,S\n2,2,4,S\n4,2,2,R\n"
    assert people(tmp_path, log)["1"].steps["win"] == {"stay": 0, "up": 1, "down": 0}


@pytest.mark.parametrize(
    "options", [{}, {"header_row": 2}, {"by": "age"}, {"columns": {"move": "x"}}]
)
def test_a_refusal_shows_nobodys_row(tmp_path, options):
    log = "Jo Doe,192.0.2.1,1,Stein,Human\nAl Roe,192.0.2.2,1,Papier,AI\n"
    message = refusal(tmp_path, log, **options)
    assert not any(cell in message for cell in ("192.0", "Doe", "Roe"))


def test_a_refusal_hides_an_address_in_the_cell_that_it_names(tmp_path):
    assert "192.0" not in refusal(tmp_path, "player,round,move\n192.0.2.1,1,R\n192.0.2.1,1,P\n")


@pytest.mark.parametrize(
    "row", ["Ana,1,practice,R", ",1,3,R", "Ana,,3,R"], ids=["round", "player", "game"]
)
def test_a_stray_row_is_refused_with_the_flag_that_leaves_it_out(tmp_path, row):
    log = f"player,match,round,move\nAna,1,1,R\n{row}\nAna,1,2,P\n"
    assert sizes(as_told(tmp_path, log)) == {"Ana": (2, 0)}


def test_a_group_that_is_a_condition_makes_no_pairs(tmp_path):
    log = "id,group,match,round,move\n1,a,1,1,R\n2,a,1,1,P\n3,b,1,1,S\n"
    assert {person.score for person in analyze(tmp_path, log).players} == {None}
    log += "4,b,1,1,S\n"
    assert {person.score for person in analyze(tmp_path, log, by="group").players} == {None}


@pytest.mark.parametrize("log", [BOTS, OTREE, JSPSYCH, PSYCHOPY, ROLES, TWO_GAMES, LINES], ids=len)
def test_a_damaged_log_gives_a_result_or_one_line(tmp_path, log):
    chance, path = random.Random(0), write(tmp_path, "")
    game = PENNIES if log == ROLES else outread.make_game("rps")
    options = ReadOptions(moves={"0": "rock", "1": "paper"} if log == JSPSYCH else {})
    for _ in range(100):
        path.write_bytes(damaged(log.encode(), chance))
        assert_read_or_refused(path, game, options)
