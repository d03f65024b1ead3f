from pathlib import Path
from typing import Annotated

import typer

from outread.analysis.api import analyze
from outread.cli.arguments import AsJson, Seed, Workers
from outread.cli.output import note, progress, show_json, show_table
from outread.core.errors import SpecError, quoted
from outread.core.files import check_outputs

READING, WRITING = "Reading the log", "Files to write"


def command(
    files: Annotated[
        list[Path],
        typer.Argument(
            metavar="FILE...", help="Logs: CSV, TSV, xlsx or JSON, also in .zip or .gz."
        ),
    ],
    by: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN", help="Compare its groups, or `file`s. May be repeated."),
    ] = None,
    where: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=VALUE", help="Keep these rows; also !=, < and >. May be repeated."
        ),
    ] = None,
    fit: Annotated[
        bool, typer.Option("--fit", help="Fit models to each person, and a dilemma's strategies.")
    ] = False,
    game: Annotated[
        str, typer.Option(metavar="TABLE", help="rps, dilemma or a .toml table.")
    ] = "rps",
    player: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="One to replay, `all` or `none`. May be repeated."),
    ] = None,
    moves: Annotated[
        list[str] | None,
        typer.Option(metavar="0=rock,...", help="What codes stand for.", rich_help_panel=READING),
    ] = None,
    columns: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ROLE=NAME,...",
            help="The headings of player, move, opponent_move, round, game and so on.",
            rich_help_panel=READING,
        ),
    ] = None,
    seat: Annotated[
        int | None,
        typer.Option(min=0, max=1, help="1 if people play the columns.", rich_help_panel=READING),
    ] = None,
    seats: Annotated[
        str,
        typer.Option(
            metavar="ROWS,COLUMNS",
            help="The two values of the seat's column.",
            rich_help_panel=READING,
        ),
    ] = "0,1",
    header_row: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="The header's line.", rich_help_panel=READING),
    ] = None,
    app: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="The app in oTree's wide export.", rich_help_panel=READING
        ),
    ] = None,
    same_people: Annotated[
        bool,
        typer.Option(
            "--same-people", help="A name is one person in every file.", rich_help_panel=READING
        ),
    ] = False,
    encoding: Annotated[
        str | None, typer.Option(help="If names come out garbled.", rich_help_panel=READING)
    ] = None,
    html: Annotated[
        Path | None, typer.Option(help="A report with plots.", rich_help_panel=WRITING)
    ] = None,
    csv: Annotated[
        Path | None, typer.Option(help="A row for each person.", rich_help_panel=WRITING)
    ] = None,
    group_csv: Annotated[
        Path | None, typer.Option(help="The means and intervals.", rich_help_panel=WRITING)
    ] = None,
    plots: Annotated[
        Path | None, typer.Option(help="A folder for the plots, as PDF.", rich_help_panel=WRITING)
    ] = None,
    workers: Workers = 1,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Find the habits in a log of people's play, and what they would have cost."""
    from outread.analysis.result import report

    check_outputs([html, csv, group_csv], inputs=files)
    analysis = analyze(
        files,
        game=game,
        by=by,
        where=where,
        fit=fit,
        moves=_pairs("--moves", moves, "0=rock,1=paper,2=scissors"),
        columns={
            role.lower(): name
            for role, name in _pairs("--columns", columns, "move=NAME,player=NAME").items()
        },
        seat=seat,
        seats=seats.split(","),
        header_row=header_row,
        app=app,
        same_people=same_people,
        encoding=encoding,
        players=player,
        seed=seed,
        workers=workers,
        progress=progress,
    )
    for path, write in (
        (csv, analysis.write_csv),
        (group_csv, analysis.write_group_csv),
        (html, analysis.write_html),
        (plots, analysis.write_plots),
    ):
        if path:
            write(path)
    if as_json:
        show_json(analysis.as_json())
    else:
        for table in report(analysis):
            show_table(table.headings, table.rows, title=table.title)
    for text in analysis.notes:
        note(text)


def _pairs(option: str, texts: list[str] | None, example: str) -> dict[str, str]:
    """`a=b,c=d` as a mapping. A comma with no `=` after it is part of the value."""
    pairs: dict[str, str] = {}
    for text in texts or []:
        key = None
        for part in text.rstrip(", ").split(","):
            name, equals, value = part.partition("=")
            if equals and name.strip() not in pairs:
                pairs[key := name.strip()] = value
            elif equals:
                raise SpecError(f"{option}: {quoted(name.strip())} is given twice")
            elif key is not None:
                pairs[key] += f",{part}"
            else:
                raise SpecError(f"{option}: {quoted(text)} is not of the form {example}")
    return pairs
