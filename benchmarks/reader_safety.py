"""What a rival who knows a player's code takes from it."""

from typing import Annotated

import numpy as np
import typer

from benchmarks.throws import GREENBERG, PEERS, Thrower, mean_of, seated, throw
from outread import make_game, play_match
from outread.cli.output import show_table, with_interval
from outread.core.intervals import share_interval
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import RPS_PAYOFFS

ROUNDS = 1_000
GIFTS = 300
ROCK = 0
RPS = make_game("rps")
PAYOFFS = np.array(RPS_PAYOFFS)


def seats(spec: str, match: int) -> tuple[Thrower, Thrower]:
    """A bot has no `policy` to copy, so its nemesis is a copy of it that is asked for its move."""
    rival = spec if spec == GREENBERG else f"nemesis:of={spec}"
    return seated(spec, RPS, 0, match), seated(rival, RPS, 1, match)


def losses(spec: str, match: int, gifts: int) -> tuple[float, float]:
    """The loss after the gifts: by the moves made, and as the player's own odds expected it."""
    player, nemesis = seats(spec, match)
    actual = expected = 0.0
    for number in range(gifts + ROUNDS):
        own, rival = throw(player), throw(nemesis)
        if not isinstance(nemesis, MatrixPlayer):
            rival = (rival + 1) % 3
        if number < gifts:
            rival = ROCK
        else:
            actual -= RPS_PAYOFFS[own][rival]
            if isinstance(player, MatrixPlayer):
                expected -= player.odds() @ PAYOFFS[:, rival]
        player.step(own, rival)
        nemesis.step(*((rival, own) if isinstance(nemesis, MatrixPlayer) else (own, rival)))
    return actual, expected if isinstance(player, MatrixPlayer) else actual


def races_lost(spec: str, races: int) -> str:
    if spec == GREENBERG:
        return "-"
    lost = sum(play_match(RPS, seats(spec, race), 0).outcome.winner == 1 for race in range(races))
    return with_interval(lost / races, share_interval(lost, races), ".0%")


def row(spec: str, matches: int, races: int) -> list[object]:
    cells: list[object] = [spec, matches]
    for gifts in (0, GIFTS):
        results = np.array([losses(spec, match, gifts) for match in range(matches)])
        cells += [mean_of(column, ".1f") for column in results.T]
    return [*cells, races_lost(spec, races)]


def main(
    matches: Annotated[int, typer.Option(min=2, help="Matches for the reader.")] = 100,
    peer_matches: Annotated[int, typer.Option(min=2, help="The same for its peers.")] = 5,
    races: Annotated[int, typer.Option(min=1, help="Games to ten.")] = 200,
) -> None:
    rows = [row("reader", matches, races)]
    rows += [row(peer, peer_matches, races) for peer in (GREENBERG, *PEERS)]
    headings = ["player", "matches", "loss", "expected", "after gifts", "expected", "games to ten"]
    show_table(headings, rows, title=f"Lost to its nemesis in {ROUNDS:,} rounds")


if __name__ == "__main__":
    typer.run(main)
