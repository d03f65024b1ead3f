"""Go positions drawn as text."""

from outread.games.go.points import COLUMNS
from outread.games.go.rules import Go

BLACK, WHITE = 0, 1

# Black has 35 points. White has 44, seven of them in the seki at the top.
SEKI = """
    . X X X . O X . .
    O O O O O O X . .
    X X X X X X X . .
    . . . . . . . X X
    X X X X X X X X O
    O O O O O O O O O
    . . . . . . . . .
    . . O . . . O . .
    . . . . . . . . .
"""


def marked(diagram, marks):
    """The names of the points that a diagram draws with one of `marks`."""
    rows = [line.split() for line in diagram.strip().splitlines()]
    return {
        f"{COLUMNS[column]}{len(rows) - top}"
        for top, row in enumerate(rows)
        for column, mark in enumerate(row)
        if mark in marks
    }


def position(diagram, to_move=BLACK, **options):
    """`X` is Black and `O` White; a test may draw some stones as `x` and `o` to point at them."""
    start = Go(size=len(diagram.strip().splitlines()), **options).start()
    stones = start.with_stones(black=marked(diagram, "Xx"), white=marked(diagram, "Oo"))
    return stones.with_mover(to_move)
