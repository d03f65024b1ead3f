from pathlib import Path
from typing import Annotated

import typer

from outread.arena.executors import open_executor
from outread.arena.series import Pairing, play_many
from outread.arena.tally import Tally
from outread.catalog import make_game
from outread.cli.arguments import AsJson, GameArgument, PlayerA, PlayerB, Seed, Workers
from outread.cli.output import progress, show, show_json, show_table, with_interval
from outread.core.errors import SpecError


def command(
    game: GameArgument,
    a: PlayerA,
    b: PlayerB,
    games: Annotated[int, typer.Option(min=1, help="Games to play.")] = 100,
    series: Annotated[
        int, typer.Option(min=1, help="Games that the players and seats are kept for.")
    ] = 1,
    workers: Workers = 1,
    seed: Seed = 0,
    sgf: Annotated[Path | None, typer.Option(help="A folder to save Go games in.")] = None,
    as_json: AsJson = False,
) -> None:
    """Play A against B, with fresh players in swapped seats each game."""
    if games % series:
        raise SpecError(f"--games ({games}) must be a multiple of --series ({series})")
    pairing = Pairing(make_game(game), a, b, seed, series, sgf)
    total, places = Tally(), [Tally() for _ in range(series)]
    with open_executor(workers) as executor, progress("Playing", games) as advance:
        for results in play_many(pairing, games // series, executor, workers):
            total.add(results)
            for place, result in zip(places, results, strict=True):
                place.add([result])
            advance(series)
    if as_json:
        show_json(total.as_json() | {"seed": seed, "series": [place.as_json() for place in places]})
        return
    rows = {f"game {n} of a series": place for n, place in enumerate(places, 1) if series > 1}
    show_table(
        ["", "games", "wins", "draws", "losses", "mean score (95% interval)"],
        [_row(label, tally) for label, tally in (rows | {"all": total}).items()],
        title=f"{a} against {b}",
    )
    for cause, count in total.forfeits.most_common():
        show(f"{count} × {cause}")


def _row(label: str, tally: Tally) -> list[object]:
    wins = f"{tally.wins} ({tally.wins / tally.games:.1%})"
    margin = with_interval(tally.margin.mean, tally.margin.interval(), "+.2f")
    return [label, tally.games, wins, tally.draws, tally.losses, margin]
