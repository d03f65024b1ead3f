import pytest

from outread import IllegalMove, OutreadError, make_game
from outread.games.tictactoe.board import CLASSIC, board_of
from outread.games.tictactoe.network import Network
from tests.games.tictactoe.solver import children, is_won, mover, open_states, position


def test_every_position_has_the_moves_and_the_ending_that_it_should():
    for board, state in open_states().items():
        assert state.legal_moves("XO".index(mover(board))) == tuple(children(board))
        for move, child in children(board).items():
            outcome = state.play(move).outcome
            assert (outcome is None) == bool(children(child))
            if outcome:
                assert outcome.winner == ("XO".index(mover(board)) if is_won(child) else None)


def test_there_are_4520_open_positions_in_627_classes():
    positions = CLASSIC.open_positions()
    assert set(positions) == {state.position for state in open_states().values()}
    assert (len(positions), len(set(map(CLASSIC.canonical, positions)))) == (4520, 627)


@pytest.mark.parametrize(
    ("shape", "lines"), [((6, 7, 4), 69), ((15, 15, 5), 572), ((1, 5, 3), 3), ((5, 2, 4), 4)]
)
def test_boards_have_their_known_numbers_of_lines(shape, lines):
    assert len(set(board_of(*shape).masks)) == len(board_of(*shape).lines) == lines


@pytest.mark.parametrize(("shape", "count"), [((4, 4, 3), 8), ((3, 5, 3), 4), ((1, 4, 2), 2)])
def test_each_symmetry_takes_lines_to_lines(shape, count):
    board = board_of(*shape)
    lines = set(map(frozenset, board.lines))
    assert len(board.symmetries) == count
    for to in board.symmetries:
        assert {frozenset(to[cell] for cell in line) for line in lines} == lines


def test_a_line_does_not_wrap_round_the_edge():
    assert position(". . X X / X . . . / O O . .").outcome is None


def test_a_longer_line_wins_too():
    state = position("X X . X X / O O . O O").play("3")
    assert (state.outcome.winner, state.scores) == (0, (1, 0))
    assert state.view()["winning_cells"] == ["1", "2", "3", "4", "5"]


def test_the_board_is_drawn_with_its_free_cells_numbered():
    assert str(position("O . . / . X . / . . .")).splitlines() == [
        "[O]| 2 | 3",
        "---+---+---",
        " 4 |[X]| 6",
        "---+---+---",
        " 7 | 8 | 9",
    ]


@pytest.mark.parametrize(
    ("move", "cause"), [("5", "5 is taken by X"), ("0", "from 1 to 9"), ("10", "from 1 to 9")]
)
def test_a_bad_move_is_refused_with_its_cause(move, cause):
    with pytest.raises(IllegalMove, match=cause):
        make_game("tictactoe").start().play("5").play(move)


@pytest.mark.parametrize(
    ("options", "cause"),
    [("rows=16", "1 to 15"), ("columns=0", "1 to 15"), ("line=1", "2 to 15"), ("line=4", "fit")],
)
def test_an_impossible_board_is_refused(options, cause):
    with pytest.raises(OutreadError, match=cause):
        make_game(f"tictactoe:{options}")


def test_the_weights_are_the_papers_equation_1():
    assert Network(CLASSIC).weights.tolist() == [
        [1, 1, 1, -1, -1, -1, -1, -1, -1],
        [-1, -1, -1, 1, 1, 1, -1, -1, -1],
        [-1, -1, -1, -1, -1, -1, 1, 1, 1],
        [1, -1, -1, 1, -1, -1, 1, -1, -1],
        [-1, 1, -1, -1, 1, -1, -1, 1, -1],
        [-1, -1, 1, -1, -1, 1, -1, -1, 1],
        [1, -1, -1, -1, 1, -1, -1, -1, 1],
        [-1, -1, 1, -1, 1, -1, 1, -1, -1],
    ]


def test_net_is_the_cells_less_the_hamming_distance_move_after_move():
    board = board_of(4, 5, 3)
    outputs = Network(board).outputs(make_game("tictactoe").start().position)
    for cell in (7, 0, 19, 8, 12, 3, 13):
        outputs = outputs.after(cell)
        for marks, nets, counts in zip(
            outputs.position, outputs[2:], outputs.counts(), strict=True
        ):
            assert nets.tolist() == [20 - (marks ^ line).bit_count() for line in board.masks]
            assert counts.tolist() == [(marks & line).bit_count() for line in board.masks]
            assert nets.tolist() == outputs.network.net(marks).tolist()
