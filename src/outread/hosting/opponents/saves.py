"""Saved opponents on a server, where the file may be a stranger's."""

from dataclasses import replace
from typing import NamedTuple

from outread import catalog
from outread.core.errors import BadFile
from outread.core.game import Json
from outread.core.specs import parse_spec
from outread.games.matrix.saves import FORMAT, read_save
from outread.games.matrix.tables import table_game
from outread.hosting.opponents import limits
from outread.opponent import Opponent

SOURCE = "the upload"


class Description(NamedTuple):
    """What a file says of its opponent. `player` is a name alone, since options change in play."""

    table: Json
    player: str
    seat: int
    rounds: int
    moves: tuple[str, ...]
    person_moves: tuple[str, ...]


def describe(saved: bytes) -> Description:
    save = read_save(FORMAT.unpack(saved, "a stored opponent"))
    moves, person_moves, _ = table_game(save.table, {}).side(save.seat)
    player = parse_spec(save.player).name
    return Description(save.table, player, save.seat, save.rounds, moves, person_moves)


def open_upload(saved: bytes) -> Opponent:
    """A file names its player, so that is held to a stranger's limits before anything is built."""
    archive = replace(FORMAT, limit=limits.LARGEST_UNPACKED).unpack(saved, SOURCE)
    try:
        save = read_save(archive)
        catalog.resolve_player(save.player, table_game(save.table, {}), hosted=True)
    except ValueError as error:
        raise BadFile(f"{SOURCE}: cannot be loaded: {error}") from None
    return Opponent.from_bytes(saved, compiled=True)
