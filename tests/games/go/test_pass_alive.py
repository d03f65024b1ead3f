import numpy as np
import pytest

from outread.games.go import board as boards
from outread.games.go.board import BLACK, WHITE, grid
from outread.games.go.pass_alive import pass_alive_owners
from outread.games.go.points import name_of
from outread.games.go.rules import Go
from tests.games.go.diagrams import position


def owners_of(state):
    owners = pass_alive_owners(state.board)[grid(state.game.size)]
    return [" ".join(".XO"[owner] for owner in row) for row in owners[::-1]]


@pytest.mark.parametrize(
    ("diagram", "expected"),
    [
        pytest.param(
            [". X . X .", "X X X X .", ". . . . .", ". O O O O", ". O . . O"],
            ["X X X X .", "X X X X .", ". . . . .", ". . . . .", ". . . . ."],
            id="two eyes live and one does not",
        ),
        pytest.param(
            [". X . X O", "X X X O .", "O O O O .", ". . . . .", ". . . . ."],
            [". . . . ."] * 5,
            id="a false eye is none",
        ),
        pytest.param(
            ["O . X . X", ". . X X X", "X X X . .", ". . . . .", ". . . . ."],
            ["X X X X X", "X X X X X", "X X X . .", ". . . . .", ". . . . ."],
            id="a dead stone inside counts for the group",
        ),
        pytest.param(
            [". . X . X", ". . X X X", "X X X . .", ". . . . .", ". . . . ."],
            [". . . . ."] * 5,
            id="an eye with a point that touches no stone can be filled around it",
        ),
    ],
)
def test_what_lives_without_another_move(diagram, expected):
    assert owners_of(position("\n".join(diagram))) == expected


@pytest.mark.parametrize("seed", range(20))
def test_no_run_of_moves_by_the_rival_captures_a_pass_alive_stone(seed):
    rng, state = np.random.default_rng(seed), Go(size=6).start()
    while not pass_alive_owners(state.board).any():
        points = state.sensible_points
        state = state.force(name_of(rng.choice(points)) if len(points) else "pass")
    owners = pass_alive_owners(state.board)
    for colour, sign in ((BLACK, 1), (WHITE, -1)):
        board = boards.copy_of(state.board)
        safe = (owners == sign) & (board["colour"] == colour)
        for _ in range(300):
            board["mover"], board["ko"] = BLACK + WHITE - colour, boards.PASS
            if len(points := boards.legal_points(board, np.zeros(0, np.int64), True)):
                boards.play(board, int(rng.choice(points)))
            assert (board["colour"][safe] == colour).all()
