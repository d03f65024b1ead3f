"""The claims of Rajani et al.: every position, every line of play, symmetry, and growth."""

import time
from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import Annotated

import numpy as np
import typer

from outread import make_player
from outread.cli.output import show_table
from outread.core.game import State
from outread.games.tictactoe.board import CLASSIC, Position, name_of
from outread.games.tictactoe.look_ahead import LookAhead, best_of
from outread.games.tictactoe.minimax import Solver
from outread.games.tictactoe.network import network_of
from outread.games.tictactoe.published import BasicStep, IterativeStep
from outread.games.tictactoe.rules import TicTacToe, TicTacToeState

PLAYERS = ("hamming-basic", "hamming-iterative", "backprop", "hamming", "minimax")
GAME = TicTacToe()
EMPTY = Position(0, 0)
TIMING_SECONDS = 0.05


def lines_of_play(
    moves: Mapping[Position, str], seat: int, state: TicTacToeState, line: str = ""
) -> Iterator[tuple[str, bool]]:
    """Every game that a rival can get out of a player, and whether the player lost it."""
    if outcome := state.outcome:
        yield line.strip(), outcome.winner == 1 - seat
        return
    for move in [moves[state.position]] if state.seat == seat else state.legal_moves(1 - seat):
        yield from lines_of_play(moves, seat, state.play(move), f"{line} {move}")


def report_card(spec: str, best: Mapping[Position, list[str]], seed: int) -> list[object]:
    player = make_player(spec, GAME, seed=seed)
    states: dict[Position, State] = {each: TicTacToeState(GAME, each, None) for each in best}
    began = time.process_time()
    moves = {position: player.choose(state) for position, state in states.items()}
    micros = (time.process_time() - began) / len(moves) * 1e6
    row: list[object] = [spec, sum(move not in best[each] for each, move in moves.items())]
    for seat in (0, 1):
        lines = dict(lines_of_play(moves, seat, GAME.start()))
        lost = [line for line in lines if lines[line]]
        row += [f"{len(lost)} of {len(lines)}", min(lost, key=len, default="")]
    return [*row, f"{micros:.0f}"]


def symmetry_rows() -> Iterator[list[object]]:
    keys: dict[str, Callable[[Position], Hashable]] = {
        "nothing": lambda _: object(),
        "repeated positions": lambda position: position,
        "repeated and symmetric positions": CLASSIC.canonical,
    }
    for skipped, key in keys.items():
        search = LookAhead(key)
        search.scores(network_of(CLASSIC).outputs(EMPTY))
        yield ["hamming", skipped, search.nodes]
    for skipped, symmetry in (("nothing", False), ("symmetric positions", True)):
        step = IterativeStep(GAME, 0, 0, symmetry=symmetry)
        step.decide(EMPTY)
        yield ["hamming-iterative", skipped, step.nodes]


def seconds_to_open(player: BasicStep) -> float:
    began, moves = time.process_time(), 0
    while (spent := time.process_time() - began) < TIMING_SECONDS:
        player.decide(EMPTY)
        moves += 1
    return spent / moves


def costs(side: int, line: int) -> list[float]:
    """For each step's opening move: products as the paper works them out, and seconds here."""
    game = TicTacToe(rows=side, columns=side, line=line)
    iterative = IterativeStep(game, 0, 0)
    iterative.decide(EMPTY)
    products = 2 * iterative.network.weights.size
    basic_seconds = seconds_to_open(BasicStep(game, 0, 0))
    return [products, basic_seconds, products * iterative.nodes, seconds_to_open(iterative)]


def show_growth(title: str, boards: list[tuple[int, int]]) -> None:
    table = np.array([costs(*board) for board in boards])
    cells = [side**2 for side, _ in boards]
    slopes = np.polyfit(np.log(cells), np.log(table), 1)[0]
    rows = [
        [n, f"{basic:,.0f}", f"{basic_time * 1e3:.2f}", f"{full:,.0f}", f"{full_time * 1e3:.2f}"]
        for n, (basic, basic_time, full, full_time) in zip(cells, table, strict=True)
    ]
    show_table(
        ["cells, n", "basic: products", "ms", "iterative: products", "ms"],
        [*rows, ["power of n", *(f"{slope:.2f}" for slope in slopes)]],
        title=title,
    )


def main(longest_side: Annotated[int, typer.Option(min=5, max=15)] = 15, seed: int = 0) -> None:
    solver = Solver(CLASSIC)
    best = {p: list(map(name_of, best_of(solver.results(p)))) for p in CLASSIC.open_positions()}
    show_table(
        ["player", "misplayed", "lost as X", "such as", "lost as O", "such as", "µs a move"],
        [report_card(spec, best, seed) for spec in PLAYERS],
        title=f"All {len(best):,} positions, and every line of play",
    )
    show_table(["player", "skips", "nodes"], symmetry_rows(), title="The empty board")
    sides = range(3, longest_side + 1, 2)
    show_growth("A line crosses the board", [(side, side) for side in sides])
    show_growth("Three in a row", [(side, 3) for side in sides])


if __name__ == "__main__":
    typer.run(main)
