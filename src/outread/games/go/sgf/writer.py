"""A match as an SGF record (FF[4], UTF-8)."""

from collections.abc import Sequence
from importlib import metadata
from typing import Any

import numpy as np
from sgfmill import sgf
from sgfmill.common import move_from_vertex

from outread.core.game import Outcome, Turn
from outread.games.go.board import BLACK, WHITE
from outread.games.go.rules import RESIGN, Go, GoState

COLOURS = "BW"


def write_game(
    game: Go, turns: Sequence[Turn], outcome: Outcome | None, names: Sequence[str]
) -> str:
    """The record of a match between Black and White, as `names` gives them, finished or not."""
    start = turns[0].before if turns else game.start()
    assert isinstance(start, GoState)
    moves = [(turn.before.to_move[0], turn.moves[0]) for turn in turns]
    record = sgf.Sgf_game(game.size)
    root = record.get_root()
    root.set("AP", ("Outread", metadata.version("outread")))
    # Chinese rules give White a point for each handicap stone. Ours, like New Zealand's, do not.
    root.set("RU", "NZ" if game.handicap_stones else "Chinese")
    root.set("KM", game.komi)
    for key, name in zip(("PB", "PW"), names, strict=True):
        root.set(key, name.encode(errors="replace").decode())
    if game.handicap_stones:
        root.set("HA", game.handicap)
    black, white = (np.argwhere(start.stones == colour).tolist() for colour in (BLACK, WHITE))
    root.set_setup_stones(set(map(tuple, black)), set(map(tuple, white)))
    node = root
    for seat, move in moves:
        if move != RESIGN:
            node = add_move(node, seat, move)
    if outcome:
        root.set("RE", result_of(outcome, resigned=bool(moves) and moves[-1][1] == RESIGN))
        if outcome.forfeit:
            node.set("C", outcome.reason)
    return text_of(record)


def add_move(parent: Any, seat: int, move: str) -> Any:
    """A new last child of one of sgfmill's nodes."""
    node = parent.new_child()
    if point := move_from_vertex(move, parent.get_size()):
        node.set(COLOURS[seat], point)
    else:
        node.set_raw(COLOURS[seat], b"")  # sgfmill would write the `tt` of older versions.
    return node


def result_of(outcome: Outcome, *, resigned: bool = False) -> str:
    """`B+3.5`, `W+R`, `B+F` or `0`, as in SGF and in GTP."""
    if outcome.winner is None:
        return "0"
    margin = f"{abs(outcome.scores[0] - outcome.scores[1]):g}"
    return f"{COLOURS[outcome.winner]}+{'F' if outcome.forfeit else 'R' if resigned else margin}"


def text_of(record: Any) -> str:
    text: str = record.serialise().decode()
    return text
