"""Gurjar's table: `td` against `random` as it learns; then against GNU Go, with sparring too."""

import argparse
import time
from functools import partial

import numpy as np

from benchmarks.go_strength import gnu_go
from outread import make_player
from outread.games.go.td.network import Network, new_network
from outread.training import td

PAPER = {0: (15, -2272), 100: (87, 1862), 1000: (94, 2043), 2000: (97, 2278), 3000: (100, 2532)}
TEST_GAMES = 100


def learning_curve(seed: int, pretraining: int) -> tuple[Network, list[list[float]], float]:
    """The trained network, its margins at each row of the table, and the seconds of training."""
    network, rows, seconds, played = new_network(seed), [], 0.0, 0
    td.pretrain(network, pretraining, seed)
    for games in PAPER:
        start = time.process_time()
        for number in range(played, games):
            td.learn_game(network, number, seed)
        seconds, played = seconds + time.process_time() - start, games
        rows.append(td.margins(network, TEST_GAMES, seed))
    return network, rows, seconds


def against_gnu_go(network: Network, sparring: int, games: int, level: int) -> None:
    rival = partial(make_player, gnu_go(level), td.GAME)
    for label in "self-play alone", f"{sparring:,} more games of sparring":
        margins = np.array(td.margins(network, games, 0, rival))
        print(
            f"GNU Go level {level}, after {label}: won {(margins > 0).sum()} of {games}, "
            f"mean score {margins.mean():+.1f}",
            flush=True,
        )
        for number in range(sparring):
            td.learn_game(network, max(PAPER) + number, 0, rival)
        sparring = 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--pretrain", type=int, default=0, help="symmetric positions")
    parser.add_argument("--sparring", type=int, default=0, help="games with GNU Go")
    parser.add_argument("--gnugo-games", type=int, default=20)
    parser.add_argument("--level", type=int, default=1, help="GNU Go's")
    options = parser.parse_args()
    td.learn_game(new_network(0), 0, 0)  # Compiles.
    runs = [learning_curve(seed, options.pretrain) for seed in range(options.seeds)]
    margins = np.array([rows for _, rows, _ in runs])
    print("games  wins (least to most)  paper  total score  paper")
    for row, (games, (paper_wins, paper_score)) in enumerate(PAPER.items()):
        wins, score = (margins[:, row] > 0).sum(axis=1), margins[:, row].sum(axis=1).mean()
        print(
            f"{games:5} {wins.mean():5.1f} ({wins.min():3} to {wins.max():3}) "
            f"{paper_wins:9} {score:12.0f} {paper_score:6}"
        )
    print(f"longest training: {max(seconds for *_, seconds in runs):.1f} s of one core", flush=True)
    if options.sparring:
        against_gnu_go(runs[0][0], options.sparring, options.gnugo_games, options.level)


if __name__ == "__main__":
    main()
