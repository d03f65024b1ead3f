"""An analysis as one HTML page."""

import warnings
from typing import TYPE_CHECKING

from outread.analysis import tables
from outread.analysis.figures import MOST_DOTS, figures
from outread.reports.pages import render_page
from outread.reports.plots import inline_svg

if TYPE_CHECKING:
    from outread.analysis.result import Analysis


def report_page(analysis: "Analysis") -> str:
    with warnings.catch_warnings():
        # The browser draws the text, and has the letters that Matplotlib's font lacks.
        warnings.filterwarnings("ignore", "Glyph")
        drawn = figures(analysis.players, analysis.groups)
        plots = {kind: inline_svg(drawing) for kind, drawing in drawn}
    return render_page(
        "analysis.html",
        title=f"Habits in a log of {analysis.game}",
        analysis=analysis,
        headline=tables.headline(analysis),
        sizes=tables.sizes_table(analysis),
        tables={kind: tables.measure_tables(analysis, kind) for kind in tables.TITLES},
        people=tables.people_table(analysis, sentences=True),
        plots=plots,
        examples=_examples(analysis),
        sampled=any(group.people > MOST_DOTS for group in analysis.groups),
    )


def _examples(analysis: "Analysis") -> dict[str, str]:
    """The shortest wording of each habit that was found, without its counts."""
    found = {
        (habit.name, habit.sentence.rpartition(":")[0])
        for person in analysis.players
        for habit in person.habits
    }
    shortest = dict(sorted(found, key=lambda each: (-len(each[1]), each)))
    names = tables.names_of("habits", analysis.groups)
    return {name: shortest[name] for name in names if name in shortest}
