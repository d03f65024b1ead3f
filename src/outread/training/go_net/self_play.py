"""Many games played in step, so that each call to the network has a leaf from every one."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from outread.core.arrays import Floats, Ints
from outread.core.seeds import derive_seed, generator
from outread.games.go import board as boards
from outread.games.go.net import tree
from outread.games.go.net.evaluations import MOST_MOVES, Batch, new_batch
from outread.games.go.net.network import Network
from outread.games.go.net.tree import ROOT
from outread.training.go_net import gumbel
from outread.training.go_net.samples import USUAL_KOMI, Logbook, Samples, draw_komi, joined

OPENING_NOISE = 2.0
"""A game opens with a few moves drawn from the bare policy at this temperature, for variety."""


class Job(NamedTuple):
    """Games between two ONNX models, Black's first. One model plays itself."""

    models: Sequence[bytes]
    size: int
    games: int
    simulations: int
    seed: int


class Evaluator(NamedTuple):
    network: Network
    batch: Batch


@dataclass
class GameInPlay:
    """One of the games."""

    board: boards.Board
    seen: list[int]
    logbook: Logbook
    opening: int

    @property
    def over(self) -> bool:
        return bool(
            self.board["passes"] >= 2 or self.board["moves"] >= longest_game(self.board["size"])
        )


def longest_game(size: int) -> int:
    return 2 * size * size


def self_play(job: Job) -> Samples:
    return joined(
        table.logbook.samples(table.board) for table in GameBatch(job, exploring=True).play()
    )


def black_wins(job: Job) -> int:
    tables = GameBatch(job, exploring=False).play()
    return sum(boards.area_lead(table.board) > USUAL_KOMI for table in tables)


class GameBatch:
    """A job's games. Unless `exploring`, they have the usual komi and only their openings vary."""

    def __init__(self, job: Job, *, exploring: bool) -> None:
        self.exploring = exploring
        self.rng = generator(job.seed, "games")
        self.schedule = gumbel.halving_schedule(job.simulations)
        self.forest = tree.new_forest(job.games, (job.simulations + 2) * MOST_MOVES, job.games)
        self.sides = [
            Evaluator(
                Network(model), new_batch(job.size, job.games, derive_seed(job.seed, "symmetries"))
            )
            for model in job.models
        ]
        self.tables = [
            GameInPlay(
                board=boards.new_board(job.size),
                seen=[0],
                logbook=Logbook(job.size, draw_komi(self.rng) if exploring else USUAL_KOMI),
                opening=int(self.rng.integers(job.size * 2 // 3)),
            )
            for _ in range(job.games)
        ]

    def play(self) -> list[GameInPlay]:
        move = 0
        while playing := [number for number, table in enumerate(self.tables) if not table.over]:
            studied = [
                number
                for number in playing
                if move >= self.tables[number].opening
                and self.tables[number].logbook.worth_studying(self.rng)
            ]
            noise = self.rng.gumbel(size=(len(self.tables), MOST_MOVES)) * self.exploring
            self._search(
                self.sides[move % len(self.sides)],
                np.array(playing),
                np.array(studied, np.int64),
                noise,
            )
            for number in playing:
                self._move(number, noise[number], studied=number in studied)
            move += 1
        return self.tables

    def _search(self, side: Evaluator, playing: Ints, studied: Ints, noise: Floats) -> None:
        for number in playing:
            table = self.tables[number]
            self.forest.plant(number, table.board, np.array(table.seen), table.logbook.komi)
        gumbel.open_roots(self.forest, side.batch, playing)
        side.network.answer(self.forest, side.batch)
        gumbel.strike_repeats(self.forest, playing)
        for visits in self.schedule:
            gumbel.simulate_each(self.forest, side.batch, studied, noise, visits)
            side.network.answer(self.forest, side.batch)

    def _move(self, number: int, noise: Floats, *, studied: bool) -> None:
        table, nodes = self.tables[number], self.forest.nodes[number]
        children = self.forest.children(number)
        if studied:
            chosen = nodes[gumbel.best_child(nodes, noise, self.schedule[-1] + 1)]
            logits = gumbel.improved_logits(nodes)
            odds = np.exp(logits - logits.max())
            best = nodes[gumbel.best_child(nodes, 0 * noise, self.schedule[-1] + 1)]
            table.logbook.note(table.board, best["chance"], best["lead"])
            table.logbook.study(table.board, children["point"], odds / odds.sum())
        else:
            heat = OPENING_NOISE if table.board["moves"] < table.opening else 0.0
            noise = heat * self.rng.gumbel(size=MOST_MOVES)
            noise[0] = 0  # Luck must not make it pass.
            chosen = nodes[gumbel.best_child(nodes, noise, 0)]
            table.logbook.note(table.board, 1 - nodes[ROOT]["chance"], -nodes[ROOT]["lead"])
        boards.play(table.board, int(chosen["point"]))
        table.seen.append(table.board["hash"])
