"""Tree search with RAVE, priors and heavy playouts. It keeps its tree from move to move."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from outread.core.arrays import Array
from outread.games.go.board import BOARD, POINTS, grid
from outread.games.go.engine import Analysis, Budget, Candidate, Engine, Playouts, Seconds, Threads
from outread.games.go.playouts.policies import new_playout
from outread.games.go.points import name_of, point_of
from outread.games.go.rave import tree
from outread.games.go.rave.tree import DEEPEST, MARGIN_WEIGHT, NODE, WORKER, Task
from outread.games.go.rules import Go, GoState

MOST_NODES = 2_000_000
"""96 MB, of which only the part in use is ever touched. A full tree goes on without growing."""
POINTS_A_BATCH = 5_000
"""Between looks at the clock: about two milliseconds of playouts, whatever the size."""
DOUBT = 8
"""Playouts that favour nobody, added to the ownership so that a few cannot make it look sure."""


class Rave(Engine):
    def __init__(
        self,
        game: Go,
        seat: int,
        seed: int,
        *,
        seconds: Seconds = None,
        threads: Threads = 1,
        playouts: Playouts = None,
    ) -> None:
        super().__init__(game, seat, seed, seconds=seconds, threads=threads, playouts=playouts)
        self._workers = np.zeros(threads, WORKER)
        self._top = self._searched = Go(size=2).start()
        self._nodes = np.zeros(1, NODE)
        self._plant(self._top, 0)
        self.analyse(self._top, playouts=1)  # Compiles now, and not on a move's time.

    def search(self, state: GoState, budget: Budget) -> Analysis:
        root = self._find_root(state)
        if state is not self._searched:
            self._searched = state
            for tally in ("playouts", "lead", "ownership"):
                self._workers[tally] = 0
        tasks = [self._task(state, root) for _ in self._workers]
        if not self._nodes[root]["first_child"]:
            tree.expand(tasks[0], self._workers[0], tasks[0].boards[0], root, 0)
        run = _Run(budget, self._children(root)["visits"], POINTS_A_BATCH // state.game.size**2)
        if self.threads == 1:
            run.work(tasks[0], self._workers[0], self.dice.seed())
        else:
            with ThreadPoolExecutor(self.threads) as pool:
                try:
                    seeds = [self.dice.seed() for _ in tasks]
                    list(pool.map(run.work, tasks, self._workers, seeds))
                finally:
                    run.stop()  # Or Ctrl-C would wait for the deadline.
        return self._analysis(state, root)

    def _find_root(self, state: GoState) -> int:
        """The node of `state`. What lies above is kept only while it is one move up."""
        moves = state.moves_since(self._top)
        node = None if moves is None else self._follow(moves, state.game.size)
        if moves is None or node is None:
            self._nodes = np.zeros(1, NODE)
            return self._plant(state, 0)
        crowded = (self._workers["end"] - self._workers["free"]).min() < POINTS
        return self._plant(state, node) if len(moves) > 1 or (moves and crowded) else node

    def _follow(self, moves: tuple[str, ...], size: int) -> int | None:
        node = 0
        for move in moves:
            if not (first := int(self._nodes[node]["first_child"])):
                return None
            (found,) = np.nonzero(self._children(node)["move"] == point_of(move, size))
            if not len(found):
                return None
            node = first + int(found[0])
        return node

    def _plant(self, state: GoState, node: int) -> int:
        """Keep only the tree under `node`, and share out the room that is left."""
        nodes = np.zeros(MOST_NODES, NODE)
        kept = tree.copy_subtree(self._nodes, node, nodes, MOST_NODES // 2)
        bounds = np.linspace(kept, MOST_NODES - 1, self.threads + 1).astype(np.int64)
        self._workers["free"], self._workers["end"] = bounds[:-1], bounds[1:]
        self._nodes, self._top = nodes, state
        return 0

    def _task(self, state: GoState, root: int) -> Task:
        boards = np.zeros(3, BOARD)
        boards[0] = state.board
        seen = np.concatenate([state.seen, np.zeros(DEEPEST, np.int64)])
        passes_end = state.game.dead == "capture"
        return Task(self._nodes, root, boards, seen, len(state.seen), state.game.komi, passes_end)

    def _children(self, node: int) -> Array:
        first = self._nodes[node]["first_child"]
        return self._nodes[first : tree.last_child(self._nodes, node) + 1]

    def _analysis(self, state: GoState, root: int) -> Analysis:
        children, first = self._children(root), int(self._nodes[root]["first_child"])
        visits = children["visits"]
        results = children["wins"] / np.maximum(visits, 1)
        chances = np.clip((results - MARGIN_WEIGHT) / (1 - 2 * MARGIN_WEIGHT), 0, 1).tolist()
        priors = children["prior_wins"] / children["prior_visits"]
        priors = (priors / (priors.sum() or 1)).tolist()
        candidates = []
        for index in np.lexsort((-results, -visits))[: np.count_nonzero(visits)].tolist():
            line = tuple(map(name_of, tree.best_line(self._nodes, first + index).tolist()))
            candidates.append(
                Candidate(line[0], int(visits[index]), chances[index], priors[index], line)
            )
        playouts = int(self._workers["playouts"].sum())
        lead = float(self._workers["lead"].sum()) / playouts
        ownership = self._workers["ownership"].sum(axis=0)[grid(state.game.size)]
        return Analysis(
            chance=candidates[0].chance,
            lead=-lead if state.seat else lead,
            visits=int(visits.sum()),
            candidates=tuple(candidates),
            ownership=ownership / (playouts + DOUBT),
        )


class _Run:
    """Hands out one budget to the threads, a batch of playouts at a time."""

    def __init__(self, budget: Budget, visits: Array, batch: int) -> None:
        self.budget, self.visits, self.batch = budget, visits, batch
        self.start, self.handed_out = time.perf_counter(), 0
        self.lock = threading.Lock()

    def work(self, task: Task, worker: tree.Worker, seed: int) -> None:
        playout = new_playout(seed)
        while count := self._next_batch():
            tree.simulate(task, worker, playout, count)

    def stop(self) -> None:
        self.budget = self.budget._replace(playouts=0)

    def _next_batch(self) -> int:
        with self.lock:
            left = self.budget.playouts - self.handed_out
            if left <= 0 or (self.handed_out and self._is_over(left)):
                return 0
            count = min(self.batch, left)
            self.handed_out += count
            return count

    def _is_over(self, left: float) -> bool:
        now = time.perf_counter()
        if now >= self.budget.deadline:
            return True
        if not self.budget.decisive:
            return False
        left = min(left, self.handed_out * (self.budget.deadline - now) / (now - self.start))
        *others, most = np.sort(self.visits)[-2:]
        return not others or bool(most - others[0] > left)
