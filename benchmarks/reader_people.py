"""Replay on people whom the prior has not seen: the score of the move that each player chose.

The people of the first file are dealt into four folds by their order in it. For each fold a prior
is trained on everybody else, the other files included. The reader's constants were chosen on folds
0 and 1, so folds 2 and 3 give the figure that nothing was tuned on.
"""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from benchmarks.throws import GREENBERG, PEERS, mean_of, seated, throw
from outread import make_game
from outread.analysis.games import read_games
from outread.cli.output import show_table
from outread.core.arrays import Floats, Ints
from outread.games.matrix.reader import Reader
from outread.games.matrix.rules import RPS_PAYOFFS
from outread.prediction.prior import Weights
from outread.reports.plots import figure, save_figure
from outread.training.prior import LONGEST_GAME, example_of, train

FOLDS = 4
EPOCHS = 20
OPENING = 30
SMOOTHING = 10
RPS = make_game("rps")


def replay(spec: str, game: Ints, weights: Weights, person: int, repeats: int) -> Floats:
    """The score in each round, as a mean over seeds. Past the game's end it is NaN."""
    scores = np.zeros(LONGEST_GAME)
    scores[len(game) :] = np.nan
    for repeat in range(repeats):
        player = seated(spec, RPS, 0, person, repeat)
        if isinstance(player, Reader):
            player.forecaster = player.engine.forecaster(player.payoffs, weights)
        for number, (move, logged) in enumerate(game[:LONGEST_GAME].tolist()):
            scores[number] += RPS_PAYOFFS[throw(player)][move] / repeats
            player.step(logged, move)
    return scores


def draw(path: Path, scores: dict[str, Floats]) -> None:
    with figure() as drawing:
        axes = drawing.subplots()
        axes.axvspan(30, 40, color="#dddddd", label="McLoone: it starts to pay")
        rounds = np.arange(1, LONGEST_GAME + 1).reshape(-1, SMOOTHING).mean(axis=1)
        for player, table in scores.items():
            means = np.nanmean(table.reshape(len(table), -1, SMOOTHING), axis=(0, 2))
            axes.plot(rounds, means, label=player.removeprefix("roshambo:"))
        axes.set(xlabel="round", ylabel="score a round, in replay", xlim=(0, LONGEST_GAME))
        drawing.legend(loc="outside upper center", ncols=3)
        save_figure(drawing, path)


def main(
    scored: Annotated[Path, typer.Argument(help="The games to replay.")],
    others: Annotated[list[Path] | None, typer.Argument(help="More games to train on.")] = None,
    fold: Annotated[list[int], typer.Option(min=0, max=FOLDS - 1)] = [2, 3],  # noqa: B006
    epochs: Annotated[int, typer.Option(min=1)] = EPOCHS,
    repeats: Annotated[int, typer.Option(min=1, help="Seeds for each person.")] = 1,
    peers: Annotated[bool, typer.Option(help="Replay the other players too.")] = True,
    plot: Annotated[Path | None, typer.Option(help="Draw score against round here.")] = None,
) -> None:
    games = read_games(scored)
    examples = [example_of(game) for game in games]
    more = [example_of(game) for path in others or [] for game in read_games(path)]
    rows: dict[str, list[Floats]] = {"reader": []}
    rows |= {player: [] for player in (GREENBERG, *PEERS) if peers}
    for held_out in fold:
        seen = [each for person, each in enumerate(examples) if person % FOLDS != held_out]
        weights, _ = train(seen + more, epochs=epochs, seed=0)
        for person in range(held_out, len(games), FOLDS):
            for player, found in rows.items():
                found.append(replay(player, games[person], weights, person, repeats))
    scores = {player: np.array(found) for player, found in rows.items()}
    show_table(
        ["player", "people", "score a round", f"first {OPENING} rounds"],
        [
            [player, len(table)]
            + [mean_of(np.nanmean(part, axis=1), ".3f") for part in (table, table[:, :OPENING])]
            for player, table in scores.items()
        ],
    )
    if plot:
        draw(plot, scores)


if __name__ == "__main__":
    typer.run(main)
