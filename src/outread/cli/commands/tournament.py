from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from outread.arena.logs import GameLog
from outread.arena.plan import Plan
from outread.arena.rules import Rules
from outread.arena.standings import Standings
from outread.arena.tables import cross_table, field_table, payoff_table
from outread.cli.arena import (
    MOST_GAMES,
    OUT,
    Cluster,
    Field,
    KaggleRules,
    Log,
    MoveSeconds,
    Openings,
    Python,
    Seat,
    open_run,
    show_forfeit,
    show_times,
    warn,
)
from outread.cli.arguments import AsJson, GameArgument, Seed, Workers
from outread.cli.output import note, progress, show, show_json, show_table, with_interval
from outread.core.game import Json

WIDEST_CROSS_TABLE = 12
COUNTS = ("wins", "draws", "losses")


def command(
    game: GameArgument,
    players: Annotated[list[str], typer.Argument(metavar="PLAYER...", help="The entrants.")],
    games: Annotated[
        int, typer.Option(min=1, max=MOST_GAMES, help="Games for each pairing.")
    ] = 100,
    out: Annotated[Path | None, OUT] = None,
    new_versions: Annotated[
        bool,
        typer.Option(
            "--new-versions", help="Enter a bot that has changed beside its old self in --out."
        ),
    ] = False,
    field: Field = None,
    move_seconds: MoveSeconds = None,
    seat: Seat = None,
    openings: Openings = 0,
    kaggle_rules: KaggleRules = False,
    python: Python = None,
    workers: Workers = 1,
    cluster: Cluster = None,
    seed: Seed = 0,
    log: Log = None,
    as_json: AsJson = False,
) -> None:
    """Play a round robin, or against a field of bots, and rate the players."""
    rules = Rules(move_seconds, seat, openings, kaggle_rules, python)
    plan = Plan.of(rules.make_game(game), tuple(players), games, seed, rules, field)
    game_log = GameLog(log, game) if log else None
    with open_run(out, "tournament", plan, new_versions=new_versions) as run:
        if others := [name for name in run.plan.names if name not in plan.names]:
            note(f"Also in this ladder: {', '.join(others)}")
        standings = Standings(run.plan)
        with (
            closing(run.games(game_log, workers, cluster)) as played,
            progress("Playing", run.plan.total) as advance,
        ):
            for slot, result in played:
                standings.add(slot, result)
                advance(1)
        results = standings.as_json()
        if out and run.ledger:
            from outread.arena.report import PAGE_FILE, write_reports

            run.ledger.put_in_order()
            write_reports(out, standings, results, run.times, game_log)
            note(f"The report is {out / PAGE_FILE}")
    warn(results["warnings"])
    if as_json:
        show_json(results)
        return
    if plan.game.general_sum:
        _show_payoffs(results)
    elif field:
        _show_field(results)
    else:
        _show_ratings(results)
        _show_cross_table(results)
    if exact := sum(row["exact"] for row in results["pairings"]):
        show(f"{exact} of {len(results['pairings'])} pairings are exact: their games repeat.\n")
    show_times(run.times)
    for row in results["players"]:
        for cause, count in row["forfeits"].items():
            show_forfeit(row["player"], cause, count)


def _show_payoffs(results: Json) -> None:
    players = results["players"]
    show_table(
        ["", "player", "payoff a round (95% interval)"],
        [
            [rank, row["player"], with_interval(row["mean_payoff"], row["interval"], ".3f")]
            for rank, row in enumerate(players, 1)
        ],
        title=f"Earnings in {results['games']:,} games",
    )
    for row in results["field"]:
        show(
            f"{row['player']} left its rivals {row['rival_mean_payoff']:.3f} a round, "
            f"and earned the least against {row['lowest_against']}: {row['lowest']:.3f}."
        )
    if not results["field"] and len(players) <= WIDEST_CROSS_TABLE:
        show_table(
            ["", "player", *(str(rank) for rank in range(1, len(players) + 1))],
            [
                [rank, row["player"], *("-" if cell is None else f"{cell:.2f}" for cell in cells)]
                for rank, (row, cells) in enumerate(
                    zip(players, payoff_table(results), strict=True), 1
                )
            ],
            title="What the row earned a round against the column",
        )


def _show_ratings(results: Json) -> None:
    show_table(
        ["", "player", "Elo (95% interval)", *COUNTS],
        [
            [rank, row["player"], _elo(row), *(row[key] for key in COUNTS)]
            for rank, row in enumerate(results["players"], 1)
        ],
        title=f"Ratings from {results['games']:,} games",
    )


def _show_cross_table(results: Json) -> None:
    players = results["players"]
    if len(players) > WIDEST_CROSS_TABLE:
        _show_pairings(results["pairings"])
        return
    show_table(
        ["", "player", *(str(rank) for rank in range(1, len(players) + 1))],
        [
            [rank, row["player"], *(f"{cell.share:.0%}" if cell else "-" for cell in cells)]
            for rank, (row, cells) in enumerate(zip(players, cross_table(results), strict=True), 1)
        ],
        title="The row's share of the points against the column",
    )


def _show_pairings(pairings: list[Json]) -> None:
    show_table(
        ["player", "rival", "mean score (95% interval)", *COUNTS],
        [
            [row["a"], row["b"], with_interval(row["mean_score"], row["interval"], "+.1f")]
            + [row[key] for key in COUNTS]
            for row in pairings
        ],
    )


def _show_field(results: Json) -> None:
    ratings = {row["player"]: _elo(row) for row in results["players"]}
    show_table(
        [
            "player",
            "return (95% interval)",
            "exploitability",
            "aggregate",
            "Elo (95% interval)",
            "forfeits",
        ],
        [
            [
                row["player"],
                with_interval(row["return"], row["return_interval"], ".1f"),
                f"{row['exploitability']:.1f}",
                f"{row['aggregate']:.1f}",
                ratings[row["player"]],
                row["forfeits"],
            ]
            for row in field_table(results)
        ],
    )
    _show_pairings(sorted(results["pairings"], key=lambda row: (row["a"], -row["mean_score"])))


def _elo(row: Json) -> str:
    return with_interval(row["rating"], row["interval"], "+.0f")
