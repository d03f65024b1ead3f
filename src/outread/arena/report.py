"""A finished tournament's files: JSON, CSV, and one page with its plots inside it."""

import json
from collections.abc import Sequence
from pathlib import Path

from outread.arena.tables import cross_table, csv_files, is_by_payoff, payoff_table
from outread.core.files import write_text
from outread.core.game import Json
from outread.reports.pages import render_page
from outread.reports.plots import PALETTE, figure, inline_svg

PAGE_FILE = "report.html"
LONGEST_LABEL = 30
INCHES_A_ROW = 0.24

Estimate = tuple[str, float, Sequence[float] | None]


def write_reports(folder: Path, results: Json) -> None:
    write_text(folder / "results.json", json.dumps(results, indent=2) + "\n")
    for name, text in csv_files(results).items():
        write_text(folder / name, text)
    write_text(folder / PAGE_FILE, _page(results))


def _page(results: Json) -> str:
    game = results["game"] if isinstance(results["game"], str) else results["game"]["name"]
    title = f"Tournament at {game}"
    if is_by_payoff(results):
        earned = [
            (row["player"], row["mean_payoff"], row["interval"]) for row in results["players"]
        ]
        return render_page(
            "tournament.html",
            title=title,
            results=results,
            payoffs_plot=_plot(earned, "payoff a round", from_zero=False),
            cross=payoff_table(results),
        )
    ratings = [(row["player"], row["rating"], row["interval"]) for row in results["players"]]
    by_score = sorted(results["pairings"], key=lambda pairing: pairing["mean_score"])
    field = []
    for entrant in results["field"]:
        pairings = [pairing for pairing in by_score if pairing["a"] == entrant["player"]]
        scores = [(row["b"], row["mean_score"], row["interval"]) for row in pairings]
        field.append(entrant | {"pairings": pairings, "plot": _plot(scores, "mean score")})
    return render_page(
        "tournament.html",
        title=title,
        results=results,
        ratings_plot=_plot(ratings, "Elo rating"),
        cross=cross_table(results),
        field=field,
    )


def _plot(estimates: Sequence[Estimate], label: str, *, from_zero: bool = True) -> str:
    """A dot and its interval for each name, from the top down."""
    rows = range(len(estimates))
    with figure(5.6, 0.8 + INCHES_A_ROW * len(estimates)) as drawing:
        axes = drawing.subplots()
        if from_zero:
            axes.axvline(0, color=PALETTE[-1], linewidth=0.8)
        for row, (_, _, interval) in enumerate(estimates):
            if interval:
                axes.plot(interval, [row, row], color=PALETTE[0])
        axes.plot([value for _, value, _ in estimates], rows, "o", color=PALETTE[0], markersize=5)
        axes.set_yticks(rows, [_shortened(name) for name, _, _ in estimates])
        axes.set(xlabel=f"{label}, with its 95% interval", ylim=(len(estimates) - 0.4, -0.6))
        return inline_svg(drawing)


def _shortened(name: str) -> str:
    """A path's end tells bots apart better than its start."""
    return name if len(name) <= LONGEST_LABEL else "…" + name[1 - LONGEST_LABEL :]
