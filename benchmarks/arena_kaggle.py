"""1,000-round matches between Kaggle agents, here and in `kaggle-environments`, in alternation.
Then they, and agents at the edges of the rules, play under Kaggle's in both, to compare who won.

    python -m benchmarks.arena_kaggle PYTHON

PYTHON is an interpreter that has `kaggle-environments`. Neither side's imports are timed. Outread's
first match also starts the bots' two processes, and is shown apart.
"""

import json
import tempfile
import time
from collections import Counter
from itertools import product
from pathlib import Path
from statistics import median

import typer

from outread import make_game
from outread.arena.executors import open_executor
from outread.arena.rules import Rules
from outread.arena.series import Pairing
from outread.bridges.processes.lines import LineProcess
from outread.cli.output import show_table

ROUNDS = 1_000
PEER_SECONDS = 120

AGENTS = {
    "copy": "def agent(obs, conf):\n    return obs.lastOpponentAction if obs.step else 0\n",
    "squares": "def agent(obs):\n    return obs['step'] ** 2 // 7 % 3\n",
    "counts": (
        "seen = [0, 0, 0]\n"
        "def agent(obs, conf):\n"
        "    if obs.step:\n"
        "        seen[obs.lastOpponentAction] += 1\n"
        "    return (seen.index(max(seen)) + 1 + (obs.reward < 0)) % conf.signs\n"
    ),
}
PAIRS = (("copy", "squares"), ("counts", "squares"), ("counts", "copy"))

EDGES = {
    "rock": "def agent(obs):\n    return 0\n",
    "leads_by_19": "def agent(obs):\n    return int(obs.step < 19)\n",
    "leads_by_20_at_the_end": "def agent(obs):\n    return int(obs.step >= 979)\n",
    "none": "def agent(obs):\n    return None if obs.step % 2 else 2\n",
    "raises": "def agent(obs):\n    return [1, 2][obs.step // 40]\n",
    "float": "def agent(obs):\n    return 1.0 if obs.step == 90 else 1\n",
    "numpy_int": "import numpy\ndef agent(obs):\n    return numpy.int64(1) if obs.step else 1\n",
    "bank": "import time\ndef agent(obs):\n    time.sleep(1.2 * (obs.step == 3))\n"
    "    return int(obs.remainingOverageTime < 60)\n",
    "sample": "from kaggle_environments.envs.rps.agents import statistical\n",
}
"""Agents at the edges of Kaggle's rules."""

PEER = """
import json, sys, time
from kaggle_environments import make
for line in sys.stdin:
    began = time.perf_counter()
    files, steps = json.loads(line)
    first, second = make("rps", {"episodeSteps": steps}).run(files)[-1]
    seconds = time.perf_counter() - began
    rewards = [-1e9 if each.reward is None else each.reward for each in (first, second)]
    points = 0.5 if rewards[0] == rewards[1] else float(rewards[0] > rewards[1])
    print("result", json.dumps([first.observation.reward, seconds, points]), flush=True)
"""


def theirs(peer: LineProcess, files: list[str], steps: int = ROUNDS + 1) -> list[float]:
    """The first agent's score, the seconds taken, and its points."""
    peer.send(json.dumps([files, steps]), PEER_SECONDS)
    while not (line := peer.read_line()).startswith("result "):
        pass
    return [*map(float, json.loads(line.removeprefix("result ")))]


def ours(pairing: Pairing) -> tuple[float, float]:
    began = time.perf_counter()
    (result,) = pairing.play_series(0)
    return result.margin, time.perf_counter() - began


def row(peer: LineProcess, folder: Path, names: tuple[str, str], matches: int) -> list[object]:
    files = [str(folder / f"{name}.py") for name in names]
    a, b = (f"kaggle:{file}" for file in files)
    pairing = Pairing(make_game(f"rps:rounds={ROUNDS}"), a, b, seed=0)
    with open_executor(1):
        _, first = ours(pairing)
        runs = [(*theirs(peer, files)[:2], *ours(pairing)) for _ in range(matches)]
    their_score, their_time, our_score, our_time = map(median, zip(*runs, strict=True))
    return [
        " against ".join(names),
        *(f"{score:+g}" for score in (their_score, our_score)),
        *(f"{1000 * seconds:.0f}" for seconds in (their_time, our_time, first)),
        f"{their_time / our_time:.1f}",
    ]


def agreement(peer: LineProcess, folder: Path) -> Counter[tuple[float, float]]:
    """How often each pair of results came up: the first agent's points there, and here."""
    rules = Rules(kaggle_rules=True)
    game, results = rules.make_game("rps"), Counter[tuple[float, float]]()
    with open_executor(1):
        for names in (
            *PAIRS,
            ("rock", "leads_by_19"),
            ("rock", "raises"),
            *product(EDGES, ["rock"]),
        ):
            files = [str(folder / f"{name}.py") for name in names]
            a, b = (f"kaggle:{file}" for file in files)
            (result,) = Pairing(game, a, b, seed=0, rules=rules).play_series(0)
            results[theirs(peer, files, steps=1_000)[2], result.points] += 1
    return results


def main(python: Path, matches: int = 5) -> None:
    peer = LineProcess([str(python), "-c", PEER], name="kaggle-environments")
    with tempfile.TemporaryDirectory() as folder:
        for name, source in (AGENTS | EDGES).items():
            Path(folder, f"{name}.py").write_text(source)
        rows = [row(peer, Path(folder), names, matches) for names in PAIRS]
        results = agreement(peer, Path(folder))
    peer.close()
    show_table(
        ["agents", "their score", "ours", "their ms", "ours", "our first", "times faster"],
        rows,
        title=f"Medians of {matches} matches of {ROUNDS:,} rounds",
    )
    show_table(
        ["their points", "ours", "matches"],
        [[*points, count] for points, count in sorted(results.items())],
        title="Under Kaggle's rules",
    )


if __name__ == "__main__":
    typer.run(main)
