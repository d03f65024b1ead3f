from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from outread.cli.arguments import AsJson, Seed
from outread.cli.output import progress, show, show_json, show_table
from outread.core.errors import BadFile, IllegalMove
from outread.core.files import check_outputs, write_text

if TYPE_CHECKING:
    from outread.review.findings import Review

BAR_WIDTH = 20


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE.sgf", help="A Go record.")],
    player: Annotated[
        str | None,
        typer.Option(metavar="SPEC", help="The engine; its `seconds` are for each position."),
    ] = None,
    mistakes: Annotated[int, typer.Option(min=0, max=100, help="The most mistakes to show.")] = 5,
    html: Annotated[Path | None, typer.Option(help="Also write a page with a graph.")] = None,
    sgf: Annotated[Path | None, typer.Option(help="Also write an annotated record.")] = None,
    game: Annotated[int, typer.Option(min=1, help="Which game, if the file has several.")] = 1,
    encoding: Annotated[str | None, typer.Option(help="If names come out garbled.")] = None,
    seed: Seed = 0,
    as_json: AsJson = False,
) -> None:
    """Go over a Go record: the winning chance move by move, and the worst mistakes."""
    from outread.games.go.sgf.reader import read_record
    from outread.review.annotated import annotated_sgf
    from outread.review.page import review_page
    from outread.review.reviewer import Reviewer

    record = read_record(file, game=game, encoding=encoding)
    check_outputs([html, sgf], inputs=[file])
    try:
        reviewer = Reviewer(record, player, mistakes=mistakes, seed=seed)
    except IllegalMove as error:
        raise BadFile(f"{file}: {error}") from None
    with closing(reviewer), progress("Reviewing", reviewer.effort) as advance:
        review = reviewer.review(advance)
    if html:
        write_text(html, review_page(review))
    if sgf:
        write_text(sgf, annotated_sgf(review))
    if as_json:
        show_json(review.as_json())
    else:
        _show(review)


def _show(review: "Review") -> None:
    marks = {mistake.played: "mistake" for mistake in review.mistakes}
    show_table(
        ["move", "played", "Black's chance", "", "lead", "engine's choice", ""],
        [
            [
                move.number,
                f"{move.colour} {move.move}",
                f"{move.standing.black_wins:.0%}",
                ("#" * round(BAR_WIDTH * move.standing.black_wins)).ljust(BAR_WIDTH, "."),
                move.standing.margin,
                move.best,
                marks.get(move, ""),
            ]
            for move in review.moves
        ],
        title=f"{review.title}: {', '.join(review.facts)}",
    )
    if review.mistakes:
        show_table(
            ["move", "played", "its chance", "better", "its chance", "expected play"],
            [
                [
                    each.played.number,
                    f"{each.played.colour} {each.played.move}",
                    f"{each.chance:.0%}",
                    each.better,
                    f"{each.better_chance:.0%}",
                    " ".join(each.line),
                ]
                for each in review.mistakes
            ],
            title="The worst mistakes, with the chance of whoever made them",
        )
    else:
        show("No move clearly hurt its player's chance.")
    show(" ".join([f"Reviewed with {review.player}.", *review.notes]))
