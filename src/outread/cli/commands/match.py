from pathlib import Path
from typing import Annotated

import typer

from outread.arena.exact import Exactness
from outread.arena.executors import open_executor
from outread.arena.logs import GameLog, entry
from outread.arena.rules import Rules
from outread.arena.series import Pairing, SeriesRange, play_ranges
from outread.arena.tally import PairingTally, Repeats, seat_warning
from outread.arena.times import TimeBook
from outread.cli.arena import (
    EXACT,
    MOST_GAMES,
    Cluster,
    KaggleRules,
    Log,
    MoveSeconds,
    Openings,
    Python,
    Seat,
    show_forfeits,
    show_times,
    warn,
)
from outread.cli.arguments import AsJson, GameArgument, PlayerA, PlayerB, Seed, Workers
from outread.cli.output import progress, show, show_json, show_table, with_interval
from outread.core.errors import SpecError
from outread.core.game import Game, Json

LONGEST_SERIES = 100_000
WINS = ("wins", "draws", "losses", "mean score (95% interval)")
PAYOFFS = ("its payoff a round (95% interval)", "its rival's")
UNVARIED = (
    "every game repeated the first from its seat, but a player may take a rare chance, "
    "which the interval does not allow for"
)


def command(
    game: GameArgument,
    a: PlayerA,
    b: PlayerB,
    games: Annotated[int, typer.Option(min=1, max=MOST_GAMES, help="Games to play.")] = 100,
    series: Annotated[
        int,
        typer.Option(
            min=1, max=LONGEST_SERIES, help="Games that the players and seats are kept for."
        ),
    ] = 1,
    only: Annotated[
        int | None,
        typer.Option(
            min=1, max=MOST_GAMES, metavar="N", help="Play game N alone, and show all of it."
        ),
    ] = None,
    move_seconds: MoveSeconds = None,
    seat: Seat = None,
    openings: Openings = 0,
    kaggle_rules: KaggleRules = False,
    python: Python = None,
    workers: Workers = 1,
    cluster: Cluster = None,
    seed: Seed = 0,
    sgf: Annotated[Path | None, typer.Option(help="A folder to save Go games in.")] = None,
    log: Log = None,
    as_json: AsJson = False,
) -> None:
    """Play A against B, with fresh players in swapped seats each game."""
    if games % series and not only:
        raise SpecError(f"--games ({games}) must be a multiple of --series ({series})")
    rules = Rules(move_seconds, seat, openings, kaggle_rules, python)
    pairing = Pairing(rules.make_game(game), a, b, seed, series, sgf, rules, bool(log or only))
    first = (only - 1) // series if only else 0
    wanted = SeriesRange(pairing, range(first, first + (1 if only else games // series)))
    total, places = PairingTally(), [PairingTally() for _ in range(series)]
    names = (a, b if b != a else f"{b} #2")
    times = TimeBook(dict(zip(names, map(rules.limit, (a, b)), strict=True)))
    repeats = Repeats()
    with (
        open_executor(workers, cluster, players=(a, b)) as executor,
        progress("Playing", series * len(wanted.series)) as advance,
    ):
        for results in play_ranges([wanted], executor, workers):
            total.add_series(results)
            repeats.add_series(results)
            for place, result in zip(places, results, strict=True):
                place.add_series([result])
                times.add(names, result.times)
                if log:
                    GameLog(log, game).add(pairing, result)
            advance(series)
    warn([seat_warning(pairing.game, rules, [total])])
    if exact := Exactness().holds(pairing, repeats):
        for tally in (total, *places):
            tally.make_exact(len(rules.seats))
    elif repeats.never_vary(len(rules.seats)):
        warn([UNVARIED])
    if only:
        logged = entry(game, pairing, results[(only - 1) % series])
        if as_json:
            show_json(logged)
        else:
            _show_game(logged, pairing.game)
    elif as_json:
        by_place = [place.as_json() for place in places]
        show_json(total.as_json() | {"exact": exact, "seed": seed, "series": by_place})
    else:
        rows = {f"game {n} of a series": place for n, place in enumerate(places, 1) if series > 1}
        headings, row = (PAYOFFS, _payoffs) if pairing.game.general_sum else (WINS, _wins)
        show_table(
            ["", "games", *headings],
            [[label, tally.games, *row(tally)] for label, tally in (rows | {"all": total}).items()],
            title=f"{a} against {b}",
        )
        if exact:
            show(f"{EXACT}\n")
        show_times(times)
        show_forfeits(total, a, b)


def _wins(tally: PairingTally) -> list[object]:
    wins = f"{tally.wins} ({tally.wins / tally.games:.1%})"
    margin = with_interval(tally.margin.mean, tally.margin.interval(), "+.2f")
    return [wins, tally.draws, tally.losses, margin]


def _payoffs(tally: PairingTally) -> list[object]:
    both = tally.payoff, tally.rival_payoff
    return [with_interval(earned.mean, earned.interval(), ".3f") for earned in both]


def _show_game(game: Json, rules: Game) -> None:
    players, (first, second) = game["players"], game["scores"]
    show(f"Game {game['number']}: {players[0]} in seat 0, {players[1]} in seat 1\n")
    show(" ".join("/".join(moves) for moves in game["moves"]) or "No move was played.")
    for player, output in zip(players, game["output"], strict=True):
        if output:
            show(f"\n{player} printed:")
            print(output.rstrip())
    if rules.general_sum:
        show(f"\nThey earned {first:g} and {second:g} ({game['reason']}).")
        return
    result = "A draw" if game["winner"] is None else f"{players[game['winner']]} won"
    show(f"\n{result}, at {first:g} to {second:g} ({game['reason']}).")
