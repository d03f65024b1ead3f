"""`outread train prior`."""

from pathlib import Path
from typing import Annotated

import typer

from outread.cli.arguments import AsJson, Seed
from outread.cli.output import progress, show, show_json
from outread.core.files import check_outputs


def command(
    files: Annotated[
        list[Path],
        typer.Argument(help="Logs with the columns game, round, player, move, opponent_move."),
    ],
    out: Annotated[Path, typer.Option(help="Where to write the weights.")] = Path("people.npz"),
    epochs: Annotated[int, typer.Option(min=1, max=1000, help="Passes over the games.")] = 20,
    encoding: Annotated[str | None, typer.Option(help="The files', if not Unicode.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Train `reader`'s prior of how people play rock-paper-scissors. Needs the extra `train`."""
    from outread.analysis.games import read_games

    check_outputs([out], inputs=files)
    games = [game for path in files for game in read_games(path, encoding)]

    from outread.prediction.prior import FORMAT
    from outread.training.prior import example_of, train

    with progress("Training", epochs) as advance:
        examples = [example_of(game) for game in games]
        weights, loss = train(examples, epochs=epochs, seed=seed, advance=advance)
    rounds = sum(len(example.shifts) for example in examples)
    result = {"games": len(games), "rounds": rounds, "epochs": epochs, "seed": seed}
    FORMAT.write(out, result | {"files": [path.name for path in files]}, weights._asdict())
    if as_json:
        show_json(result | {"loss": loss, "out": str(out)})
    else:
        show(f"Trained on {rounds:,} rounds in {len(games):,} games: {loss:.3f} nats a round.")
        show(f"Wrote {out}")
