"""Counts worked out by hand, habits that were planted, and replay against `Opponent`."""

import pytest

import outread
from benchmarks.habit_logs import HABITS, simulate, write_log
from outread.analysis import steps
from outread.catalog import PLAYERS
from tests.analysis.logs import analyze, pairs, people

BEATS = {"rock": "paper", "paper": "scissors", "scissors": "rock"}


def test_history_stops_at_a_miss_a_gap_and_the_end_of_a_game(tmp_path):
    analysis = analyze(
        tmp_path,
        """
        game,round,player,move,opponent_move
        1,10,Ana,S,P
        1,1,Ana,R,S
        1,2,Ana,R,R
        1,3,Ana,P,S
        1,4,Ana,S,
        1,5,Ana,S,R
        1,6,Ana,,R
        1,7,Ana,P,R
        2,11,Ana,R,P
        """,
    )
    (ana,) = analysis.players
    assert (ana.games, ana.rounds, ana.missed) == (2, 9, 1)
    assert ana.moves == {"rock": 3, "paper": 2, "scissors": 3}
    assert pairs(ana) == {
        "rock>rock": 1,
        "rock>paper": 1,
        "paper>scissors": 1,
        "scissors>scissors": 1,
    }
    assert ana.after == {
        "win": {"stay": 1, "shift": 0},
        "draw": {"stay": 0, "shift": 1},
        "loss": {"stay": 0, "shift": 1},
        "any": {"stay": 2, "shift": 2},
    }
    assert ana.score == 0
    assert analysis.notes[0].startswith("Gaps in the numbers of the rounds: 1.")


def test_one_side_gets_what_can_be_said(tmp_path):
    rows = "".join(f"Ana,{number},{'RPS'[number % 3]}\n" for number in range(60))
    analysis = analyze(tmp_path, "player,round,move\n" + rows, players=["significance"])
    (ana,) = analysis.players
    assert [habit.name for habit in ana.habits] == ["cycle"]
    assert ana.score is None
    assert ana.replay["significance"] > 0.8
    assert [*analysis.groups[0].measures["stay"]] == ["any"]
    assert "one side only" in analysis.notes[0]


def test_someone_who_never_moved_is_counted_and_left_out_of_means(tmp_path):
    analysis = analyze(tmp_path, "player,round,move\nAna,1,R\nBen,1,\n", players=["mimic"])
    (group,) = analysis.groups
    assert (group.people, group.missed, group.measures["shares"]["rock"].mean) == (2, 1, 1)
    assert group.measures["habits"]["any"].people == 1


def test_planted_habits_are_named_and_random_players_are_left_alone(tmp_path):
    rows = (r for habit in HABITS for n in range(60) for r in simulate(f"{habit} {n}", habit, 200))
    found = dict.fromkeys(HABITS, 0)
    for person in outread.analyze(write_log(tmp_path / "log.csv", rows), players=[]).players:
        planted, names = person.player.split()[0], [habit.name for habit in person.habits]
        found[planted] += bool(names) if planted == "random" else planted in names
    assert found.pop("random") <= 3
    assert min(found.values()) >= 54


def test_habits_are_those_that_an_opponent_explains(tmp_path):
    rows = list(simulate("Ana", "beat-last", 150))
    foe = outread.Opponent("rps", "nash")
    for *_, move, answer in rows:
        foe.observe(move, own=answer)
    (ana,) = outread.analyze(write_log(tmp_path / "log.csv", rows), players=[]).players
    assert list(ana.habits) == foe.explain().habits != []


def test_mimic_earns_what_beating_the_last_move_earns(tmp_path):
    log = "game,round,player,move,opponent_move\n" + "".join(
        f"{game},{number},Ana,{move},R\n"
        for game, moves in enumerate(["RRRP", "PPS"])
        for number, move in enumerate(moves)
    )
    # Nothing in each game's first round; then a win where Ana repeats, and a draw where she rises.
    assert people(tmp_path, log, players=["mimic"])["Ana"].replay == {"mimic": pytest.approx(3 / 7)}


def test_every_player_meets_every_game_as_a_new_one_would(tmp_path):
    games = [list(simulate(name, "win-stay", 30)) for name in ("one", "two")]
    rows = [[game, number, "Ana", *moves] for each in games for game, number, _, *moves in each]
    (ana,) = outread.analyze(write_log(tmp_path / "log.csv", rows), seed=4).players
    assert [*ana.replay] == [*PLAYERS["matrix"]]
    rps = outread.make_game("rps:rounds=30")
    for spec, earned in ana.replay.items():
        total = 0
        for game in games:
            player, state = outread.make_player(spec, rps, seat=1, seed=4), rps.start()
            for *_, move, answer in game:
                odds = player.policy(state)
                total += odds[BEATS[move]] - odds[BEATS[BEATS[move]]]
                player.observe(
                    outread.Turn(state, (move, answer), state := state.play(move, answer))
                )
        assert earned == pytest.approx(total / 60, abs=1e-9), spec


def test_workers_do_not_change_the_result(tmp_path):
    rows = (row for n in range(12) for row in simulate(f"p{n}", "cycle", 400))
    path = write_log(tmp_path / "log.csv", rows)
    one, two = (outread.analyze(path, players=["cycle"], workers=n) for n in (1, 2))
    assert one == two


def test_a_long_log_is_replayed_by_the_default_player_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(steps, "EVERY_PLAYER_UP_TO", 1)
    log = "player,round,move,opponent_move\nAna,1,R,R\nAna,2,R,R\n"
    analysis = analyze(tmp_path, log, players=None)
    assert [*analysis.players[0].replay] == ["reader"]
    assert "--player all" in analysis.notes[0]
    assert len(people(tmp_path, log, players="all")["Ana"].replay) == len(PLAYERS["matrix"])
