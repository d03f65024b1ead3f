from pathlib import Path
from typing import Annotated

import typer

from outread.cli.arguments import AsJson
from outread.cli.output import show, show_json


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write to.")],
    db: Annotated[
        str | None, typer.Option(metavar="URL", help="The database, as given to serve.")
    ] = None,
    only: Annotated[
        str | None, typer.Option(metavar="NAME", help="One study, or the class with this code.")
    ] = None,
    identifiers: Annotated[
        bool, typer.Option("--identifiers", help="Add recruiters' identifiers and nicknames.")
    ] = False,
    secrets: Annotated[
        bool, typer.Option("--secrets", help="Add the ids of seats that can still be played.")
    ] = False,
    as_json: AsJson = False,
) -> None:
    """Write every hosted round, match and participant as CSV, with a codebook."""
    from outread.hosting.export.writing import export
    from outread.hosting.storage.database import served_database

    with served_database(db) as database:
        counts = export(database, out, only=only, identifiers=identifiers, secrets=secrets)
    if as_json:
        show_json({name.removesuffix(".csv"): count for name, count in counts.items()})
        return
    for name, count in counts.items():
        show(f"{out / name}: {count:,} {'row' if count == 1 else 'rows'}")
    show(f"{out / 'codebook.md'} says what each column means.")
