"""The experiments of Niklasson et al. (2001), with the paper's variants and McLoone's player."""

import time
from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from outread import Opponent, make_game
from outread.arena.executors import InProcess
from outread.arena.series import Pairing, SeriesRange, play_ranges
from outread.arena.tally import PairingTally
from outread.cli.output import show_table, with_interval
from outread.core.intervals import Interval, share_interval
from outread.reports.plots import figure, save_figure

RIVALS = ("random", "mimic", "cycle:length=20")
PAPER = {"random": "50%", "mimic": "100%", "cycle:length=20": "57%, 89%"}
VARIANTS = (
    "tdnn",
    "tdnn:warmup=100",
    "tdnn:rate=0.2",
    "tdnn:delays=2",
    "tdnn:delays=10",
    "tdnn:hidden=32",
    "recurrent:kind=elman",
    "recurrent:kind=jordan",
    "significance",
)
LONG_MATCH = 100_000
STRETCH = 2_000


def win_shares(player: str, rival: str, games: int, first_to: int = 10) -> list[PairingTally]:
    """First games; and against a cycle, which the paper played twice, second games."""
    length = 2 if rival.startswith("cycle") else 1
    pairing = Pairing(make_game(f"rps:first_to={first_to}"), player, rival, 0, length)
    places = [PairingTally() for _ in range(length)]
    for results in play_ranges([SeriesRange(pairing, range(games))], InProcess(), workers=1):
        for place, result in zip(places, results, strict=True):
            place.add_series([result])
    return places


def win_interval(tally: PairingTally) -> Interval:
    return share_interval(tally.wins, tally.games)


def cell(places: list[PairingTally]) -> str:
    return ", ".join(with_interval(t.wins / t.games, win_interval(t), ".1%") for t in places)


def draw_figure_7(path: Path, games: int) -> None:
    shares = np.linspace(0, 1, 13)
    with figure() as drawing:
        axes = drawing.subplots()
        for first_to in (10, 20):
            tallies = [win_shares("tdnn", f"biased:paper={s}", games, first_to)[0] for s in shares]
            axes.plot(
                shares, [100 * t.wins / games for t in tallies], "o-", label=f"to {first_to} wins"
            )
            axes.fill_between(
                shares, *(100 * np.array([win_interval(t) for t in tallies]).T), alpha=0.2
            )
        axes.set(xlabel="the rival's share of paper", ylabel="games won by tdnn (%)")
        axes.legend()
        save_figure(drawing, path)


def round_times(player: str) -> list[str]:
    """Microseconds a round at the start and at the end of a very long match."""
    foe = Opponent("rps", player, seed=0)
    moves = np.random.default_rng(0).choice(["rock", "paper", "scissors"], LONG_MATCH).tolist()
    times = []
    for start in range(0, LONG_MATCH, STRETCH):
        began = time.process_time()
        for move in moves[start : start + STRETCH]:
            foe.observe(move)
        times.append(f"{(time.process_time() - began) / STRETCH * 1e6:.0f}")
    return [times[0], times[-1]]


def main(
    games: int = 10_000,
    plot: Annotated[Path, typer.Option(help="Where to draw figure 7.")] = Path("figure-7.png"),
) -> None:
    show_table(
        ["rival", "paper", "to 10 wins", "to 20 wins"],
        [[r, PAPER[r], *(cell(win_shares("tdnn", r, games, n)) for n in (10, 20))] for r in RIVALS],
        title=f"Games won by tdnn, of {games:,}",
    )
    rivals = ("mimic", "biased:paper=0.6", "cycle:length=20")
    show_table(
        ["player", *rivals],
        [[v, *(cell(win_shares(v, rival, games // 10)) for rival in rivals)] for v in VARIANTS],
        title=f"Games to ten won by each variant, of {games // 10:,}",
    )
    show_table(
        ["player", "first", "last"],
        [[player, *round_times(player)] for player in ("tdnn", "recurrent", "significance")],
        title=f"Microseconds a round, in the first and last {STRETCH:,} of {LONG_MATCH:,} rounds",
    )
    draw_figure_7(plot, games // 10)


if __name__ == "__main__":
    typer.run(main)
