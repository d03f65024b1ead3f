"""The arguments that several commands share."""

from typing import Annotated

import typer

GameArgument = Annotated[
    str, typer.Argument(metavar="GAME", help="A game, such as rps:rounds=100, or a .toml table.")
]
PlayerA = Annotated[str, typer.Argument(metavar="A", help="The player whose side results take.")]
PlayerB = Annotated[str, typer.Argument(metavar="B", help="Its rival.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Seed = Annotated[int, typer.Option(help="The same seed gives the same result.")]
Workers = Annotated[int, typer.Option(min=1, max=256, help="Processes to play in.")]
