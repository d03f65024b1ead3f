"""How often the op-amp network ranks its sixteen outputs wrongly, when built of real resistors."""

import re
import subprocess
from collections.abc import Sequence

import numpy as np
import typer

from outread.cli.output import show_table, with_interval
from outread.core.arrays import Bools, Floats
from outread.core.intervals import Interval, RunningMean
from outread.games.tictactoe.board import CLASSIC, Position
from outread.games.tictactoe.hardware.spice import NETWORK, netlist

TOLERANCES = (0, 0.01, 0.05)


def simulate(deck: str) -> Floats:
    """The volts that ngspice prints, as `[step, neuron]`."""
    run = subprocess.run(["ngspice", "-b"], input=deck, capture_output=True, text=True, check=True)
    rows = re.findall(r"^\d+\t\S+\t(.*)$", run.stdout, re.MULTILINE)
    return np.array([row.split() for row in rows], float)


def measure(positions: Sequence[Position], tolerance: float, seed: int) -> tuple[Floats, Floats]:
    """The sixteen outputs of each position: from one build of the circuit, and from Python."""
    arrays, steps = np.unique(positions, return_inverse=True)
    volts = simulate(netlist(arrays.tolist(), tolerance, seed))
    nets = np.array([NETWORK.net(marks) for marks in arrays.tolist()], float)
    return volts[steps].reshape(len(positions), -1), nets[steps].reshape(len(positions), -1)


def misranked(volts: Floats, nets: Floats) -> Bools:
    """Whether any output is below a weaker one. Equal outputs may come in any order."""
    in_order = np.take_along_axis(nets, volts.argsort(axis=1), axis=1)
    return np.asarray((np.diff(in_order) < 0).any(axis=1))


def wrong_winner(volts: Floats, nets: Floats) -> Bools:
    return np.asarray(nets[np.arange(len(nets)), volts.argmax(axis=1)] < nets.max(axis=1))


def share(mean: RunningMean) -> str:
    interval = mean.interval() if mean.mean else None
    return with_interval(
        mean.mean, interval and Interval(max(0, interval.low), interval.high), ".2%"
    )


def main(builds: int = 400) -> None:
    positions = CLASSIC.open_positions()
    rows = []
    for tolerance in TOLERANCES:
        rankings, winners, faultless, worst = RunningMean(), RunningMean(), 0, 0.0
        for seed in range(builds if tolerance else 1):
            volts, nets = measure(positions, tolerance, seed)
            wrong = misranked(volts, nets)
            rankings.add(wrong.mean())
            winners.add(wrong_winner(volts, nets).mean())
            faultless += not wrong.any()
            worst = max(worst, np.abs(volts - nets).max())
        clean = f"{faultless} of {rankings.count}"
        rows.append([f"{tolerance:.0%}", share(rankings), share(winners), clean, f"{worst:.4f}"])
    show_table(
        ["resistors", "misranked", "wrong largest output", "faultless builds", "worst error, V"],
        rows,
        title=f"All {len(positions):,} positions on each build (95% intervals over builds)",
    )


if __name__ == "__main__":
    typer.run(main)
