from contextlib import suppress
from itertools import count
from typing import Annotated

import typer

from outread.catalog import default_player, make_game, make_player
from outread.cli.arguments import GameArgument
from outread.cli.terminal import Quit, Sitting, ask
from outread.core.player import closing
from outread.core.seeds import derive_seed, resolve_seed


def command(
    game: GameArgument = "rps",
    opponent: Annotated[
        str | None, typer.Argument(metavar="[OPPONENT]", help="A player; else the game's default.")
    ] = None,
    seat: Annotated[
        int | None, typer.Option(min=0, max=1, help="Yours: 0 in board games, and 1 in the others.")
    ] = None,
    seed: Annotated[int | None, typer.Option(help="The same seed gives the same opponent.")] = None,
) -> None:
    """Play in the terminal. Type a move or its first letters, or quit."""
    rules, seed = make_game(game).for_people(), resolve_seed(seed)
    seat = int(rules.simultaneous) if seat is None else seat
    opponent = opponent or default_player(rules)
    with closing(make_player(opponent, rules, 1 - seat, derive_seed(seed, "opponent"))) as player:
        print(f"You play {rules.name} against {opponent}. Type quit to stop.")
        sitting = Sitting(rules, seat, player)
        with suppress(Quit):
            for match in count():
                sitting.play(derive_seed(seed, match))
                again = ask("Play it again, with what it has learnt? [y/N] ")
                if not again.lower().startswith("y"):
                    break
    if sitting.watcher:
        print(f"\n{sitting.watcher.explain()}")
