"""Tic-tac-toe on strings of `.XO`, which shares nothing with the code under test."""

from functools import cache
from itertools import zip_longest

from outread import make_game

LINES = ["123", "456", "789", "147", "258", "369", "159", "357"]
EMPTY = "." * 9


def mover(board):
    return "XO"[board.count("X") > board.count("O")]


def is_won(board):
    return any({board[int(cell) - 1] for cell in line} in ({"X"}, {"O"}) for line in LINES)


@cache
def children(board):
    if is_won(board):
        return {}
    free = [cell for cell in range(9) if board[cell] == "."]
    return {str(cell + 1): board[:cell] + mover(board) + board[cell + 1 :] for cell in free}


@cache
def value(board):
    """1, 0 or -1, for the side to move."""
    if is_won(board):
        return -1
    return max((-value(child) for child in children(board).values()), default=0)


def best_moves(board):
    return {move for move, child in children(board).items() if -value(child) == value(board)}


@cache
def open_states():
    """Every board that has a move to make, and the game's state after the same moves."""
    states = {EMPTY: make_game("tictactoe").start()}
    for board in (queue := [EMPTY]):
        for move, child in children(board).items():
            if children(child) and child not in states:
                states[child] = states[board].play(move)
                queue.append(child)
    return states


def endings(player, mark, board=EMPTY):
    """For every game that a rival can get out of the player: whether the player lost it."""
    if not children(board):
        return [is_won(board) and mover(board) == mark]
    moves = [player.choose(open_states()[board])] if mover(board) == mark else children(board)
    return [lost for move in moves for lost in endings(player, mark, children(board)[move])]


def position(diagram, line=3):
    rows = ["".join(row.split()) for row in diagram.strip().replace("/", "\n").splitlines()]
    state = make_game(f"tictactoe:rows={len(rows)},columns={len(rows[0])},line={line}").start()
    cells = [[str(n) for n, mark in enumerate("".join(rows), 1) if mark == side] for side in "XO"]
    for pair in zip_longest(*cells):
        for move in filter(None, pair):
            state = state.play(move)
    return state
