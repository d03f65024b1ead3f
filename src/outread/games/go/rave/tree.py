"""The kernels of Monte Carlo tree search with RAVE (Gelly and Silver, 2011).

Nodes lie in one array, a node's children side by side. Threads share the tree without locks: each
allocates from a slice of its own, and a count lost to a race is just one playout fewer.
"""

from typing import Any, NamedTuple, TypeAlias

import numpy as np

from outread.core.arrays import Array, Ints
from outread.core.kernels import kernel, leaf_kernel, wide
from outread.games.go import board as boards
from outread.games.go.board import EMPTY, PASS, POINTS, Board, other, point_at, sign_of
from outread.games.go.playouts.policies import Playout, final_owner, play_heavy
from outread.games.go.rave.priors import prior_of

RAVE_EQUIVALENCE = 3000
"""The visits at which a move's own results weigh as much as its all-moves-as-first results."""
EXPAND_AFTER = 4
DEEPEST = 200
PASS_PRIOR = 10
MARGIN_WEIGHT = 0.02
"""The part of a result that depends on the margin, so that a decided game is still played well."""

NODE = np.dtype(
    [
        ("visits", np.float64),
        ("wins", np.float64),  # For the side that played `move`.
        ("amaf_visits", np.float64),
        ("amaf_wins", np.float64),
        ("prior_visits", np.float32),
        ("prior_wins", np.float32),
        ("first_child", np.int32),  # 0 for a leaf. The last child is the pass.
        ("move", np.int32),
    ],
    align=True,
)

WORKER = np.dtype(
    (
        np.record,
        [
            ("free", np.int64),  # Its slice of the nodes.
            ("end", np.int64),
            ("playouts", np.int64),  # These three sum what it saw, for Black.
            ("lead", np.float64),
            ("ownership", np.int64, POINTS),
            ("path", np.int32, DEEPEST + 1),
            ("first_player", np.int8, POINTS),
        ],
    ),
    align=True,
)
Worker: TypeAlias = Any
"""A record of type `WORKER`."""


class Task(NamedTuple):
    """What a thread searches. `seen` has `known` hashes from the game, then room for a path's."""

    nodes: Array
    root: int
    boards: Array  # The root's, one to play on, and a spare.
    seen: Ints
    known: int
    komi: float
    passes_end: bool


@leaf_kernel
def simulate(task: Task, worker: Worker, playout: Playout, count: int) -> None:
    for _ in range(count):
        task.boards[1] = task.boards[0]
        board = task.boards[1]
        depth = _descend(task, worker, board)
        if task.passes_end and board.passes >= 2:
            playout.length = 0
            lead = boards.area_lead(board) - task.komi
            _tally(worker, board)
        else:
            play_heavy(board, playout)
            lead = _tally(worker, board) - task.komi
        worker.lead += lead
        worker.playouts += 1
        margin = MARGIN_WEIGHT * min(abs(lead) / board.size**2, 1.0)
        _back_up(task, worker, playout, depth, 0.5 + np.sign(lead) * (0.5 - MARGIN_WEIGHT + margin))


@leaf_kernel
def _descend(task: Task, worker: Worker, board: Board) -> int:
    nodes, node, depth = task.nodes, task.root, 0
    worker.path[0] = node
    while depth < DEEPEST and board.passes < 2:
        if not nodes[node].first_child:
            if depth and nodes[node].visits < EXPAND_AFTER:
                break
            expand(task, worker, board, node, depth)
            if not nodes[node].first_child:
                break
        node = _select(nodes, wide(nodes[node].first_child))
        move = wide(nodes[node].move)
        if move != PASS and not boards.is_legal(board, move):
            break  # Another thread has not finished writing this node.
        nodes[node].visits += 1  # A loss until the result is in, which steers other threads away.
        boards.play(board, move)
        task.seen[task.known + depth] = board.hash
        depth += 1
        worker.path[depth] = node
    return depth


