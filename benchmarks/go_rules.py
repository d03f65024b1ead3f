"""The rules beside GNU Go's: every legal move, stone and capture, through random games."""

import argparse
import random
import subprocess
from collections import Counter
from itertools import cycle

from benchmarks.go_strength import GNU_GO_RULES, gnu_go_program
from outread.games.go.board import BLACK, WHITE, grid, is_legal
from outread.games.go.points import name_of
from outread.games.go.rules import Go, GoState

# Small boards are where positions repeat.
SIZES = (9, 2, 9, 3, 9, 4, 9, 5, 9, 7, 9, 3, 9, 4, 9, 5, 9, 6, 13, 19)
COLOURS = {"black": BLACK, "white": WHITE}
LONGEST_GAME = 480
"""GNU Go forgets the positions before its last 500 moves."""


class Referee:
    """GNU Go, spoken to without any of the project's own code."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdin
        assert process.stdout
        self.commands, self.answers = process.stdin, process.stdout

    def ask(self, *commands: str) -> list[set[str]]:
        print(*commands, sep="\n", file=self.commands, flush=True)
        answers = []
        for command in commands:
            status, *words = "".join(iter(self.answers.readline, "\n")).split()
            if status != "=":
                raise AssertionError(f"GNU Go refuses {command}: {words}")
            answers.append(set(words))
        return answers


def compare(state: GoState, referee: Referee, last_command: str) -> None:
    points = grid(state.game.size)
    ours = {
        f"all_legal {list(COLOURS)[state.seat]}": set(map(name_of, state.legal_points.tolist()))
    }
    for name, colour in COLOURS.items():
        ours[f"list_stones {name}"] = set(map(name_of, points[state.stones == colour].tolist()))
        ours[f"captures {name}"] = {str(state.board["captures"][colour])}
    for question, answer in zip(ours, referee.ask(last_command, *ours)[1:], strict=True):
        if answer != ours[question]:
            raise AssertionError(f"{question} differs at {answer ^ ours[question]}: {state.moves}")


def check_games(program: str, games: int, seed: int) -> Counter[str]:
    """Counts of what was compared. The first disagreement raises an `AssertionError`."""
    dice, tally = random.Random(seed), Counter[str]()
    command = [program, *GNU_GO_RULES.split()]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as gnu:
        referee = Referee(gnu)
        for _, size in zip(range(games), cycle(SIZES)):
            state = Go(size=size).start()
            referee.ask(f"boardsize {size}")
            compare(state, referee, "clear_board")
            while state.to_move and len(state.moves) < LONGEST_GAME:
                colour, move = list(COLOURS)[state.seat], dice.choice(state.legal_moves(state.seat))
                state = state.play(move)
                compare(state, referee, f"play {colour} {move}")
                empties = state.board["empties"][: state.board["empty_count"]]
                refused = set(empties.tolist()) - set(state.legal_points.tolist())
                tally["superkos"] += sum(is_legal(state.board, point) for point in refused)
                tally["kos"] += bool(state.board["ko"])
            tally.update(
                games=1, moves=len(state.moves), captures=int(state.board["captures"].sum())
            )
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    tally = check_games(gnu_go_program(), options.games, options.seed)
    print("no disagreement in", ", ".join(f"{count:,} {what}" for what, count in tally.items()))


if __name__ == "__main__":
    main()
