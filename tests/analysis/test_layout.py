"""Which column is which, what each cell means, and what is refused as ambiguous."""

import pytest

import outread
from tests.analysis.logs import analyze, pairs, people, refusal, write

PENNIES = outread.MatrixGame(["heads", "tails"], [[1, -1], [-1, 1]])
PENALTY = outread.MatrixGame(["high", "low"], [[1, -1], [-2, 3]], column_moves=["jump", "dive"])

TWO_SIDED = {
    "names in cells": """
        round,Player 1,Player 2,Move 1,Move 2
        1,Ana,Ben,R,S
        2,Ben,Ana,P,R
    """,
    "letters": """
        game,round,player_a,a_move,player_b,b_move
        1,1,Ana,R,Ben,S
        1,2,Ana,R,Ben,P
    """,
    "names as headings": """
        Round,Ana,Ben,Winner
        1,R,S,Ana
        2,R,P,Ben
    """,
    "a row each": """
        game,round,player,move
        1,1,Ana,R
        1,1,Ben,S
        1,2,Ben,P
        1,2,Ana,R
    """,
    "oTree": """
        participant.id_in_session,participant.code,player.id_in_group,player.choice,player.payoff,\
group.id_in_subsession,subsession.round_number,session.code
        1,Ana,1,Rock,1,1,1,x7
        2,Ben,2,Scissors,0,1,1,x7
        3,Cy,1,Paper,0,2,1,x7
        4,Di,2,Paper,0,2,1,x7
        1,Ana,1,Rock,0,1,2,x7
        2,Ben,2,Paper,1,1,2,x7
    """,
}


@pytest.mark.parametrize("form", TWO_SIDED)
def test_both_people_are_read_from_a_log_with_both(tmp_path, form):
    found = people(tmp_path, TWO_SIDED[form])
    assert found["Ana"].after["win"] == {"stay": 1, "shift": 0}
    assert found["Ben"].after["loss"] == {"stay": 0, "shift": 1}
    assert pairs(found["Ben"]) == {"scissors>paper": 1}


def test_nameless_sides_are_not_one_person_across_games(tmp_path):
    found = people(tmp_path, "game,round,p1_move,p2_move\n1,1,R,S\n2,1,R,P\n")
    assert [*found] == ["1/player 1", "1/player 2", "2/player 1", "2/player 2"]


def test_a_new_opponent_is_a_new_game(tmp_path):
    log = "round,player1,player2,move1,move2\n1,Ana,Ben,R,S\n1,Ana,Cy,P,S\n"
    assert people(tmp_path, log)["Ana"].games == 2


def test_an_export_is_read_by_match_without_its_other_games(tmp_path):
    analysis = analyze(
        tmp_path,
        """
        match,round,participant,condition,game,opponent,seat,move,opponent_move
        m1,1,p1,a,rps,reader,1,rock,paper
        m1,2,p1,a,rps,reader,1,paper,paper
        m2,1,p1,a,rps,reader,1,rock,paper
        m3,0,p1,a,go,rave,1,,E5
        m3,1,p1,a,go,rave,1,C3,G7
        m4,1,p2,a,heavy-rock,reader,1,rock,paper
        """,
    )
    (person,) = analysis.players
    assert (person.games, person.rounds, pairs(person)) == (2, 3, {"rock>paper": 1})
    assert analysis.left_out == {"go": 2, "heavy-rock": 1}
    assert any('"go"' in note for note in analysis.notes)


def test_an_opponent_column_that_holds_moves_is_the_opponents_move(tmp_path):
    assert people(tmp_path, "name,round,throw,computer\nAna,1,R,S\n")["Ana"].score == 1


def test_numbers_need_to_be_explained(tmp_path):
    log = "player,round,move,opponent_move\nAna,1,2,0\nAna,2,1,0\nAna,3,1.0,9\n"
    message = refusal(tmp_path, log)
    assert "line 2" in message
    assert "--moves 0=rock,1=paper,2=scissors" in message
    codes = {0: "rock", 1: "paper", 2: "scissors"}
    assert 'line 4: "9" is not a move' in refusal(tmp_path, log, moves=codes)
    found = people(tmp_path, log, moves=codes | {9: ""})["Ana"]
    assert found.moves == {"rock": 0, "paper": 2, "scissors": 1}


def test_unknown_columns_need_to_be_named(tmp_path):
    log = "Klasse 5\nWer;Runde;Zug;Gegner\nAna;1;Stein;Schere\nAna;2;Stein;Papier\n"
    message = refusal(tmp_path, log)
    assert "--columns move=" in message
    columns = {"player": "wer", "round": "Runde", "move": "Zug", "opponent_move": "Gegner"}
    moves = {"Stein": "rock", "Papier": "paper", "Schere": "scissors"}
    assert people(tmp_path, log, columns=columns, moves=moves)["Ana"].after["win"]["stay"] == 1


