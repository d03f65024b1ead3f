import json
from pathlib import Path
from typing import Annotated

import typer

from outread.cli.arguments import AsJson
from outread.cli.output import show, show_json
from outread.core.errors import BadFile
from outread.core.files import MEGABYTE, read_text
from outread.hosting.matches.seals import audit

LARGEST_MATCH = 16 * MEGABYTE
BROKEN = 1


def command(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A match saved from its page or the API.")
    ],
    as_json: AsJson = False,
) -> None:
    """Check every seal in a hosted match. The exit status is 1 if one is broken."""
    text = read_text(file, limit=LARGEST_MATCH)
    try:
        seals, broken, seen = audit(json.loads(text))
    except (ValueError, RecursionError) as error:
        raise BadFile(f"{file}: not valid JSON: {error}") from None
    except BadFile as error:
        raise BadFile(f"{file}: {error}") from None
    if as_json:
        show_json({"seals": seals, "broken": broken} | ({} if seen is None else {"seen": seen}))
    elif broken:
        for number in broken:
            show(f"Round {number}: the seal is broken.")
        show(f"Broken: {len(broken):,} of {seals:,}.")
    elif seals:
        show(f"Every seal opens: {seals:,} of {seals:,}.")
        show(_timing(seals, seen or 0))
    else:
        show("This match has no sealed rounds to check.")
    if broken:
        raise typer.Exit(BROKEN)


def _timing(seals: int, seen: int) -> str:
    if seen == seals:
        return "Each was seen before the move that answered it."
    return (
        f"Seen before the move: {seen:,} of {seals:,}. This file cannot show when the others were "
        "made. Save the match from the browser that played it."
    )
