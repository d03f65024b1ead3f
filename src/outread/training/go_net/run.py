"""A training run, a generation at a time: play, learn, and promote the result if it wins.

All of it lives in one folder, which is brought up to date after each generation:

    games/NNNNN.npz   the samples of each generation
    checkpoint.npz    the weights being trained, the best model, and the history
    best.npz          the best network, for `net:weights=`
    strength.png      its strength against the games played
"""

import time
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch

from outread.core.archives import ArchiveFormat
from outread.core.errors import BadFile
from outread.core.files import MEGABYTE
from outread.core.seeds import derive_seed, generator
from outread.games.go.net.features import symmetries
from outread.games.go.net.network import MODEL_KEY, NETWORK_FILE
from outread.training.go_net.export import export
from outread.training.go_net.history import Generation, elo_gain, plot_strength
from outread.training.go_net.learner import BATCH, Learner
from outread.training.go_net.model import Model, Shape
from outread.training.go_net.rave_games import rave_games
from outread.training.go_net.samples import Samples, joined
from outread.training.go_net.self_play import Job, black_wins, self_play

CHECKPOINT = ArchiveFormat("outread-go-checkpoint", 1, limit=1024 * MEGABYTE)
GAMES_FILE = ArchiveFormat("outread-go-games", 1, limit=4096 * MEGABYTE)

GAMES_PER_JOB = 64
GATE_SIMULATIONS = 8
CALIBRATION_POSITIONS = 256
FEWEST_GENERATIONS, WINDOW = 3, 0.4
"""It learns from the latest generations: this many, or this share of all so far."""
RAVE_REUSE = 2
"""How much more the first generation is learnt from, since its games are slow to play."""


@dataclass(frozen=True)
class Recipe:
    """How to train. Any of it may change when a run is resumed."""

    games: int
    simulations: int
    gate_games: int
    reuse: float
    rate: float
    seed: int


class Run:
    def __init__(
        self, folder: Path, size: int, shape: Shape, recipe: Recipe, start: Path | None = None
    ) -> None:
        """Resume the run in `folder`; or begin one, from the network in `start` or from nothing.

        A run keeps the board that it began with, and a network keeps its shape.
        """
        self.folder, self.recipe = folder, recipe
        self.size, self.history, self.best = size, list[Generation](), b""
        checkpoint = folder / "checkpoint.npz"
        if checkpoint.exists():
            self._load(CHECKPOINT, checkpoint)
        elif start:
            self._load(NETWORK_FILE, start)
            self.size = size
            self._save(promoted=self.best)
        else:
            with torch.random.fork_rng():
                torch.manual_seed(derive_seed(recipe.seed, "weights"))
                self.learner = Learner(Model(shape))

    def _load(self, kind: ArchiveFormat, path: Path) -> None:
        header, arrays = kind.read(path)
        try:
            self.size, self.best = header["size"], arrays[MODEL_KEY].tobytes()
            self.history = [Generation(**each) for each in header["history"]]
            self.learner = Learner(Model(Shape(*header["shape"])))
            self.learner.fill(arrays, self.history[-1].steps)
        except (LookupError, RuntimeError, TypeError) as error:
            raise BadFile(f"{path}: the file is damaged; training cannot go on from it") from error

    def advance(self, executor: Executor, report: Callable[[float], None]) -> Generation:
        """Run one generation. `report` is told each share of it that is done."""
        began, number = time.monotonic(), len(self.history) + 1
        fresh = self._play(number, executor, lambda share: report(share / 2))
        played = time.monotonic()
        rng = generator(self.recipe.seed, "learning", number)
        losses = self._learn(number, len(fresh.komi), rng, lambda share: report(share / 2))
        rows = rng.integers(len(fresh.komi), size=CALIBRATION_POSITIONS)
        candidate = export(
            self.learner.average, fresh.planes(rows, symmetries(self.size)[rows % 8])
        )
        learnt = time.monotonic()
        share = self._gate(number, candidate, executor) if self.best else None
        last = self.history[-1] if self.history else None
        generation = Generation(
            number=number,
            games=(last.games if last else 0) + self.recipe.games,
            steps=self.learner.steps,
            losses=losses,
            gate=share,
            elo=(last.elo if last else 0) + elo_gain(share),
            seconds={
                "playing": played - began,
                "learning": learnt - played,
                "gate": time.monotonic() - learnt,
            },
        )
        self.history.append(generation)
        self._save(candidate if generation.promoted else None)
        return generation

    def _play(self, number: int, executor: Executor, report: Callable[[float], None]) -> Samples:
        if (path := self._games_path(number)).exists():
            return self._read_games(number)
        games, seed = self.recipe.games, derive_seed(self.recipe.seed, "games", number)
        futures = (
            executor.submit(
                self_play, Job([self.best], self.size, count, self.recipe.simulations, job_seed)
            )
            if self.best
            else executor.submit(rave_games, self.size, count, job_seed)
            for count, job_seed in _jobs(games, seed)
        )
        submitted = []
        for future in futures:
            future.add_done_callback(lambda _: report(GAMES_PER_JOB / games))
            submitted.append(future)
        samples = joined(future.result() for future in submitted)
        GAMES_FILE.write(path, {}, samples._asdict())
        return samples

    def _learn(
        self, number: int, fresh: int, rng: np.random.Generator, report: Callable[[float], None]
    ) -> dict[str, float]:
        oldest = number - max(FEWEST_GENERATIONS, round(WINDOW * number))
        kept = [each for each in range(number, oldest, -1) if self._games_path(each).exists()]
        window = joined(map(self._read_games, kept))
        steps = int(self.recipe.reuse * (1 if self.best else RAVE_REUSE) * fresh / BATCH) + 1
        totals: Counter[str] = Counter()
        for _ in range(steps):
            totals.update(self.learner.step(window, self.recipe.rate, rng))
            report(1 / steps)
        return {name: total / steps for name, total in totals.items()}

    def _gate(self, number: int, candidate: bytes, executor: Executor) -> float:
        """The candidate's share of games against the best, half of them with each colour."""
        half, seed = self.recipe.gate_games // 2, derive_seed(self.recipe.seed, "gate", number)
        as_black, as_white = (
            [
                executor.submit(
                    black_wins, Job(models, self.size, count, GATE_SIMULATIONS, job_seed)
                )
                for count, job_seed in _jobs(half, seed)
            ]
            for models in ([candidate, self.best], [self.best, candidate])
        )
        wins = sum(f.result() for f in as_black) + half - sum(f.result() for f in as_white)
        return wins / (2 * half)

    def _save(self, promoted: bytes | None) -> None:
        self.best = promoted or self.best
        header = {
            "size": self.size,
            "shape": self.learner.model.shape,
            "history": [asdict(generation) for generation in self.history],
        }
        model = {MODEL_KEY: np.frombuffer(self.best, np.uint8)}
        if promoted:
            NETWORK_FILE.write(
                self.folder / "best.npz", header, self.learner.average.arrays() | model
            )
        CHECKPOINT.write(self.folder / "checkpoint.npz", header, self.learner.arrays() | model)
        plot_strength(self.history, self.folder / "strength.png")

    def _games_path(self, number: int) -> Path:
        return self.folder / "games" / f"{number:05}.npz"

    def _read_games(self, number: int) -> Samples:
        return Samples(**GAMES_FILE.read(self._games_path(number)).arrays)


def _jobs(games: int, seed: int) -> Iterator[tuple[int, int]]:
    """The size and the seed of each job, which do not depend on the number of workers."""
    for first in range(0, games, GAMES_PER_JOB):
        yield min(GAMES_PER_JOB, games - first), derive_seed(seed, first)
