from pathlib import Path
from typing import Annotated
from urllib.parse import urlsplit

import typer

from outread.cli.output import note
from outread.core.errors import SpecError, quoted
from outread.hosting.limits import MATCHES_A_MINUTE
from outread.hosting.menu import Menu


def command(
    host: Annotated[
        str, typer.Option(help="The address to listen on; 0.0.0.0 lets other machines in.")
    ] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000,
    db: Annotated[
        str | None,
        typer.Option(metavar="URL", help="The database; an SQLite file in your data folder."),
    ] = None,
    game: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE.toml", help="Offer this table too, by its name. Repeatable."),
    ] = None,
    cors: Annotated[
        list[str] | None,
        typer.Option(metavar="ORIGIN", help="Let pages on this site call the API. Repeatable."),
    ] = None,
    matches_a_minute: Annotated[
        int, typer.Option(min=1, help="The most new matches from one address.")
    ] = MATCHES_A_MINUTE,
) -> None:
    """Serve the games to browsers, and the API to programs."""
    origins = [_origin(text) for text in cors or ()]
    menu = Menu(game or ())

    from outread.hosting.database import Database
    from outread.hosting.host import Host
    from outread.hosting.store import Store
    from outread.web import server
    from outread.web.app import create_app

    with server.listen(host, port) as listener:
        database = Database(db)
        database.upgrade()
        service = Host(Store(database), menu)
        app = create_app(service, origins=origins, matches_a_minute=matches_a_minute)
        print(f"Outread is at {server.address_of(listener)}", flush=True)
        note(f"Matches are kept in {database.name}. Ctrl-C stops the server.")
        server.run(app, listener)


def _origin(text: str) -> str:
    """An address as a browser names its site: the scheme and the host, with no path."""
    if text in ("*", "null"):
        return text
    try:
        parts = urlsplit(text.strip().lower())
    except ValueError:
        parts = None
    if not (parts and parts.scheme and parts.netloc):
        raise SpecError(f"{quoted(text)} is not an origin; expected one like https://example.org")
    return f"{parts.scheme}://{parts.netloc}"
