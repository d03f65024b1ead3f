"""1,000 throws against each rpscontest script in a folder. The scripts are not part of Outread.

They run in this process, so give it only scripts that you trust. In the order of their names, the
first, third and so on are the half that constants were chosen on.
"""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import numpy as np
import typer

from benchmarks.throws import mean_of, seated
from outread import make_game
from outread.bridges.python2.runtime import builtin_names
from outread.bridges.python2.syntax import compile_python2
from outread.cli.output import show_table
from outread.core.files import read_text
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import RPS_PAYOFFS

ROUNDS = 1_000
RPS = make_game("rps")
PAYOFFS = np.array(RPS_PAYOFFS)


class Match(NamedTuple):
    score: float
    """What the player's odds expected against the moves made: the score, less the draw's luck."""
    rounds: list[tuple[int, int]]
    """The rival's move and the player's."""


def play(player: MatrixPlayer, rival: Callable[[int, int], int]) -> Match:
    """`rival(round, the player's last move)` gives the rival's next move."""
    own, odds, rounds = 0, [], []
    for number in range(ROUNDS):
        move = rival(number, own)
        odds.append(player.odds().tolist())
        own = player.dice.weighted(odds[-1])
        player.step(own, move)
        rounds.append((move, own))
    return Match(float((np.array(odds) * PAYOFFS.T[[move for move, _ in rounds]]).sum()), rounds)


def script_in(path: Path, match: int) -> Callable[[int, int], int]:
    random.seed(f"{path.name} {match}")
    code = compile_python2(read_text(path), str(path))
    names: dict[str, Any] = {"__builtins__": builtin_names()}

    def next_move(number: int, ours: int) -> int:
        names["input"] = "RPS"[ours] if number else ""
        exec(code, names)
        return "RPS".index(names["output"])

    return next_move


def score(spec: str, path: Path, match: int) -> float:
    player = seated(spec, RPS, 0, path.name, match)
    assert isinstance(player, MatrixPlayer)
    return play(player, script_in(path, match)).score


def main(
    folder: Annotated[Path, typer.Argument(exists=True, file_okay=False)],
    matches: Annotated[int, typer.Option(min=2, help="Matches a script.")] = 30,
    player: str = "reader",
) -> None:
    paths = sorted(folder.glob("*.py"))
    scores = np.array([[score(player, path, match) for path in paths] for match in range(matches)])
    groups = {path.stem: scores[:, [number]] for number, path in enumerate(paths)}
    groups |= {"tuned half": scores[:, ::2], "other half": scores[:, 1::2], "all": scores}
    rows = [[name, mean_of(part.mean(axis=1), ".1f")] for name, part in groups.items() if part.size]
    show_table(["script", "score"], rows)


if __name__ == "__main__":
    typer.run(main)
