"""The benchmark of Lanctot et al. (2023): 1,000 throws against each of the 43 RoShamBo bots.

The aggregate takes off the worst mean among the bots, which noise alone drags down. So a player
that shows its odds is scored by what they expected, which has the same mean and less noise. And
bots that it barely beats in a first match can be given more matches. That first is not counted.
"""

from collections.abc import Callable
from typing import Annotated

import numpy as np
import typer

from benchmarks.reader_contest import RPS, play
from benchmarks.throws import GREENBERG, PEERS, seated, throw
from outread import make_game, play_match
from outread.arena.standings import PUBLISHED_GAME, aggregate
from outread.bridges.roshambo import bot_names
from outread.cli.output import show_table, with_interval
from outread.core.intervals import Interval
from outread.games.matrix.player import MatrixPlayer

RESAMPLES = 1_000
CLOSE = 30
HALVES = {"": slice(None), ", tuned half": slice(0, None, 2), ", other half": slice(1, None, 2)}


def bot_named(name: str, match: int) -> Callable[[int, int], int]:
    bot = seated(f"roshambo:{name}", RPS, 1, name, match)

    def next_move(number: int, ours: int) -> int:
        if number:
            bot.step(throw(bot), ours)
        return throw(bot)

    return next_move


def score(spec: str, bot: str, match: int) -> float:
    player = seated(spec, RPS, 0, bot, match)
    if isinstance(player, MatrixPlayer):
        return play(player, bot_named(bot, match)).score
    players = [player, seated(f"roshambo:{bot}", RPS, 1, bot, match)]
    own, rival = play_match(make_game(PUBLISHED_GAME), players, match).outcome.scores
    return own - rival


def rows_of(spec: str, matches: int, close_matches: int) -> list[list[str]]:
    """The whole field, the half that the reader's constants were chosen on, and the other half."""
    bots, chance, means = bot_names(), np.random.default_rng(0), []
    for bot in bots:
        is_close = close_matches > matches and score(spec, bot, close_matches) < CLOSE
        scores = [score(spec, bot, n) for n in range(close_matches if is_close else matches)]
        resampled = chance.choice(scores, (RESAMPLES, len(scores))).mean(axis=1)
        means.append([np.mean(scores), *resampled])
    table, rows = np.array(means).T, []
    for name, half in HALVES.items():
        part = table[:, half]
        figures = part.mean(axis=1), [*map(aggregate, part.tolist())], part.min(axis=1)
        cells = [
            with_interval(mean, Interval(*np.quantile(others, (0.025, 0.975))), ".1f")
            for mean, *others in figures
        ]
        rows.append([spec + name, *cells, bots[half][part[0].argmin()]])
    return rows


def main(
    matches: Annotated[int, typer.Option(min=2, help="Matches a bot for the reader.")] = 100,
    close_matches: Annotated[int, typer.Option(min=0, help="The same for close bots.")] = 0,
    peer_matches: Annotated[int, typer.Option(min=0, help="The same for its peers.")] = 100,
) -> None:
    rows = rows_of("reader", matches, close_matches)
    rows += [rows_of(peer, peer_matches, 0)[0] for peer in (GREENBERG, *PEERS) if peer_matches]
    show_table(["player", "return", "aggregate", "worst mean", "against"], rows)


if __name__ == "__main__":
    typer.run(main)
