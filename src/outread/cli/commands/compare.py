from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from outread.arena.comparison import Comparison
from outread.arena.logs import GameLog
from outread.arena.plan import Plan
from outread.arena.runs import play_plan
from outread.catalog import make_game
from outread.cli.arena import (
    MOST_GAMES,
    OUT,
    Cluster,
    Log,
    MoveSeconds,
    open_run,
    show_forfeits,
    warn,
)
from outread.cli.arguments import AsJson, GameArgument, PlayerA, PlayerB, Seed, Workers
from outread.cli.output import progress, show, show_json, show_table, with_interval
from outread.core.errors import SpecError


def command(
    game: GameArgument,
    a: PlayerA,
    b: PlayerB,
    max_games: Annotated[
        int, typer.Option(min=2, max=MOST_GAMES, help="Say undecided after this many games.")
    ] = 1_000,
    move_seconds: MoveSeconds = None,
    workers: Workers = 1,
    cluster: Cluster = None,
    seed: Seed = 0,
    out: Annotated[Path | None, OUT] = None,
    log: Log = None,
    as_json: AsJson = False,
) -> None:
    """Play until the evidence shows that A is better or worse than B."""
    plan = Plan(make_game(game), (a, b), max_games - max_games % 2, seed, move_seconds)
    if plan.game.general_sum:
        raise SpecError(
            f"in {plan.game.name} both can gain, and outscoring a partner is not earning more; "
            "enter both in a tournament, against the same rivals"
        )
    game_log = GameLog(log, game) if log else None
    comparison = Comparison()
    with (
        open_run(out, "compare", plan) as ledger,
        closing(play_plan(plan, ledger, game_log, workers, cluster)) as games,
        progress("Comparing", plan.total) as advance,
    ):
        for _, result in games:
            comparison.add(result)
            advance(1)
            if comparison.verdict != "undecided":
                break
    warn([comparison.repeats.warning()])
    if as_json:
        show_json(comparison.as_json() | {"seed": seed})
        return
    tally = comparison.tally
    share = with_interval(tally.share, comparison.evidence.interval(), ".1%")
    show_table(
        ["games", "wins", "draws", "losses", "share of the points (95% interval)", "mean score"],
        [[tally.games, tally.wins, tally.draws, tally.losses, share, f"{tally.margin.mean:+.2f}"]],
        title=f"{a} against {b}",
    )
    show_forfeits(tally, a, b)
    if comparison.verdict == "undecided":
        show(
            f"Verdict: undecided after {tally.games:,} games. A narrow gap needs more --max-games."
        )
    else:
        show(f"Verdict: {a} is {comparison.verdict} than {b}.")
