import subprocess
import sys
import time

import pytest

from outread import make_player, play_match
from outread.catalog import resolve_player
from outread.core.errors import SpecError
from outread.games.go.rave import player as rave
from outread.games.go.rules import Go
from tests.games.go.diagrams import BLACK, WHITE, position

FINISHED = """
    . . . X O . .
    . O . X O . .
    X X X X O O O
    . . . X O . .
    X X X X O O O
    . . . X O . .
    . . . X O . .
"""


def engine(options="playouts=1000", seed=0):
    return make_player(f"rave:{options}", "go", 0, seed)


def moves_against_a_passer(state):
    player, moves = engine(), []
    while state.to_move:
        moves.append(player.choose(state))
        state = state.play(moves[-1])
        state = state.play("pass") if state.to_move else state
    return moves, state


def test_it_kills_at_the_vital_point():
    state = position("""
        . . . O X . .
        O O O O X . .
        X X X X X X X
        . . . X X O O
        X X X X O O .
        O O O O O . .
        . . . . . . .
    """)
    assert engine("playouts=2000").choose(state) == "B7"


def test_it_beats_random_with_either_colour():
    game = Go(size=7)
    for seat in BLACK, WHITE:
        players = [make_player("random", game, 1 - seat, 1)]
        players.insert(seat, engine("playouts=200"))
        assert play_match(game, players, 0).outcome.winner == seat


def test_a_seed_fixes_the_game():
    def moves(seed):
        players = [engine("playouts=50", seed + seat) for seat in (0, 1)]
        return [turn.moves for turn in play_match(Go(size=5), players, 0).turns]

    assert moves(0) == moves(0) != moves(2)


def test_analysis_deepens_and_the_tree_is_kept():
    player, state = engine(), Go(size=5).start()
    assert player.analyse(state, playouts=500).visits == 500
    analysis = player.analyse(state, playouts=2500)
    assert analysis.visits == sum(candidate.visits for candidate in analysis.candidates) == 3000
    first, reply, *_ = analysis.candidates[0].line
    assert player.analyse(state.play(first).play(reply), playouts=1).visits > 20
    assert player.analyse(state.with_komi(0), playouts=1).visits == 1


def test_chance_and_lead_are_the_movers_and_ownership_is_blacks():
    analysis = engine().analyse(position(FINISHED, WHITE, komi=0.5))
    assert analysis.chance < 0.1
    assert -10 < analysis.lead < -4  # Black has 28 points and White 21.
    assert analysis.ownership[5, 1] > 0.7 > -0.7 > analysis.ownership[0, 6]


def test_threads_share_one_budget():
    analysis = engine("threads=2").analyse(Go().start(), playouts=1000)
    assert 900 < analysis.visits <= 1000  # A race may lose a count.


def test_a_full_tree_goes_on_searching(monkeypatch):
    monkeypatch.setattr(rave, "MOST_NODES", 2000)
    player, state = engine(), Go().start()
    for _ in range(6):
        analysis = player.analyse(state, playouts=500)
        assert analysis.visits >= 500
        state = state.play(analysis.candidates[0].move)


def test_a_clock_replaces_its_own_time():
    player, start = engine("seconds=600"), time.monotonic()
    player.choose(Go(size=19).start(), seconds=0.05)
    assert time.monotonic() - start < 60


@pytest.mark.parametrize("name", ["rave", "net"])
def test_nothing_is_compiled_on_a_moves_time(name):
    script = """
import gc, sys, numba, outread
from outread.games.go.dead_stones import find_seki
players = [outread.make_player(sys.argv[1], "go", seat, seat) for seat in (0, 1)]
kernels = [each for each in gc.get_objects() if isinstance(each, numba.core.dispatcher.Dispatcher)]
before = [len(kernel.signatures) for kernel in kernels]
for dead in "capture", "remove":
    match = outread.play_match(outread.make_game(f"go:size=5,komi=0,dead={dead}"), players, 0)
    find_seki(match.turns[-1].after.board)
assert not [kernel for kernel, count in zip(kernels, before) if len(kernel.signatures) > count]
"""
    subprocess.run([sys.executable, "-c", script, f"{name}:playouts=100"], check=True)


def test_it_captures_dead_stones_where_they_would_count():
    moves, over = moves_against_a_passer(position(FINISHED, komi=0.5))
    assert over.outcome.winner == BLACK
    assert len(moves) <= 9


def test_it_leaves_dead_stones_where_they_are_removed():
    moves, over = moves_against_a_passer(position(FINISHED, komi=0.5, dead="remove"))
    assert (moves, over.outcome.scores) == (["pass"], (28, 21.5))


def test_it_answers_a_pass_without_filling_a_wide_territory():
    black = [f"{column}{row}" for column in "FG" for row in range(1, 14)]
    white = [f"{column}{row}" for column in "HJ" for row in range(1, 14)]
    state = Go(size=13, dead="remove").start().with_stones(black=black, white=[*white, "C4"])
    assert engine().choose(state.with_mover(WHITE).play("pass")) == "pass"


def test_it_fills_the_last_neutral_point_before_it_passes():
    state = position(FINISHED, komi=0.5, dead="remove").with_stones(
        empty=["E7"], white=["F7", "F6"]
    )
    assert moves_against_a_passer(state)[0] == ["E7", "pass"]


def test_it_gives_a_count_to_someone_who_keeps_passing():
    moves, over = moves_against_a_passer(Go(dead="remove").start())
    assert len(moves) == 3
    assert over.outcome.winner == BLACK


def test_it_gives_up_a_lost_game_but_not_a_handicap_one():
    lost = position(FINISHED, BLACK, komi=20.5)
    assert engine().choose(lost) == "resign"
    assert engine().choose(Go(handicap=9).start()) not in ("resign", "pass")


def test_it_never_repeats_a_position():
    game = Go(size=2, komi=0)
    for seed in range(10):
        assert play_match(game, [engine("playouts=20", seed), engine("playouts=20")], 0).outcome


@pytest.mark.parametrize("option", ["seconds=60", "threads=8", "playouts=1000000"])
def test_a_stranger_cannot_ask_for_much(option):
    with pytest.raises(SpecError):
        resolve_player(f"rave:{option}", Go(), hosted=True)
