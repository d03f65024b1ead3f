"""Go records (SGF, versions 1 to 4) as servers save them: the main line, and who played it.

Nothing here checks that the moves are legal; `replay.py` plays them.
"""

import re
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from sgfmill import sgf_grammar, sgf_properties
from sgfmill.common import format_vertex

from outread.core.errors import BadFile, quoted
from outread.core.files import MEGABYTE, FilePath, read_bytes
from outread.games.go.board import LARGEST, SMALLEST
from outread.games.go.sgf.text import decode

LARGEST_FILE = 4 * MEGABYTE
MOST_STEPS = 2000
DEFAULT_SIZE = 19

_MOVES = {"B": 0, "W": 1}
_SET_UP = {"AE": None, "AB": 0, "AW": 1}
_KOMI_IN_STONES = (2.75, 3.25, 3.75)
_NUMBER = re.compile(r"([+-]?(?:\d{1,6}(?:[.,]\d*)?|[.,]\d+))\s*(?:目|子|집|points?)?")

Node: TypeAlias = dict[str, list[bytes]]


class Move(NamedTuple):
    seat: int
    vertex: str


class SetUp(NamedTuple):
    """Stones put on the board (by seat) or taken off it (None) without being played."""

    changes: dict[str, int | None]


@dataclass(frozen=True)
class GameRecord:
    """One game. `notes` says what had to be assumed, and `tree` is all of it, as sgfmill's."""

    size: int
    komi: float
    handicap: int
    names: tuple[str, str]
    ranks: tuple[str, str]
    rules: str
    result: str
    date: str
    first_to_move: int | None
    steps: tuple[Move | SetUp, ...]
    notes: tuple[str, ...]
    tree: Any = field(compare=False, repr=False)

    @property
    def moves(self) -> list[Move]:
        return [step for step in self.steps if isinstance(step, Move)]


def read_record(path: FilePath, *, game: int = 1, encoding: str | None = None) -> GameRecord:
    """The game of that number in a file. `encoding` overrules what the file says or suggests."""
    data = read_bytes(path, limit=LARGEST_FILE)
    try:
        return parse_record(data, game=game, encoding=encoding)
    except BadFile as error:
        raise BadFile(f"{path}: {error}") from None


def parse_record(data: bytes, *, game: int = 1, encoding: str | None = None) -> GameRecord:
    text, guess = decode(data, encoding)
    notes = [f"The text was read as {guess}, which is a guess."] if guess else []
    tree = _game_tree(text, game, notes)
    nodes: list[Node] = list(sgf_grammar.main_sequence_iter(tree))
    # A game's information may be in any node of it, though it is usually in the first.
    header = {key: values for node in reversed(nodes) for key, values in node.items()}
    if _text(header, "GM") not in ("", "1"):
        raise BadFile(f"GM[{_text(header, 'GM')[:9]}] is another game; a Go record has GM[1]")
    size = _size(_text(header, "SZ"))
    handicap = _text(header, "HA")
    return GameRecord(
        size=size,
        komi=_komi(header, notes),
        handicap=int(handicap) if re.fullmatch(r"[0-9]{1,3}", handicap) else 0,
        names=(_text(header, "PB"), _text(header, "PW")),
        ranks=(_text(header, "BR"), _text(header, "WR")),
        rules=_text(header, "RU"),
        result=_text(header, "RE"),
        date=_text(header, "DT"),
        first_to_move={"B": 0, "1": 0, "W": 1, "2": 1}.get(_text(header, "PL").upper()),
        steps=_steps(nodes, size),
        notes=tuple(notes),
        tree=tree,
    )


def moves_in(node: Node) -> list[str]:
    """The keys of a node's moves, in the order written. Some programs put both in one node."""
    return [key for key in node if key in _MOVES]


def _game_tree(text: str, game: int, notes: list[str]) -> Any:
    data = text.replace("\N{NO-BREAK SPACE}", " ").encode(errors="replace")
    if not re.search(rb"\(\s*;", data):
        raise BadFile('this is not an SGF record, which begins with "(;"')
    try:
        trees = sgf_grammar.parse_sgf_collection(data)
    except ValueError as error:
        raise BadFile(_damage(data, error)) from None
    if not 1 <= game <= len(trees):
        raise BadFile(f"there is no game {game}; the file holds {len(trees):,}")
    if len(trees) > 1:
        notes.append(f"The file holds {len(trees):,} games; this is game {game}.")
    return trees[game - 1]


