"""The benchmark of Lanctot et al. (2023): 1,000 throws against each of the 43 RoShamBo bots."""

from typing import Annotated

import numpy as np
import typer

from benchmarks.throws import GREENBERG, PEERS, mean_of, seated
from outread import make_game, play_match
from outread.arena.standings import PUBLISHED_GAME, aggregate
from outread.bridges.roshambo import bot_names
from outread.cli.output import show_table, with_interval
from outread.core.arrays import Floats
from outread.core.intervals import Interval

RESAMPLES = 1_000
RPS = make_game(PUBLISHED_GAME)


def score(player: str, bot: str, match: int) -> float:
    ours, theirs = seated(player, RPS, 0, bot, match), seated(f"roshambo:{bot}", RPS, 1, bot, match)
    own, rival = play_match(RPS, [ours, theirs], match).outcome.scores
    return own - rival


def rows_of(player: str, matches: int) -> list[list[object]]:
    """The whole field, the half that the reader's constants were chosen on, and the other half."""
    bots = bot_names()
    scores = np.array([[score(player, bot, match) for bot in bots] for match in range(matches)])
    parts = {"": slice(None), ", tuned half": slice(0, None, 2), ", other half": slice(1, None, 2)}
    return [row(player + name, bots[part], scores[:, part]) for name, part in parts.items()]


def row(player: str, bots: list[str], scores: Floats) -> list[object]:
    matches, means = len(scores), scores.mean(axis=0)
    draws = np.random.default_rng(0).integers(matches, size=(RESAMPLES, *scores.shape))
    resampled = [*map(aggregate, scores[draws, np.arange(len(bots))].mean(axis=1).tolist())]
    return [
        player,
        matches,
        mean_of(scores.mean(axis=1), ".1f"),
        f"{-means.min():.1f} ({bots[means.argmin()]})",
        with_interval(
            aggregate(means.tolist()), Interval(*np.quantile(resampled, (0.025, 0.975))), ".1f"
        ),
        mean_of(scores[:, bots.index("greenberg")], ".1f") if "greenberg" in bots else "",
    ]


def main(
    matches: Annotated[int, typer.Option(min=2, help="Matches a bot for the reader.")] = 100,
    peer_matches: Annotated[int, typer.Option(min=0, help="The same for its peers.")] = 100,
) -> None:
    rows = rows_of("reader", matches)
    rows += [rows_of(peer, peer_matches)[0] for peer in (GREENBERG, *PEERS) if peer_matches]
    headings = ["player", "matches", "return", "exploitability", "aggregate", "against greenberg"]
    show_table(headings, rows)


if __name__ == "__main__":
    typer.run(main)
