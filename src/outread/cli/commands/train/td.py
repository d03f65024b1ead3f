import time
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from outread.catalog import make_player
from outread.cli.arguments import AsJson, Seed
from outread.cli.output import note, progress, show, show_json

SAVE_EVERY_SECONDS = 5
TEST_GAMES = 100


def command(
    out: Annotated[
        Path, typer.Option(help="The weights. If the file exists, training goes on from it.")
    ] = Path("td.npz"),
    games: Annotated[
        int, typer.Option(min=0, max=10**9, help="Games in all, counting those in the file.")
    ] = 3000,
    against: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Spar with this player, not with itself.")
    ] = None,
    pretrain: Annotated[
        int,
        typer.Option(min=0, max=10**8, help="Symmetric positions for a new network to start on."),
    ] = 0,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Teach the small Go network `td` by playing 9×9 games."""
    from outread.games.go.td.network import load_network, new_network, save_network
    from outread.training import td

    rival = None if against is None else partial(make_player, against, td.GAME)
    if out.exists():
        network, played = load_network(out)
        note(f"Going on from {out}, after {played:,} games.")
    else:
        network, played = new_network(seed), 0
        td.pretrain(network, pretrain, seed)
    start = saved = time.monotonic()
    with progress("Games", games, done=played) as advance:
        while played < games:
            td.learn_game(network, played, seed, rival)
            played += 1
            advance(1)
            if time.monotonic() - saved > SAVE_EVERY_SECONDS:
                save_network(out, network, played)
                saved = time.monotonic()
                note(f"{played:,} of {games:,} games, saved.")
    save_network(out, network, played)
    seconds = time.monotonic() - start

    margins = td.margins(network, TEST_GAMES, seed)
    wins = sum(margin > 0 for margin in margins)
    if as_json:
        test = {"games": TEST_GAMES, "wins": wins, "total_score": sum(margins)}
        show_json(
            {"weights": str(out), "games": played, "seconds": seconds, "against_random": test}
        )
    else:
        show(f"After {played:,} games it wins {wins} of {TEST_GAMES} against random.")
        show(f"Play it as td:weights={out}")
