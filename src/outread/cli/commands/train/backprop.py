from pathlib import Path
from typing import Annotated

import typer

from outread.cli.arguments import AsJson, Seed
from outread.cli.output import progress, show, show_json


def command(
    out: Annotated[Path, typer.Option(help="Where to save the weights.")] = Path("backprop.npz"),
    epochs: Annotated[
        int, typer.Option(min=0, max=100_000, help="Passes over every position.")
    ] = 200,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Teach the 9-48-9 tic-tac-toe network `backprop` the best move in every position."""
    from outread.training.backprop import every_position, train

    examples = every_position()
    with progress("Epochs", epochs) as advance:
        weights = train(examples, epochs, seed, advance)
    weights.save(out)
    positions, misplayed = len(examples.inputs), examples.misplayed(weights)
    if as_json:
        show_json(
            {"weights": str(out), "epochs": epochs, "positions": positions, "misplayed": misplayed}
        )
    else:
        show(f"After {epochs:,} epochs it misplays {misplayed:,} of {positions:,} positions.")
        show(f"Play it as backprop:weights={out}")
