import pickle
import random

import pytest

from benchmarks.go_rules import check_games
from outread import make_game, make_player, play_match
from outread.catalog import make_hosted_game
from outread.core.errors import IllegalMove, SpecError, UnknownMove
from outread.games.go.board import SIDES, grid, liberties
from outread.games.go.points import handicap_points
from outread.games.go.rules import Go
from tests.games.go.diagrams import BLACK, WHITE, position
from tests.support import program

KO = """
    . X O .
    X O . O
    . X O .
    . . . .
"""


def test_random_games_agree_with_gnu_go():
    tally = check_games(program("gnugo"), games=20, seed=0)
    assert min(tally["captures"], tally["kos"], tally["superkos"]) > 0


def test_ko_cannot_be_retaken_at_once():
    state = position(KO).play("C3")
    with pytest.raises(IllegalMove, match="B3 retakes a ko"):
        state.play("B3")
    assert state.play("A1").play("D1").play("B3").view()["captures"] == [1, 1]


def test_a_position_cannot_come_back():
    state = Go(size=2).start()
    for move in "A1 B2 B1 A2 A1 B1".split():  # noqa: SIM905
        state = state.play(move)
    with pytest.raises(IllegalMove, match="superko"):
        state.play("A1")
    assert state.force("A1").view()["board"] == ["..", "X."]


@pytest.mark.parametrize(
    ("move", "error", "cause"),
    [
        ("A4", IllegalMove, "suicide"),
        ("b4", IllegalMove, "B4 is occupied"),
        ("E1", UnknownMove, "A1 to D4"),
        ("", UnknownMove, "not a move"),
        (None, UnknownMove, "not a move"),
    ],
)
def test_a_refused_move_says_why(move, error, cause):
    state = position(KO).play("C3").play("D1").play("B3")
    with pytest.raises(error, match=cause):
        state.play(move)


def test_a_forced_suicide_takes_its_own_chain_off():
    view = position(". X .\nO X .\nX . .", WHITE).force("A3").view()
    assert (view["board"], view["captures"]) == ([".X.", ".X.", "X.."], [2, 0])


def test_two_passes_count_the_board_as_it_stands():
    diagram = """
        . X . O .
        . X . O .
        . X X O .
        . X O O X
        . X O . .
    """
    outcome = position(diagram, komi=0.5).play("pass").play(" PASS ").outcome
    assert (outcome.winner, outcome.scores, outcome.reason) == (0, (12, 6.5), "Black wins by 5.5")


def test_a_level_count_is_a_draw():
    assert Go(komi=0).start().play("pass").play("pass").outcome.winner is None


def test_resigning_is_accepted_but_not_listed():
    state = Go().start().play("E5")
    assert len(state.legal_moves(WHITE)) == 81
    assert "resign" not in state.legal_moves(WHITE)
    assert state.legal_moves(BLACK) == ()
    over = state.play("Resign")
    assert (over.to_move, over.outcome.winner) == ((), BLACK)
    assert over.resumed().to_move == (WHITE,)


@pytest.mark.parametrize(
    ("size", "stones", "points"),
    [
        (19, 3, "D4 Q16 D16"),
        (19, 6, "D4 Q16 D16 Q4 D10 Q10"),
        (19, 7, "D4 Q16 D16 Q4 D10 Q10 K10"),
        (19, 8, "D4 Q16 D16 Q4 D10 Q10 K4 K16"),
        (9, 5, "C3 G7 C7 G3 E5"),
    ],
)
def test_handicap_stones_stand_where_gtp_puts_them(size, stones, points):
    assert handicap_points(size, stones) == tuple(points.split())
    assert Go(size=size, handicap=stones).start().to_move == (WHITE,)


@pytest.mark.parametrize("spec", ["size=1", "size=20", "komi=nan", "size=8,handicap=5", "dead=no"])
def test_impossible_games_are_refused(spec):
    with pytest.raises(SpecError):
        make_game(f"go:{spec}")


def test_a_hosted_game_removes_dead_stones():
    assert make_game(make_hosted_game("go").spec).dead == "remove"


def test_a_state_never_changes_and_survives_pickling():
    state = position(KO)
    before = state.view()
    for change in state.play("C3"), state.with_mover(WHITE), state.with_stones(empty=["B3"]):
        assert change.view() != before
    assert state.view() == before == pickle.loads(pickle.dumps(state)).view()


def test_liberties_match_a_flood_fill():
    state, dice = Go(size=7).start(), random.Random(1)
    for _ in range(60):
        state = state.force(dice.choice(state.legal_moves(state.seat))).resumed()
        colours = state.board["colour"]
        for stone in grid(7)[state.stones > 0].tolist():
            chain, border = set(), {stone}
            while grown := {point for point in border if colours[point] == colours[stone]} - chain:
                chain |= grown
                border = {point + side for point in chain for side in SIDES}
            expected = sum(colours[point] == 0 for point in border)
            assert liberties(state.board, stone, 99) == expected
            assert liberties(state.board, stone, 3) == min(expected, 3)


def test_random_keeps_its_eyes_and_passes_only_when_it_must():
    state = position(". X .\nX X X\nX X X")
    assert make_player("random", state.game).policy(state) == {"pass": 1}
    game = Go(size=5)
    match = play_match(game, [make_player("random", game, seat, seat) for seat in (0, 1)], 0)
    assert sum(match.outcome.scores) == 25 + game.komi
