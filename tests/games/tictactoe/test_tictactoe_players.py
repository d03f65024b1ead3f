import random
from functools import cache

import pytest

from outread import IllegalMove, OutreadError, make_game, make_player, play_match
from outread.games.tictactoe.board import CLASSIC
from outread.games.tictactoe.look_ahead import LookAhead, best_of
from outread.games.tictactoe.network import network_of
from tests.games.tictactoe.solver import (
    EMPTY,
    LINES,
    best_moves,
    children,
    endings,
    is_won,
    mover,
    open_states,
    position,
)

GOMOKU = "tictactoe:rows=15,columns=15,line=5"
NETWORKS = ["hamming", "hamming-basic", "hamming-iterative"]


def player(spec, seed=0):
    return make_player(spec, "tictactoe", seed=seed)


def answer(spec, state, seed=0):
    return make_player(spec, state.game, state.seat, seed).choose(state)


def misplayed(bot):
    return [b for b, state in open_states().items() if bot.choose(state) not in best_moves(b)]


@pytest.mark.parametrize("spec", ["hamming", "minimax"])
def test_it_plays_a_best_move_in_all_4520_positions_and_so_never_loses(spec):
    assert len(open_states()) == 4520
    assert misplayed(player(spec)) == []
    assert not any(endings(player(spec), "X") + endings(player(spec), "O"))


def test_every_move_that_some_seed_could_choose_is_a_best_one():
    for board, state in open_states().items():
        scores = LookAhead(CLASSIC.canonical).scores(network_of(CLASSIC).outputs(state.position))
        assert {str(cell + 1) for cell in best_of(scores)} <= best_moves(board), board


def test_seeds_vary_the_choice_among_equal_moves():
    state = open_states()["....X...."]
    assert {answer("hamming", state, seed) for seed in range(30)} == set("1379")


def test_skipping_saves_nine_nodes_in_ten_and_changes_no_score():
    outputs = network_of(CLASSIC).outputs(open_states()[EMPTY].position)
    skipping, plain = LookAhead(CLASSIC.canonical), LookAhead(lambda _: object())
    assert skipping.scores(outputs) == plain.scores(outputs)
    assert plain.nodes >= 10 * skipping.nodes


@pytest.mark.parametrize("spec", NETWORKS)
def test_the_papers_two_results(spec):
    assert answer(spec, position("X X . / O O . / X . .")) == "6"
    assert answer(spec, position("O . X / . X . / . . .")) == "7"


def test_moving_first_the_basic_step_blocks_when_it_could_win():
    assert answer("hamming-basic", position("X X . / O O . / . . .")) == "6"


def test_with_no_neuron_to_follow_the_first_free_cell_is_taken():
    assert answer("hamming-basic", position("X O X / . X . / O X O")) == "4"


@pytest.mark.parametrize(("mark", "lost", "lines"), [("X", 9, 142), ("O", 41, 553)])
def test_the_basic_step_can_be_beaten_from_either_side(mark, lost, lines):
    results = endings(player("hamming-basic"), mark)
    assert (sum(results), len(results)) == (lost, lines)


@cache
def offers_by_the_text(board):
    """Each (Net, move) that rules 1 to 4 of the basic step arrive at, in order."""
    own = mover(board)
    rival = "XO"[own == "X"]
    found = []
    for side in (rival, own):
        for line in LINES:
            marks = [board[int(cell) - 1] for cell in line]
            net = sum((mark == side) == (str(n) in line) for n, mark in enumerate(board, 1))
            if "." in marks and marks.count(rival) == (2 if side == rival else 0):
                found.append((net, line[marks.index(".")]))
    return sorted(found, key=lambda offer: -offer[0])


def test_both_steps_follow_the_text_in_every_position():
    basic, iterative = player("hamming-basic"), player("hamming-iterative")
    skipping = player("hamming-iterative:symmetry=true")
    for board, state in open_states().items():
        offers = offers_by_the_text(board) or [(0, min(children(board)))]
        assert basic.choose(state) == offers[0][1]
        assert iterative.choose(state) == skipping.choose(state)

        wins = [move for _, move in offers if is_won(children(board)[move])]
        threatened = any(
            is_won(reply)
            for child in children(board).values()
            for reply in children(child).values()
        )
        sums = {}
        for net, move in offers:
            replies = map(offers_by_the_text, children(children(board)[move]).values())
            sums.setdefault(move, net + sum(found[0][0] for found in replies if found))
        expected = wins or [offers[0][1] if threatened else max(sums, key=sums.get)]
        assert iterative.choose(state) in expected, board
    assert skipping.nodes < iterative.nodes


