"""The share of the best response's gain that each player takes on random tables."""

from typing import Annotated

import numpy as np
import typer

from benchmarks.throws import PEERS, mean_of, seated, throw
from outread import MatrixGame
from outread.cli.output import show_table
from outread.core.arrays import Floats, Ints
from outread.core.equilibria import solve
from outread.core.seeds import generator
from outread.games.matrix.checks import FEWEST_MOVES, MOST_MOVES
from outread.games.matrix.player import MatrixPlayer

ROUNDS = 1_000
CYCLE_LENGTHS = (3, 21)
LEAST_GAIN = 0.05
"""Tables with less than this a round to be had are dealt again: a share of nothing is noise."""


def earnings(spec: str, payoffs: Floats, moves: Ints, number: int) -> float:
    """What the player's odds expected a round, against the moves made."""
    rows, columns = ([f"move {move}" for move in range(size)] for size in payoffs.shape)
    player = seated(spec, MatrixGame(rows, payoffs.tolist(), column_moves=columns), 0, number)
    assert isinstance(player, MatrixPlayer)
    total = 0.0
    for move in moves.tolist():
        total += float(player.odds() @ payoffs[:, move])
        player.step(throw(player), move)
    return total / len(moves)


def deal(rival: str, number: int) -> tuple[Floats, Ints, float, float]:
    """A table, the rival's moves, and what the baseline and the best response earn on them."""
    chance = generator(number, rival)
    while True:
        payoffs = chance.uniform(-1, 1, chance.integers(FEWEST_MOVES, MOST_MOVES + 1, size=2))
        width = payoffs.shape[1]
        if rival == "cycle":
            moves = np.resize(chance.integers(width, size=chance.integers(*CYCLE_LENGTHS)), ROUNDS)
            met = payoffs[:, moves]
            baseline, best = met.mean(axis=1).max(), met.max(axis=0).mean()
        else:
            odds = chance.dirichlet(np.ones(width))
            if rival == "favourite":
                odds = np.where(odds == odds.max(), 0.6, 0.4 / (width - 1))
            moves = chance.choice(width, ROUNDS, p=odds)
            means = payoffs[:, moves].mean(axis=1)
            baseline, best = solve(payoffs).rows @ means, means[(payoffs @ odds).argmax()]
        if best - baseline > LEAST_GAIN:
            return payoffs, moves, float(baseline), float(best)


def share(spec: str, rival: str, number: int) -> float:
    payoffs, moves, baseline, best = deal(rival, number)
    return (earnings(spec, payoffs, moves, number) - baseline) / (best - baseline)


def main(
    tables: Annotated[int, typer.Option(min=2, help="Tables for the reader.")] = 100,
    peer_tables: Annotated[int, typer.Option(min=0, help="The same for its peers.")] = 100,
) -> None:
    rivals = ("favourite", "random odds", "cycle")
    counts = {"reader": tables} | dict.fromkeys(PEERS if peer_tables else (), peer_tables)
    show_table(
        ["player", "tables", *rivals],
        [
            [spec, count]
            + [mean_of((share(spec, rival, n) for n in range(count)), ".1%") for rival in rivals]
            for spec, count in counts.items()
        ],
    )


if __name__ == "__main__":
    typer.run(main)