@pytest.mark.parametrize(
    ("log", "options", "cause"),
    [
        ("player,round,move\nAna,1,R\n\nAna,2,rok\n", {}, 'line 4: "rok" is not a move'),
        ("player,round,move\nAna,1,R\nBen,1,R\nana,1,P\n", {}, 'line 4: round 1 of "ana"'),
        ("player,round,move\nAna,1,R\nAna,1,R\n", {}, "repeated from line 2"),
        ("player,round,move\nAna,,R\n", {}, 'line 2: "" is not a round'),
        ("round,player,move\nx,Ana,\n", {}, 'line 2: "x" is not a round'),
        ("player,round,move\nAna,1.5,R\n", {}, '"1.5" is not a round'),
        ("player,round,move\nAna,2.000,R\n", {}, "can be read in two ways"),
        ("player,round,move\nAna,1,R\n,2,P\n", {}, "line 3: the player is empty"),
        ("game,player,round,move\n1,Ana,1,R\n,Ana,2,P\n", {}, "line 3: the game has no value"),
        ("game,player,round,move\n1,Ana,1,R\n#REF!,Ana,2,P\n", {}, "line 3: the game has no value"),
        ("player,round,move\nAna,1,R\nAna,2,R,P\n", {}, "line 3: it has more cells"),
        ("player,round,move,choice\nAna,1,R,P\n", {}, 'any of "move", "choice"'),
        ("player,subject,round,move\n1,Ana,1,R\n", {}, "--columns player=player"),
        ("game,round,Wer,move\n1,1,Ana,R\n2,1,Ben,R\n", {}, "--columns player=Wer"),
        ("player,Runde,move\nAna,2,R\nAna,1,P\n", {}, "--columns round=Runde"),
        ("player,round,move,Gegner\nAna,1,R,P\n", {}, "--columns opponent_move=Gegner"),
        ("player,round,move\nAna,1,R\n", {"by": "age"}, 'no column is headed "age"'),
        ("player,round,move\nAna,1,R\n", {"columns": {"mvoe": "x"}}, 'did you mean "move"'),
        ("player,round,move\nAna,1,R\n", {"moves": {0: "stick"}}, '"stick" is not a move'),
        ("player,round,move\nAna,1,R\n", {"game": "go"}, "not a table"),
        ("player,round,move\nAna,1,R\n", {"players": ["cmd:true"]}, "outside player"),
    ],
)
def test_what_is_wrong_or_ambiguous_is_named(tmp_path, log, options, cause):
    assert cause in refusal(tmp_path, log, **options)


def test_a_name_typed_in_several_ways_is_one_person_and_said_to_be(tmp_path):
    analysis = analyze(tmp_path, "player,round,move\nANA,1,R\nAna,2,R\nAna,3,R\nＡna.,4,R\n")  # noqa: RUF001
    assert [(person.player, person.rounds) for person in analysis.players] == [("Ana", 4)]
    assert '"ANA" and "Ana"' in analysis.notes[0]


def test_large_rounds_are_read_as_programs_write_them(tmp_path):
    log = "round;move\n999;R\n1.000;P\n1,001;S\n99999;R\n1e+05;R\n"
    (person,) = analyze(tmp_path, log).players
    assert pairs(person) == {"rock>paper": 1, "paper>scissors": 1, "rock>rock": 1}


def test_a_column_can_be_declared_absent(tmp_path):
    log = "player,age,move\nAna,9,R\nBen,9,S\nAna,9,P\n"
    assert pairs(people(tmp_path, log, columns={"round": ""})["Ana"]) == {"rock>paper": 1}


def test_an_initial_that_two_moves_share_is_refused(tmp_path):
    game = outread.MatrixGame(["scissors", "spock"], [[0, -1], [1, 0]])
    assert "could be scissors or spock" in refusal(tmp_path, "round,move\n1,S\n", game=game)


def test_the_seat_decides_who_won_on_an_uneven_table(tmp_path):
    log = "player,round,move,opponent_move\nAna,1,heads,heads\n"
    assert people(tmp_path, log, game=PENNIES)["Ana"].score == 1
    assert "--seat 1" in analyze(tmp_path, log, game=PENNIES).notes[0]
    assert people(tmp_path, log, game=PENNIES, seat=1)["Ana"].score == -1
    seated = "player,round,move,opponent_move,seat\nAna,1,heads,heads,1\n"
    assert people(tmp_path, seated, game=PENNIES)["Ana"].score == -1


def test_seats_with_their_own_moves_are_separate_groups(tmp_path):
    log = "game,round,player,move\n1,1,Ana,low\n1,1,Ben,dive\n1,2,Ana,high\n1,2,Ben,\n"
    analysis = analyze(tmp_path, log, game=PENALTY, players=["mimic"])
    assert [(p.player, p.group, p.rounds, p.score) for p in analysis.players] == [
        ("Ana", "seat 0", 2, 3),
        ("Ben", "seat 1", 2, -3),
    ]
    assert "dive" in str(analysis)


def two_files(folder, second, **options):
    header = "game,round,player,move,opponent_move\n"
    paths = write(folder, header + "1,1,1,R,S\n", "a.csv"), write(folder, header + second, "b.csv")
    return [(p.player, p.games) for p in outread.analyze(paths, players=[], **options).players]


def test_a_log_in_parts_is_one_log(tmp_path):
    assert two_files(tmp_path, "1,2,1,P,S\n2,1,1,P,S\n") == [("1", 2)]


def test_files_that_each_count_from_one_are_kept_apart_unless_told(tmp_path):
    assert two_files(tmp_path, "1,1,1,P,S\n") == [("a/1", 1), ("b/1", 1)]
    assert two_files(tmp_path, "1,1,1,P,S\n", same_people=True) == [("1", 2)]


def test_files_that_overlap_are_refused(tmp_path):
    with pytest.raises(outread.OutreadError, match=r"b.csv, line 2: .* from .*a.csv, line 2"):
        two_files(tmp_path, "1,1,1,R,S\n1,2,1,P,S\n")
