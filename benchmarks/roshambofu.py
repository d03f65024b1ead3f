"""Every RoShamBoFu agent's share of matches against simple rivals, beside the exact ceiling."""

from collections.abc import Iterator
from statistics import fmean
from typing import Annotated, cast

import typer

from benchmarks.roshambofu_rivals import AGENT, RIVALS, Follower, ceiling
from outread import make_game, make_player, play_match
from outread.cli.output import progress, show_table
from outread.core.intervals import share_interval
from outread.core.player import Player
from outread.core.seeds import derive_seed

GAME = make_game("roshambofu")
AGENTS = ["random", "nash", "mdp:memory=own", "mdp:memory=opponent", "mdp:memory=both", "reader"]
FIRST = range(50)
LONG_RUN = range(500, 2_500)


def results(agent: str, rival: str, run: int, counted: range) -> Iterator[float]:
    """1, 0.5 or 0 for each counted match of one fresh agent. All agents get the same luck."""
    players = [
        make_player(agent, GAME, AGENT, derive_seed(run, "agent")),
        cast("Player", Follower(RIVALS[rival], derive_seed(run, "rival"))),
    ]
    for number in range(counted.stop):
        winner = play_match(GAME, players, derive_seed(run, number)).outcome.winner
        if number in counted:
            yield 0.5 if winner is None else float(winner == AGENT)


def cell(agent: str, rival: str, runs: int, counted: range) -> str:
    points = [each for run in range(runs) for each in results(agent, rival, run, counted)]
    low, high = share_interval(sum(points), len(points))
    return (
        f"{100 * fmean(points):.1f} ±{50 * (high - low):.1f} ({points.count(1) / len(points):.0%})"
    )


def main(
    short_runs: Annotated[int, typer.Option(help="Fresh agents for the first 50 matches.")] = 40,
    long_runs: Annotated[int, typer.Option(help="Fresh agents for the long run.")] = 2,
    agents: Annotated[list[str], typer.Option("--agent")] = AGENTS,
) -> None:
    ceilings = {rival: f"{100 * ceiling(policy):.1f}" for rival, policy in RIVALS.items()}
    for counted, runs in ((FIRST, short_runs), (LONG_RUN, long_runs)):
        span, rows = f"Matches {counted.start + 1:,} to {counted.stop:,}", []
        with progress(span, len(RIVALS)) as advance:
            for rival, most in ceilings.items():
                rows.append([rival, *(cell(agent, rival, runs, counted) for agent in agents), most])
                advance(1)
        show_table(
            ["rival", *agents, "ceiling"],
            rows,
            title=f"{span}, of {runs} runs: share in % with a draw as half (and outright wins)",
        )


if __name__ == "__main__":
    typer.run(main)
