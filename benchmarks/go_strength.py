"""Any Go player against any rival: distinct games, colours alternating, every move timed.

Where the rival is a GTP engine, its own count decides a game that ends in two passes.

python -m benchmarks.go_strength rave:seconds=0.5,threads=1 --rival gnugo --games 60
"""

import argparse
import os
import shlex
import shutil
import time
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from outread import make_game, make_player, play_match
from outread.bridges.gtp.player import GtpPlayer
from outread.core.errors import Forfeit, IllegalMove
from outread.core.game import Game, Outcome, State, Turn
from outread.core.intervals import share_interval
from outread.core.player import Player, closing
from outread.core.seeds import derive_seed
from outread.games.go.rules import GoState

GNU_GO_RULES = "--mode gtp --chinese-rules --positional-superko --capture-all-dead"
MOST_REPEATS = 20


def gnu_go_program() -> str:
    found = shutil.which("gnugo", path=os.pathsep.join([os.environ["PATH"], "/usr/games"]))
    if found is None:
        raise SystemExit("needs GNU Go: apt-get install gnugo")
    return found


def gnu_go(level: int = 10) -> str:
    return f"gtp:{shlex.quote(gnu_go_program())} {GNU_GO_RULES} --level {level} --seed {{seed}}"


class Watched:
    """A player whose moves are timed, and for whom an illegal move loses the game."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.seconds: list[float] = []
        self.illegal = 0

    def choose(self, state: State) -> str:
        start = time.perf_counter()
        move = self.player.choose(state)
        self.seconds.append(time.perf_counter() - start)
        try:
            return state.read_move(state.to_move[0], move)
        except IllegalMove as error:
            self.illegal += 1
            raise Forfeit(str(error)) from None

    def observe(self, turn: Turn) -> None:
        self.player.observe(turn)


class Played(NamedTuple):
    seat: int
    moves: tuple[str, ...]
    outcome: Outcome
    seconds: list[float]
    illegal: int


def play(game: Game, player: str, rival: str, seat: int, seed: int) -> Played:
    with (
        closing(make_player(player, game, seat, derive_seed(seed, "player"))) as ours,
        closing(make_player(rival, game, 1 - seat, derive_seed(seed, "rival"))) as theirs,
    ):
        watched = Watched(ours)
        match = play_match(game, [theirs, watched] if seat else [watched, theirs], seed)
        outcome, final = match.outcome, match.turns[-1].after
        if isinstance(theirs, GtpPlayer) and isinstance(final, GoState) and final.passes >= 2:
            outcome = counted_by(theirs, final, outcome)
    moves = tuple(turn.moves[0] for turn in match.turns)
    return Played(seat, moves, outcome, watched.seconds, watched.illegal)


def counted_by(referee: GtpPlayer, final: GoState, outcome: Outcome) -> Outcome:
    referee.set_position(final)
    score = referee.ask("final_score")
    reason = f"{outcome.reason}, and {score} by the rival's count"
    return replace(outcome, winner={"B": 0, "W": 1}.get(score[0]), reason=reason)


def distinct_games(game: Game, player: str, rival: str, games: int, seed: int) -> Iterator[Played]:
    """A game that repeats an earlier one move for move is played again with another seed."""
    seen: set[tuple[str, ...]] = set()
    for number in range(games):
        for attempt in count():
            played = play(game, player, rival, number % 2, derive_seed(seed, number, attempt))
            if played.moves not in seen:
                break
            if attempt == MOST_REPEATS:
                raise SystemExit(f"these two players have only about {number} distinct games")
        seen.add(played.moves)
        yield played


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", nargs="?", default="rave:seconds=0.5,threads=1")
    parser.add_argument("--rival", default="gnugo", help="a spec, or gnugo for its level 10")
    parser.add_argument("--game", default="go:size=9,komi=7.5")
    parser.add_argument("--games", type=int, default=60)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--moves", action="store_true", help="print each game's moves too")
    options = parser.parse_args()
    game = make_game(options.game)
    rival = gnu_go() if options.rival == "gnugo" else options.rival

    games: list[Played] = []
    wins = [0, 0]
    for played in distinct_games(game, options.player, rival, options.games, options.seed):
        games.append(played)
        wins[played.seat] += played.outcome.winner == played.seat
        print(
            f"game {len(games):3} as {'BW'[played.seat]}: {sum(wins):3} won, "
            f"{len(played.moves):3} moves, longest {max(played.seconds, default=0):.2f} s, "
            f"{played.outcome.reason}",
            *(played.moves if options.moves else ()),
            flush=True,
        )
    low, high = share_interval(sum(wins), len(games))
    seconds = [each for played in games for each in played.seconds]
    print(f"{options.player} against {options.rival} at {game.spec}")
    print(
        f"won {sum(wins)} of {len(games)}: {sum(wins) / len(games):.1%} ({low:.1%} to {high:.1%}); "
        f"{wins[0]} as Black, {wins[1]} as White"
    )
    print(f"games ended by a forfeit: {sum(played.outcome.forfeit for played in games)}")
    print(f"illegal moves: {sum(played.illegal for played in games)}")
    print(f"seconds a move: mean {sum(seconds) / len(seconds):.3f}, longest {max(seconds):.3f}")


if __name__ == "__main__":
    main()
