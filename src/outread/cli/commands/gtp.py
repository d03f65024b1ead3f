import sys
from contextlib import closing, suppress
from functools import partial
from typing import Annotated

import typer

from outread.catalog import fill_default, make_player


def command(
    player: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="Who plays. By default, the strongest for the board."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(help="The same seed and `playouts` give the same moves.")
    ] = None,
    lenient: Annotated[
        bool, typer.Option("--lenient", help="Accept moves that break our ko or suicide rules.")
    ] = False,
    ponder: Annotated[
        bool, typer.Option("--ponder", help="Think on the rival's time too.")
    ] = False,
) -> None:
    """Be a Go engine for Sabaki, Lizzie, GoGui or a server, over the Go Text Protocol."""
    from outread.bridges.gtp.engine import GtpEngine
    from outread.bridges.gtp.protocol import Connection
    from outread.bridges.gtp.roster import Roster

    # Python aborts at exit if a thread is still waiting on `sys.stdin` itself.
    commands = open(sys.stdin.fileno(), "rb", closefd=False)  # noqa: SIM115
    roster = Roster(player, partial(make_player, seed=seed), fill_default)
    with closing(roster), suppress(BrokenPipeError):
        connection = Connection(commands, sys.stdout.buffer)
        GtpEngine(roster, connection, lenient=lenient, ponder=ponder).serve()