def _damage(data: bytes, error: ValueError) -> str:
    cause = str(error).rpartition(": ")[2]
    if "unexpected end" not in cause:
        return f"the record is damaged: {cause}"
    tokens, end = sgf_grammar.tokenise(data)
    while tokens.count(("D", b"(")) == tokens.count(("D", b")")) > 0:
        tokens, end = sgf_grammar.tokenise(data, end)
    rest = data[end:].lstrip()
    if not rest or rest.startswith(b"["):
        return "the record is cut short; download or save it again"
    line = data.count(b"\n", 0, len(data) - len(rest)) + 1
    return f"line {line}: {quoted(rest[:20].decode(errors='ignore'))} is not SGF"


def _text(node: Node, key: str) -> str:
    """A property on one line, with nothing in it that a terminal would obey."""
    text: str = sgf_grammar.simpletext_value(node.get(key, [b""])[0]).decode()
    return "".join(char for char in " ".join(text.split()) if char.isprintable())


def _size(text: str) -> int:
    sides = {side.strip() for side in re.split("[:x]", text or str(DEFAULT_SIZE))}
    if len(sides) > 1 or not re.fullmatch("[0-9]{1,2}", side := sides.pop()):
        raise BadFile(f"the size {quoted(text)} is not that of a square board")
    if not SMALLEST <= int(side) <= LARGEST:
        raise BadFile(f"the board's size is {side}; expected {SMALLEST} to {LARGEST}")
    return int(side)


def _komi(header: Node, notes: list[str]) -> float:
    text = _text(header, "KM").replace("−", "-")
    if not text:
        notes.append("The record gives no komi, so it is taken as 0.")
        return 0.0
    if not (number := _NUMBER.fullmatch(text)):
        raise BadFile(f"the komi {quoted(text)} is not a number; expected one such as KM[6.5]")
    komi = written = float(number[1].replace(",", "."))
    from_fox = any(b"foxwq" in program for program in header.get("AP", ()))
    if komi % 25 == 0 and abs(komi) >= (50 if from_fox else 250):
        komi /= 100  # Fox writes hundredths.
    if komi in _KOMI_IN_STONES:
        komi *= 2  # The Chinese way of counting gives komi in stones, each worth two points.
    if komi != written:
        notes.append(f"The komi is written as {text}, which stands for {komi:g} points.")
    return komi


def _steps(nodes: list[Node], size: int) -> tuple[Move | SetUp, ...]:
    steps: list[Move | SetUp] = []
    moves = 0
    for node in nodes:
        changes = {
            vertex: seat
            for key, seat in _SET_UP.items()
            for value in node.get(key, ())
            for vertex in _stones(key, value, size)
        }
        if changes:
            steps.append(SetUp(changes))
        for key in moves_in(node):
            moves += 1
            steps.append(Move(_MOVES[key], _vertex(key, node[key], size, moves)))
        if len(steps) > MOST_STEPS:
            raise BadFile(f"the game is over the limit of {MOST_STEPS:,} moves")
    return tuple(steps)


def _vertex(key: str, values: list[bytes], size: int, number: int) -> str:
    point = values[0].strip().lower()
    if len(set(values)) > 1:
        raise BadFile(f"move {number} names more than one point")
    try:
        move = None if point == b"pass" else sgf_properties.interpret_go_point(point, size)
    except ValueError:
        raise BadFile(f"move {number}, {_off_board(key, point, size)}") from None
    return str(format_vertex(move))


def _stones(key: str, value: bytes, size: int) -> list[str]:
    """The vertices of a set-up value: one point, or a rectangle given by two corners."""
    try:
        corners = [
            sgf_properties.interpret_go_point(corner.strip().lower(), size)
            for corner in value.split(b":", 1)
        ]
    except ValueError:
        raise BadFile(f"the set-up stone {_off_board(key, value, size)}") from None
    if None in corners:
        return []
    rows, columns = (range(min(side), max(side) + 1) for side in zip(*corners, strict=True))
    return [format_vertex((row, column)) for row in rows for column in columns]


def _off_board(key: str, value: bytes, size: int) -> str:
    return f"{quoted(f'{key}[{value.decode()}]')}, is not a point of a {size}×{size} board"
