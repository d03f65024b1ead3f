"""A tournament's results, as `Standings.as_json` gives them, laid out in rows and columns."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from outread.core.game import Json


class Cell(NamedTuple):
    """How the row's player did against the column's: its share of the points, and its lead."""

    share: float
    mean_score: float
    wins: int
    draws: int
    losses: int


def cross_table(results: Json) -> list[list[Cell | None]]:
    """Rows and columns in the order of the standings. Players that did not meet have None."""
    cells = {}
    for pairing in results["pairings"]:
        a, b, lead = pairing["a"], pairing["b"], pairing["mean_score"]
        wins, draws, losses = pairing["wins"], pairing["draws"], pairing["losses"]
        share = (wins + draws / 2) / pairing["games"]
        cells[a, b] = Cell(share, lead, wins, draws, losses)
        cells[b, a] = Cell(1 - share, 0 - lead, losses, draws, wins)
    names = [row["player"] for row in results["players"]]
    return [[cells.get((row, column)) for column in names] for row in names]


def field_table(results: Json) -> list[Json]:
    """The entrants' results against the field, the best first."""
    return sorted(results["field"], key=lambda row: -row.get("return", row.get("mean_payoff")))


def is_by_payoff(results: Json) -> bool:
    """Whether the game is one where both can gain."""
    return "mean_payoff" in results["players"][0]


def payoff_table(results: Json) -> list[list[float | None]]:
    """What the row's player earned a round against the column's, in the order of the standings."""
    cells = {}
    for pairing in results["pairings"]:
        cells[pairing["a"], pairing["b"]] = pairing["mean_payoff"]
        cells[pairing["b"], pairing["a"]] = pairing["rival_mean_payoff"]
    names = [row["player"] for row in results["players"]]
    return [[cells.get((row, column)) for column in names] for row in names]


def csv_files(results: Json) -> dict[str, str]:
    """Files by name. A spec begins with a player's name, so no cell can be read as a formula."""
    if is_by_payoff(results):
        return _payoff_files(results)
    names = [row["player"] for row in results["players"]]
    counts = ("games", "wins", "draws", "losses")
    files = {
        "standings.csv": _csv(
            ["player", "rating", "low", "high", *counts, "forfeits"],
            (
                [row["player"], row["rating"], *row["interval"], *(row[key] for key in counts)]  # noqa: RUF005
                + [sum(row["forfeits"].values())]
                for row in results["players"]
            ),
        ),
        "pairings.csv": _csv(
            ["a", "b", *counts, "mean_score", "low", "high"],
            (
                [row[key] for key in ("a", "b", *counts, "mean_score")]
                + list(row["interval"] or ("", ""))
                for row in results["pairings"]
            ),
        ),
        "cross.csv": _csv(
            ["player", *names],
            (
                [name, *(round(cell.share, 6) if cell else "" for cell in row)]
                for name, row in zip(names, cross_table(results), strict=True)
            ),
        ),
    }
    if results["field"]:
        keys = ("player", "return", "exploitability", "exploited_by", "aggregate", "forfeits")
        files["field.csv"] = _csv(
            keys, ([row[key] for key in keys] for row in field_table(results))
        )
    return files


def _payoff_files(results: Json) -> dict[str, str]:
    names = [row["player"] for row in results["players"]]
    keys = ("a", "b", "games", "mean_payoff", "rival_mean_payoff")
    files = {
        "standings.csv": _csv(
            ["player", "mean_payoff", "low", "high", "games", "forfeits"],
            (
                [
                    row["player"],
                    row["mean_payoff"],
                    *(row["interval"] or ("", "")),
                    row["games"],
                    sum(row["forfeits"].values()),
                ]
                for row in results["players"]
            ),
        ),
        "pairings.csv": _csv(keys, ([row[key] for key in keys] for row in results["pairings"])),
        "cross.csv": _csv(
            ["player", *names],
            ([name, *row] for name, row in zip(names, payoff_table(results), strict=True)),
        ),
    }
    if field := field_table(results):
        files["field.csv"] = _csv([*field[0]], ([*row.values()] for row in field))
    return files


def _csv(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([headings, *rows])
    return text.getvalue()
