"""1,000-round matches between Kaggle agents, here and in `kaggle-environments`, in alternation.

    python -m benchmarks.arena_kaggle PYTHON

PYTHON is an interpreter that has `kaggle-environments`. Neither side's imports are timed. Outread's
first match also starts the bots' two processes, and is shown apart.
"""

import json
import tempfile
import time
from pathlib import Path
from statistics import median

import typer

from outread import make_game
from outread.arena.executors import open_executor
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

PEER = f"""
import json, sys, time
from kaggle_environments import make
for line in sys.stdin:
    began = time.perf_counter()
    env = make("rps", {{"episodeSteps": {ROUNDS + 1}}})
    score = env.run(json.loads(line))[-1][0].observation.reward
    print("result", json.dumps([score, time.perf_counter() - began]), flush=True)
"""


def theirs(peer: LineProcess, files: list[str]) -> tuple[float, float]:
    """The first agent's score, and the seconds taken."""
    peer.send(json.dumps(files), PEER_SECONDS)
    while not (line := peer.read_line()).startswith("result "):
        pass
    score, seconds = json.loads(line.removeprefix("result "))
    return score, seconds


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
        runs = [(*theirs(peer, files), *ours(pairing)) for _ in range(matches)]
    their_score, their_time, our_score, our_time = map(median, zip(*runs, strict=True))
    return [
        " against ".join(names),
        *(f"{score:+g}" for score in (their_score, our_score)),
        *(f"{1000 * seconds:.0f}" for seconds in (their_time, our_time, first)),
        f"{their_time / our_time:.1f}",
    ]


def main(python: Path, matches: int = 5) -> None:
    peer = LineProcess([str(python), "-c", PEER], name="kaggle-environments")
    with tempfile.TemporaryDirectory() as folder:
        for name, source in AGENTS.items():
            Path(folder, f"{name}.py").write_text(source)
        rows = [row(peer, Path(folder), names, matches) for names in PAIRS]
    peer.close()
    show_table(
        ["agents", "their score", "ours", "their ms", "ours", "our first", "times faster"],
        rows,
        title=f"Medians of {matches} matches of {ROUNDS:,} rounds",
    )


if __name__ == "__main__":
    typer.run(main)
