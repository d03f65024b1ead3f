"""What the reader's benchmarks share: players driven by move number, and means with intervals."""

from collections.abc import Iterable
from typing import TypeAlias

from outread import Game, make_player
from outread.bridges.roshambo import RoshamboBot
from outread.cli.output import with_interval
from outread.core.intervals import RunningMean
from outread.core.seeds import derive_seed
from outread.games.matrix.player import MatrixPlayer

Thrower: TypeAlias = MatrixPlayer | RoshamboBot

PEERS = ("tdnn", "recurrent", "significance")
GREENBERG = "roshambo:greenberg"


def seated(spec: str, game: Game, seat: int, *labels: int | str) -> Thrower:
    player = make_player(spec, game, seat, derive_seed(seat, *labels))
    assert isinstance(player, Thrower)
    return player


def throw(player: Thrower) -> int:
    if isinstance(player, RoshamboBot):
        return player.throw()
    return player.dice.weighted(player.odds().tolist())


def mean_of(values: Iterable[float], form: str) -> str:
    mean = RunningMean()
    for value in values:
        mean.add(value)
    return with_interval(mean.mean, mean.interval(), form)
