"""Light 9×9 playouts beside OpenSpiel's, and `rave` on two threads beside one.

OpenSpiel's playouts run wholly in its C++, through `RandomRolloutEvaluator`. They are uniform over
the legal moves, eyes and passes included, so the moves a second are shown as well.
"""

import argparse
import random
import statistics
import time
from collections.abc import Callable

import numpy as np
import pyspiel

from outread.core.arrays import Array
from outread.core.kernels import leaf_kernel
from outread.games.go.board import BOARD, new_board
from outread.games.go.playouts.policies import Playout, new_playout, play_light
from outread.games.go.rave.player import Rave
from outread.games.go.rules import Go

SIZE = 9
BATCH = 200


@leaf_kernel
def light_playouts(pair: Array, playout: Playout) -> int:
    moves = 0
    for _ in range(BATCH):
        pair[1] = pair[0]
        play_light(pair[1], playout)
        moves += pair[1].moves
    return moves


def playouts_a_second(batch: Callable[[], object], seconds: float) -> float:
    start, batches = time.perf_counter(), 0
    while (elapsed := time.perf_counter() - start) < seconds:
        batch()
        batches += 1
    return batches * BATCH / elapsed


def simulations_a_second(threads: int, seconds: float) -> float:
    game = Go(size=SIZE)
    engine = Rave(game, 0, 0, threads=threads)
    start = time.perf_counter()
    return engine.analyse(game.start(), seconds=seconds).visits / (time.perf_counter() - start)


def mean_length(game: "pyspiel.Game") -> float:
    dice, moves = random.Random(0), 0
    for _ in range(BATCH):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(dice.choice(state.legal_actions()))
            moves += 1
    return moves / BATCH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.5, help="for each measurement")
    parser.add_argument("--rounds", type=int, default=5, help="the median is reported")
    options = parser.parse_args()

    pair, playout = np.zeros(2, BOARD), new_playout(0)
    pair[0] = new_board(SIZE)
    our_length = light_playouts(pair, playout) / BATCH
    peer = pyspiel.load_game("go", {"board_size": SIZE, "komi": 7.5})
    evaluator, start = pyspiel.RandomRolloutEvaluator(BATCH, 0), peer.new_initial_state()
    # The evaluator can be called only through a search; one simulation calls it once, on the root.
    bot = pyspiel.MCTSBot(peer, evaluator, 2.0, 1, 100, False, 0, False)
    rounds = [
        (
            playouts_a_second(lambda: light_playouts(pair, playout), options.seconds),
            playouts_a_second(lambda: bot.mcts_search(start), options.seconds),
            simulations_a_second(1, options.seconds),
            simulations_a_second(2, options.seconds),
        )
        for _ in range(options.rounds)
    ]
    ours, theirs, one, two = map(statistics.median, zip(*rounds, strict=True))
    for name, rate, length in (
        ("Outread", ours, our_length),
        ("OpenSpiel", theirs, mean_length(peer)),
    ):
        print(f"{name}: {rate:,.0f} light playouts a second, of {length:.0f} moves each")
    print(f"ratio: {ours / theirs:.1f} (target 10)")
    print(f"rave: {one:,.0f} simulations a second on one thread, {two:,.0f} on two")
    print(f"ratio: {two / one:.2f} (target 1.7)")


if __name__ == "__main__":
    main()
