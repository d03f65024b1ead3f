"""One `net` against another at equal time, to choose a network or the search's constants.

python -m benchmarks.go_search --set exploration=0.8 --games 200
python -m benchmarks.go_search --weights runs/net/best.npz --size 19 --seconds 0.1

The rival is the shipped network with the default constants, unless --rival-weights names another.
Each random opening is played twice, with the colours swapped.
"""

import argparse
from pathlib import Path

from outread import play_match
from outread.core.seeds import derive_seed, generator
from outread.core.tally import Tally
from outread.games.go.net.player import Net
from outread.games.go.net.tree import Settings
from outread.games.go.rules import Go, GoState

OPENING_MOVES, OPENING_PLAYOUTS, OPENING_CHOICES = 4, 32, 4


class Opened(Go):
    """Go from a given position."""

    def __init__(self, opening: GoState) -> None:
        super().__init__(size=opening.game.size)
        self.opening = opening

    def start(self, seed: int = 0) -> GoState:
        return self.opening


def opening(engine: Net, game: Go, seed: int) -> Opened:
    """A few moves, each drawn from those that a small search likes best."""
    state = game.start()
    rng = generator(seed, "opening")
    for _ in range(OPENING_MOVES):
        best = engine.analyse(state, playouts=OPENING_PLAYOUTS).candidates[:OPENING_CHOICES]
        state = state.play(best[rng.integers(len(best))].move)
    return Opened(state)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--set", action="append", default=[], metavar="CONSTANT=VALUE")
    parser.add_argument("--weights", type=Path)
    parser.add_argument("--rival-weights", type=Path)
    parser.add_argument("--size", type=int, default=9)
    parser.add_argument("--seconds", type=float, default=0.05)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    constants = {key: float(value) for key, value in (each.split("=") for each in options.set)}

    game, tally = Go(size=options.size), Tally()
    for number in range(options.games):
        seed, seat = derive_seed(options.seed, number // 2), number % 2
        ours, rival = (
            Net(game, 0, derive_seed(seed, side), seconds=options.seconds, weights=weights)
            for side, weights in enumerate((options.weights, options.rival_weights))
        )
        ours.settings = Settings(**constants)
        players = [rival, ours] if seat else [ours, rival]
        tally.add(play_match(opening(rival, game, seed), players, seed).outcome.winner, seat)
    low, high = tally.interval
    print(f"won {tally.wins} of {tally.games}: {tally.share:.1%} ({low:.1%} to {high:.1%})")


if __name__ == "__main__":
    main()
