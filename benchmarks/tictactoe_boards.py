"""`hamming` beyond 3×3: how often it errs where the truth is known, its results, and its time."""

import time
from collections import Counter
from collections.abc import Iterator

import typer

from outread import make_player, play_match
from outread.cli.output import show_table
from outread.core.player import RandomPlayer
from outread.core.seeds import generator
from outread.games.tictactoe.board import Position
from outread.games.tictactoe.deepening import Deepening
from outread.games.tictactoe.hamming import Hamming
from outread.games.tictactoe.look_ahead import best_of
from outread.games.tictactoe.minimax import Solver
from outread.games.tictactoe.network import Outputs
from outread.games.tictactoe.player import Decision
from outread.games.tictactoe.rules import TicTacToe, TicTacToeState

SOLVED = (
    TicTacToe(rows=3, columns=4),
    TicTacToe(rows=4, columns=4),
    TicTacToe(rows=4, columns=4, line=4),
)
LARGE = (TicTacToe(rows=6, columns=6, line=4), TicTacToe(rows=15, columns=15, line=5))


class Timed(Hamming):
    slowest = 0.0

    def decide(self, position: Position) -> Decision:
        began = time.process_time()
        decision = super().decide(position)
        self.slowest = max(self.slowest, time.process_time() - began)
        return decision


class Greedy(Hamming):
    """The usual gomoku heuristic: win, block, spoil a fork, or take the cell on the best lines."""

    def _try_likely_moves(self, outputs: Outputs) -> Decision:
        order = generator(self.seed, *outputs.position).permutation(self.board.cells)
        return Decision(Deepening(self.board, order, positions=0).search(outputs).cell, "")


def random_positions(game: TicTacToe, games: int) -> Iterator[Position]:
    for seed in range(games):
        players = [RandomPlayer(game, seat, 2 * seed + seat) for seat in (0, 1)]
        for turn in play_match(game, players).turns:
            assert isinstance(turn.before, TicTacToeState)
            yield turn.before.position


def errors(game: TicTacToe, games: int) -> list[object]:
    solver, player = Solver(game.board), Timed(game, 0, 0)
    positions = set(random_positions(game, games))
    wrong = sum(player.decide(p).cell not in best_of(solver.results(p)) for p in positions)
    return [game.board, len(positions), wrong, f"{player.slowest:.2f}"]


def results(game: TicTacToe, rival: str, games: int) -> list[object]:
    winners: Counter[int | None] = Counter()
    slowest = 0.0
    for seed in range(games):
        seat = seed % 2
        player = Timed(game, seat, seed)
        other = (
            Greedy(game, 1 - seat, seed)
            if rival == "greedy"
            else make_player(rival, game, 1 - seat, seed)
        )
        winner = play_match(game, [other, player] if seat else [player, other]).outcome.winner
        winners[None if winner is None else winner == seat] += 1
        slowest = max(slowest, player.slowest)
    return [game.board, rival, winners[True], winners[None], winners[False], f"{slowest:.2f}"]


def main(games: int = 10) -> None:
    show_table(
        ["board", "positions", "misplayed", "slowest move, CPU s"],
        [errors(game, 2 * games) for game in SOLVED],
        title=f"The positions of {2 * games} random games, against the exact solver",
    )
    show_table(
        ["board", "rival", "wins", "draws", "losses", "slowest move, CPU s"],
        [
            results(game, rival, games)
            for game in LARGE
            for rival in ("hamming-iterative", "greedy")
        ],
        title=f"{games} games, with sides swapped each game",
    )


if __name__ == "__main__":
    typer.run(main)
