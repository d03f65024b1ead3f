from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from outread.arena.comparison import Comparison
from outread.arena.field_comparison import FieldComparison
from outread.arena.logs import GameLog
from outread.arena.plan import THEMSELVES, Plan
from outread.arena.rules import Rules
from outread.cli.arena import (
    EXACT,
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
    show_forfeits,
    show_times,
    warn,
)
from outread.cli.arguments import AsJson, GameArgument, PlayerA, PlayerB, Seed, Workers
from outread.cli.output import progress, show, show_json, show_table, with_interval
from outread.core.game import Json

MEASURES = {
    "score": ("mean score", ".1f"),
    "payoff": ("payoff a round", ".3f"),
    "share": ("share of the points", ".1%"),
}
RIVALS_SHOWN = 50


def command(
    game: GameArgument,
    a: PlayerA,
    b: PlayerB,
    max_games: Annotated[
        int, typer.Option(min=2, max=MOST_GAMES, help="Say undecided after this many games.")
    ] = 1_000,
    field: Field = None,
    move_seconds: MoveSeconds = None,
    seat: Seat = None,
    openings: Openings = 0,
    kaggle_rules: KaggleRules = False,
    python: Python = None,
    workers: Workers = 1,
    cluster: Cluster = None,
    seed: Seed = 0,
    out: Annotated[Path | None, OUT] = None,
    log: Log = None,
    as_json: AsJson = False,
) -> None:
    """Play until it is plain that A is better or worse than B, head to head or on a field."""
    rules = Rules(move_seconds, seat, openings, kaggle_rules, python)
    played = rules.make_game(game)
    if field is None and played.general_sum:
        field = THEMSELVES  # Outscoring a partner is not earning more.
    plan = Plan.of(played, (a, b), max_games - max_games % 2, seed, rules, field)
    if field:
        plan = plan.in_rounds(max_games)
    comparison = FieldComparison(plan) if field else Comparison(plan)
    with (
        open_run(out, "compare", plan) as run,
        closing(run.games(GameLog(log, game) if log else None, workers, cluster)) as games,
        progress("Comparing", plan.total) as advance,
    ):
        for slot, result in games:
            comparison.add(slot, result)
            advance(1)
            if comparison.is_over:
                break
    results = comparison.as_json()
    warn(results["warnings"])
    if as_json:
        show_json(results | {"seed": seed})
        return
    _show_verdict(results, a, b)
    if isinstance(comparison, Comparison):
        _show_head_to_head(results, a, b)
        show_times(run.times)
        show_forfeits(comparison.tally, a, b)
        return
    _show_field(results)
    show_times(run.times)
    for row in (*results["players"], *results["rivals"]):
        for cause, count in row["forfeits"].items():
            show_forfeit(row.get("player") or row["rival"], cause, count)


def _show_verdict(results: Json, a: str, b: str) -> None:
    if results["verdict"] != "undecided":
        show(f"Verdict: {a} is {results['verdict']} than {b}.")
    elif results["exact"]:
        show(f"Verdict: {a} and {b} are level.")
    else:
        games = results["games"]
        show(f"Verdict: undecided after {games:,} games. A narrow gap needs more --max-games.")
    if results["exact"]:
        show(EXACT)
    print()


def _show_head_to_head(results: Json, a: str, b: str) -> None:
    counts = ("games", "wins", "draws", "losses")
    share = with_interval(results["share"], results["share_interval"], ".1%")
    show_table(
        [*counts, "share of the points (95% interval)", "mean score"],
        [[*(results[key] for key in counts), share, f"{results['mean_score']:+.2f}"]],
        title=f"{a} against {b}",
    )


def _show_field(results: Json) -> None:
    (measure, form), rivals = MEASURES[results["measure"]], results["rivals"]
    counts = ("games",) if results["measure"] == "payoff" else ("games", "wins", "draws", "losses")
    difference = with_interval(results["difference"], results["interval"], f"+{form}")
    show_table(
        ["", "player", measure, *counts],
        [
            [side, row["player"], format(row["mean"], form), *(row[key] for key in counts)]
            for side, row in zip("AB", results["players"], strict=True)
        ],
        title=f"A less B, in {measure} against {len(rivals)} rivals: {difference}",
    )
    shown = rivals[:RIVALS_SHOWN]
    show_table(
        ["rival", "A", "B", "A less B (95% interval)"],
        [
            [
                row["rival"],
                *(format(row[side], form) for side in "ab"),
                with_interval(row["difference"], row["interval"], f"+{form}"),
            ]
            for row in shown
        ],
        title="Where the difference lies, the largest first"
        + f" ({len(shown)} of {len(rivals)})" * (shown != rivals),
    )