def test_the_shipped_network_has_learnt_most_positions():
    assert len(misplayed(player("backprop"))) < 4520 * 0.03


@pytest.mark.parametrize(
    ("spec", "options", "cause"),
    [
        ("minimax", "rows=5,columns=5,line=4", "cannot solve a board of 25 cells"),
        ("backprop", "rows=4,columns=4", "plays only 3×3"),
        ("backprop", "line=2", "plays only 3×3"),
    ],
)
def test_a_board_beyond_a_player_is_refused_at_once(spec, options, cause):
    with pytest.raises(OutreadError, match=cause):
        make_player(spec, f"tictactoe:{options}")


def test_a_finished_game_has_no_move():
    with pytest.raises(IllegalMove, match="over"):
        player("hamming").choose(position("X X X / O O . / . . ."))


@pytest.mark.parametrize(
    ("options", "winner"),
    [("columns=4", 0), ("rows=4,columns=4,line=4", None), ("rows=1,columns=8", None)],
)
def test_minimax_reaches_the_known_results_of_other_boards(options, winner):
    game = make_game(f"tictactoe:{options}")
    players = [make_player("minimax", game, seat, seed=0) for seat in (0, 1)]
    assert play_match(game, players).outcome.winner == winner


def test_minimax_agrees_with_a_plain_search_on_another_board():
    def value(state):
        if state.outcome:
            return 0 if state.outcome.winner is None else -1
        return max(-value(state.play(move)) for move in state.legal_moves(state.seat))

    rng, game = random.Random(0), make_game("tictactoe:rows=4,columns=4,line=4")
    for _ in range(20):
        state = game.start()
        while state.to_move and state.marked < 10:
            state = state.play(rng.choice(state.legal_moves(state.seat)))
        if state.to_move:
            notes = make_player("minimax", game).reasons(state)["notes"]
            assert notes == {m: ["draw", "win", "loss"][-value(state.play(m))] for m in notes}


def played(moves):
    state = make_game(GOMOKU).start()
    for move in moves.split():
        state = state.play(move)
    return state


@pytest.mark.parametrize(
    ("moves", "good"),
    [
        pytest.param("1 211 2 212 4 213 5 214", {"3"}, id="takes a win before a block"),
        pytest.param("15 1 29 2 43 3 71", {"57"}, id="blocks a loss"),
        pytest.param("112 1 113 15 114", {"111", "115"}, id="stops an open three"),
        pytest.param("112 1 113 15 114 211", {"111", "115"}, id="makes an open four"),
    ],
)
def test_on_the_largest_board_it(moves, good):
    assert answer("hamming", played(moves)) in good


def test_it_sees_a_win_by_a_four_and_then_an_open_three():
    state = played("110 109 111 1 112 15 83 211 98 225")
    assert "sees a win" in make_player("hamming", GOMOKU).reasons(state)["summary"]


@pytest.mark.parametrize("seat", [0, 1])
def test_it_beats_the_papers_player_at_five_in_a_row(seat):
    game = make_game("tictactoe:rows=9,columns=9,line=5")
    specs = ["hamming", "hamming-basic"][:: -1 if seat else 1]
    players = [make_player(spec, game, index, seed=0) for index, spec in enumerate(specs)]
    assert play_match(game, players).outcome.winner == seat


@pytest.mark.parametrize("spec", [*NETWORKS, "minimax"])
@pytest.mark.parametrize(
    "options",
    [
        "rows=1,columns=12",
        "rows=5,columns=2",
        "line=2",
        "rows=4,columns=4,line=2",
        "rows=1,columns=2,line=2",
    ],
)
def test_odd_boards_are_played_to_the_end(spec, options):
    game = make_game(f"tictactoe:{options}")
    match = play_match(game, [make_player(spec, game, seat, seed=1) for seat in (0, 1)])
    assert not match.outcome.forfeit


def test_the_reasons_name_the_neuron_that_decided():
    reasons = player("hamming").reasons(position("O . X / . X . / . . ."))
    assert reasons["neuron"]["side"] == "rival"
    assert reasons["lines"][reasons["neuron"]["line"]] == [3, 5, 7]
    assert (reasons["move"], reasons["rival"]) == ("7", [6, 6, 4, 4, 6, 6, 6, 8])