@leaf_kernel
def _select(nodes: Array, child: int) -> int:
    best, best_value = child, -1.0
    while True:
        node = nodes[child]
        visits = node.visits + node.prior_visits
        # The blend of the two means, multiplied out to need one division.
        own_weight = 1.0 + node.amaf_visits * (1.0 / RAVE_EQUIVALENCE)
        wins = (node.wins + node.prior_wins) * own_weight + node.amaf_wins
        value = wins / (visits * own_weight + node.amaf_visits)
        if value > best_value:
            best, best_value = child, value
        if node.move == PASS:
            return best
        child += 1


@leaf_kernel
def expand(task: Task, worker: Worker, board: Board, parent: int, depth: int) -> None:
    """Give a node its children, if there is room: every legal move but filling an eye."""
    first = worker.free
    if first + board.empty_count + 1 > worker.end:
        return
    seen, spare = task.seen[: task.known + depth], task.boards[2:]
    for index in range(board.empty_count):
        point = wide(board.empties[index])
        if boards.is_eye(board, point, board.mover) or not boards.is_legal(board, point):
            continue
        if not boards.repeats(board, point, seen):
            wins, losses = prior_of(board, point, spare)
            _add_node(task.nodes, worker, point, wins, losses)
    ends_game = task.passes_end and board.passes == 1
    if ends_game and (boards.area_lead(board) - task.komi) * sign_of(board.mover) > 0:
        _add_node(task.nodes, worker, PASS, PASS_PRIOR, 0)
    else:
        _add_node(task.nodes, worker, PASS, 0, PASS_PRIOR)
    task.nodes[parent].first_child = first


@leaf_kernel
def _add_node(nodes: Array, worker: Worker, move: int, wins: int, losses: int) -> None:
    node = nodes[worker.free]
    node.move, node.prior_wins, node.prior_visits = move, wins, wins + losses
    worker.free += 1


@leaf_kernel
def _tally(worker: Worker, board: Board) -> int:
    lead = 0
    for row in range(board.size):
        for point in range(point_at(row, 0), point_at(row, 0) + board.size):
            owner = final_owner(board, point)
            worker.ownership[point] += owner
            lead += owner
    return lead


@leaf_kernel
def _back_up(task: Task, worker: Worker, playout: Playout, depth: int, black_result: float) -> None:
    """Credit the path, and beside it each move that the same side was first to play later on."""
    nodes, first_player = task.nodes, worker.first_player
    for point in range(POINTS):
        first_player[point] = EMPTY
    mover = task.boards[0].mover
    if (depth + playout.length) % 2:
        mover = other(mover)
    for index in range(playout.length - 1, -1, -1):
        mover = other(mover)
        first_player[playout.moves[index]] = mover
    for level in range(depth, 0, -1):
        mover = other(mover)
        result = 0.5 + sign_of(mover) * (black_result - 0.5)
        nodes[worker.path[level]].wins += result
        first_player[nodes[worker.path[level]].move] = mover
        child = nodes[worker.path[level - 1]].first_child
        while nodes[child].move != PASS:
            played = first_player[nodes[child].move] == mover
            nodes[child].amaf_visits += played
            nodes[child].amaf_wins += played * result
            child += 1


@leaf_kernel
def last_child(nodes: Array, parent: int) -> int:
    child: int = nodes[parent].first_child
    while nodes[child].move != PASS:
        child += 1
    return child


@leaf_kernel
def copy_subtree(nodes: Array, root: int, target: Array, room: int) -> int:
    """Copy breadth first, up to `room` nodes, with the root at 0. Returns how many there are."""
    target[0] = nodes[root]
    done, count = 0, 1
    while done < count:
        first, target[done].first_child = target[done].first_child, 0
        if first and count + POINTS <= room:
            target[done].first_child = count
            while True:
                target[count] = nodes[first]
                count, first = count + 1, first + 1
                if target[count - 1].move == PASS:
                    break
        done += 1
    return count


@kernel
def best_line(nodes: Array, node: int) -> Ints:
    """A node's move, and the most visited moves after it."""
    line, length = np.empty(DEEPEST + 1, np.int64), 0
    while node and length <= DEEPEST:
        line[length] = nodes[node].move
        length += 1
        parent, node, most = node, 0, 1.0
        if nodes[parent].first_child:
            for child in range(nodes[parent].first_child, last_child(nodes, parent) + 1):
                if nodes[child].visits > most:
                    node, most = child, nodes[child].visits
    return line[:length]
