"""A match as an SGF record (FF[4], UTF-8)."""

from collections.abc import Sequence
from importlib import metadata
from typing import Any

import numpy as np
from sgfmill import sgf
from sgfmill.common import move_from_vertex

from outread.core.arrays import Ints
from outread.core.game import Outcome
from outread.games.go.board import BLACK, WHITE

COLOURS = "BW"


def write_game(
    stones: Ints,
    komi: float,
    handicap: int,
    moves: Sequence[tuple[int, str]],
    outcome: Outcome | None,
    names: Sequence[str],
    *,
    resigned: bool,
) -> str:
    """The record of a match, finished or not: its first `stones`, then each seat and its move."""
    record = sgf.Sgf_game(len(stones))
    root = record.get_root()
    root.set("AP", ("Outread", metadata.version("outread")))
    # Chinese rules give White a point for each handicap stone. Ours, like New Zealand's, do not.
    root.set("RU", "NZ" if handicap else "Chinese")
    root.set("KM", komi)
    for key, name in zip(("PB", "PW"), names, strict=True):
        root.set(key, name.encode(errors="replace").decode())
    if handicap:
        root.set("HA", handicap)
    black, white = (np.argwhere(stones == colour).tolist() for colour in (BLACK, WHITE))
    root.set_setup_stones(set(map(tuple, black)), set(map(tuple, white)))
    node = root
    for seat, move in moves:
        node = add_move(node, seat, move)
    if outcome:
        root.set("RE", result_of(outcome, resigned=resigned))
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
