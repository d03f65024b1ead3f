"""What the search believes of a move before trying it, as games already won and lost."""

from outread.core.arrays import Array
from outread.core.kernels import leaf_kernel
from outread.games.go.board import (
    BLACK,
    PASS,
    SIDES,
    STRIDE,
    WHITE,
    Board,
    first_contact,
    in_atari,
    point_at,
)
from outread.games.go.playouts.patterns import is_good_shape
from outread.games.go.tactics import counter_capture, ladder_works, self_atari, two_liberties

EVEN = 5
SHAPE = 10
CAPTURE_ONE, CAPTURE_MANY = 15, 30
ATARI, LADDER = 5, 20
SELF_ATARI = 15
BY_DISTANCE = (0, 10, 8, 4)
"""Wins for a move this many steps from the last one."""
FIRST_LINE = 10
OPEN_AREA = 12
OPEN_RADIUS = 3


@leaf_kernel
def prior_of(board: Board, point: int, spare: Array) -> tuple[int, int]:
    """The wins and losses that a legal move starts with. `spare[0]` is played on."""
    wins, losses = _tactical_prior(board, point, spare)
    tactical = wins > 0
    stones = self_atari(board, point, board.mover)
    if stones:
        return EVEN, EVEN + SELF_ATARI * min(stones, 2)
    if is_good_shape(board, point):
        wins += SHAPE
    distance = _distance_from_last(board, point)
    if not losses and distance < len(BY_DISTANCE):
        wins += BY_DISTANCE[distance]
    row, column = point // STRIDE - 1, point % STRIDE - 1
    line = 1 + min(row, column, board.size - 1 - row, board.size - 1 - column)
    if line <= 4 and _is_open(board, row, column):
        if line <= 2:
            losses += OPEN_AREA * (3 - line)
        else:
            wins += OPEN_AREA
    elif line == 1 and not tactical:
        losses += FIRST_LINE
    return EVEN + wins, EVEN + losses


@leaf_kernel
def _tactical_prior(board: Board, point: int, spare: Array) -> tuple[int, int]:
    wins = losses = 0
    for side in SIDES:
        stone = point + side
        head = board.head[stone]
        if not head or first_contact(board, point, head) != stone:
            continue
        ours = board.colour[stone] == board.mover
        if not in_atari(board, stone):
            if not ours and two_liberties(board, stone)[1] != PASS:
                wins += LADDER if ladder_works(board, point, stone, spare) else ATARI
        elif (
            ours
            and counter_capture(board, stone) == PASS
            and ladder_works(board, point, stone, spare)
        ):
            losses += LADDER
        else:
            wins += CAPTURE_ONE if board.stones[head] == 1 else CAPTURE_MANY
    return wins, losses


@leaf_kernel
def _distance_from_last(board: Board, point: int) -> int:
    """Steps along the lines, with every liberty of the last move's chain one step away."""
    last = board.last
    if last == PASS:
        return len(BY_DISTANCE)
    if board.head[last] and first_contact(board, point, board.head[last]) != PASS:
        return 1
    return int(abs(point // STRIDE - last // STRIDE) + abs(point % STRIDE - last % STRIDE))


@leaf_kernel
def _is_open(board: Board, row: int, column: int) -> bool:
    for near_row in range(max(row - OPEN_RADIUS, 0), min(row + OPEN_RADIUS + 1, board.size)):
        reach = OPEN_RADIUS - abs(near_row - row)
        for near_column in range(max(column - reach, 0), min(column + reach + 1, board.size)):
            if BLACK <= board.colour[point_at(near_row, near_column)] <= WHITE:
                return False
    return True
