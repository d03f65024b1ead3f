"""The reader on classic and random tables of pairs: against itself, and against simple rivals.

Gains are payoffs a round above the security value. The yardsticks are worked out here, apart from
the reader: Nash's bargain over every mixture of cells, and the best response by backward induction.
"""

from collections.abc import Iterator
from itertools import combinations_with_replacement, count, islice
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.optimize import linprog

from benchmarks.throws import mean_of, seated, throw
from outread import MatrixGame, make_game, make_player, play_match
from outread.cli.output import show_table
from outread.core.arrays import Floats
from outread.core.seeds import generator
from outread.games.matrix.tables import table_game

ROUNDS = 500
EXAMPLES = Path(__file__).parents[1] / "examples" / "tables" / "pairs"
LEAST_GAIN = 0.05
"""Cases with less than this part of the range to gain are left out: their share is noise."""
RIVALS = ("one move", "copies", "win-stay", "random rule", "random odds")


def classics() -> list[MatrixGame]:
    games = map(make_game, ["dilemma", *sorted(map(str, EXAMPLES.glob("*.toml")))])
    return [game for game in games if isinstance(game, MatrixGame)]


def random_tables(seed: int) -> Iterator[MatrixGame]:
    for number in count():
        chance = generator(seed, "table", number)
        height, width = chance.integers(2, 5, size=2)
        payoffs = chance.uniform(0, 10, (height, width, 2))
        yield MatrixGame([*"abcd"][:height], payoffs, column_moves=[*"abcd"][:width])


def security(payoffs: Floats) -> float:
    lift = 1 - payoffs.min()
    program = linprog(np.ones(len(payoffs)), -(payoffs.T + lift), -np.ones(payoffs.shape[1]))
    assert program.fun is not None
    return float(1 / program.fun - lift)


def bargain_shares(game: MatrixGame, seed: int) -> Floats | None:
    """What each of two readers gains, as a share of its gain in the bargain."""
    floor = np.array([security(game.side(seat).payoffs) for seat in (0, 1)])
    cells, weights = np.reshape(game.points, (-1, 2)), np.linspace(0, 1, 1001)[:, None]
    pairs = combinations_with_replacement(cells - floor, 2)
    mixtures = np.concatenate([weights * first + (1 - weights) * second for first, second in pairs])
    fair = mixtures[mixtures.clip(0).prod(axis=1).argmax()]
    if (fair < LEAST_GAIN * np.ptp(cells, axis=0)).any():
        return None
    match = play_match(
        game, [make_player("reader", game, seat, seed + seat) for seat in (0, 1)], seed
    )
    shares: Floats = (np.array(match.outcome.scores) / len(match.turns) - floor) / fair
    return shares


def simple_rival(kind: str, game: MatrixGame, chance: np.random.Generator) -> Floats:
    """[the reader's last move, the rival's last move, the rival's next]: its odds."""
    theirs = game.side(1).payoffs.T
    (ours, own), size = np.indices(theirs.shape), theirs.shape[1]
    if kind == "random odds":
        return chance.dirichlet(np.ones(size), theirs.shape)
    moves = {
        "one move": np.full(theirs.shape, chance.integers(size)),
        "copies": ours % size,
        "win-stay": np.where(theirs > np.median(theirs), own, (own + 1) % size),
        "random rule": chance.integers(size, size=theirs.shape),
    }
    odds: Floats = np.eye(size)[moves[kind]]
    return odds


def response_share(game: MatrixGame, kind: str, *labels: int) -> float | None:
    """The reader's gain as a share of the best response's, which also knows the opening move."""
    chance, payoffs = generator(0, kind, *labels), game.side(0).payoffs
    rival, floor = simple_rival(kind, game, chance), security(payoffs)
    move, to_come = int(chance.integers(payoffs.shape[1])), np.zeros(payoffs.shape)
    for _ in range(ROUNDS - 1):
        to_come = (rival @ (payoffs + to_come).T).max(axis=2)
    best = float((payoffs + to_come)[:, move].max()) / ROUNDS - floor
    if best < LEAST_GAIN * np.ptp(payoffs):
        return None
    reader, total = seated("reader", game, 0, kind, *labels), 0.0
    for draw in chance.random(ROUNDS):
        own = throw(reader)
        total += float(payoffs[own, move])
        reader.step(own, move)
        move = int(np.searchsorted(rival[own, move].cumsum()[:-1], draw, side="right"))
    return (total / ROUNDS - floor) / best


def main(
    tables: Annotated[int, typer.Option(min=2, help="Random tables.")] = 40, seed: int = 0
) -> None:
    sets = {"the four games": classics(), "random tables": [*islice(random_tables(seed), tables)]}
    with_itself, with_rivals = [], []
    for name, games in sets.items():
        for noise in (0, 0.05):
            noisy = (
                table_game(game.table, {"rounds": "200", "noise": str(noise)}) for game in games
            )
            found = [bargain_shares(game, seed + n) for n, game in enumerate(noisy)]
            shares = np.array([each for each in found if each is not None])
            means = (mean_of(each, ".1%") for each in (shares.mean(axis=1), shares.min(axis=1)))
            with_itself.append([name, f"{noise:.0%}", len(shares), *means])
        repeated = games * max(1, tables // 2 // len(games))
        by_kind = [
            [
                share
                for number, game in enumerate(repeated)
                if (share := response_share(game, kind, seed, number)) is not None
            ]
            for kind in RIVALS
        ]
        every = [share for each in by_kind for share in each]
        kinds = (f"{np.mean(each):.1%}" for each in by_kind)
        with_rivals.append([name, len(every), mean_of(every, ".1%"), *kinds])
    headings = ["tables", "noise", "cases", "share of the bargain's gain", "the side with less"]
    show_table(headings, with_itself, title="Against itself")
    headings = ["tables", "cases", "share of the best response's gain", *RIVALS]
    show_table(headings, with_rivals, title="Against rivals that remember one round")


if __name__ == "__main__":
    typer.run(main)
