"""What `outread gtp` does for each command. It holds the game that the controller describes."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib import metadata

import numpy as np

from outread.bridges.gtp.analysis import describe, follow_search, read_request
from outread.bridges.gtp.clock import Clock
from outread.bridges.gtp.protocol import (
    BadSyntax,
    Connection,
    Failure,
    Response,
    read_colour,
    read_float,
    read_int,
)
from outread.bridges.gtp.roster import Roster
from outread.core.errors import BadFile, IllegalMove, SpecError, UnknownMove
from outread.games.go.board import EMPTY, LARGEST, PASS, grid
from outread.games.go.dead_stones import find_seki
from outread.games.go.points import COLUMNS, handicap_points, most_handicap, name_of, point_of
from outread.games.go.replay import playable_komi, replay
from outread.games.go.rules import RESIGN, Go, GoState
from outread.games.go.sgf.reader import read_record

COMMANDS = (
    *("protocol_version", "name", "version", "known_command", "list_commands", "quit"),
    *("boardsize", "clear_board", "komi", "play", "genmove", "undo", "showboard"),
    *("fixed_handicap", "place_free_handicap", "set_free_handicap", "loadsgf", "reg_genmove"),
    *("time_settings", "time_left", "final_score", "final_status_list"),
    *("kgs-time_settings", "kgs-genmove_cleanup", "lz-analyze", "lz-genmove_analyze"),
)

LONGEST_PONDER, PONDER_SLICE = 60.0, 0.02
"""Seconds that it thinks on the rival's time at most, and between two looks for a command."""


class GtpEngine:
    """Each of `COMMANDS` is the method of that name. One that fails changes nothing.

    If `lenient`, `play` also takes what other rules allow and ours do not: superko and suicide.
    If `ponder`, it goes on searching after its own move, until the next command.
    """

    _state: GoState
    _history: list[GoState]

    def __init__(
        self, roster: Roster, connection: Connection, *, lenient: bool = False, ponder: bool = False
    ) -> None:
        self._roster, self._connection, self._lenient = roster, connection, lenient
        self._ponder = ponder
        self._after_own_move: GoState | None = None
        self._komi = Go().komi
        self._clocks = [Clock(), Clock()]
        # The sizes may have different players, and a server's clock can be running by `boardsize`.
        self._begin(self._empty_board(Go().size))
        with suppress(SpecError):  # Some players know only the default size.
            self._begin(self._empty_board(LARGEST))

    def serve(self) -> None:
        handlers: dict[str, Callable[..., Response]] = {
            name: getattr(self, name.replace("-", "_")) for name in COMMANDS
        }
        self._connection.serve(handlers, self._think_on_rivals_time)

    def _think_on_rivals_time(self) -> None:
        state = self._state
        if not (self._ponder and state is self._after_own_move and state.to_move):
            return
        engine, deadline = self._roster.searcher(state.game), time.monotonic() + LONGEST_PONDER
        while engine and not self._connection.interrupted() and time.monotonic() < deadline:
            engine.analyse(state, seconds=PONDER_SLICE)

    def protocol_version(self) -> str:
        return "2"

    def name(self) -> str:
        return "Outread"

    def version(self) -> str:
        return metadata.version("outread")

    def known_command(self, name: str) -> str:
        return "true" if name in COMMANDS else "false"

    def list_commands(self) -> str:
        return "\n".join(COMMANDS)

    def quit(self) -> None:
        pass

    def boardsize(self, size: str) -> None:
        try:
            self._begin(self._empty_board(read_int(size)))
        except SpecError:
            raise Failure("unacceptable size") from None

    def clear_board(self) -> None:
        self._begin(self._empty_board(self._state.game.size))

    def komi(self, points: str) -> None:
        komi = read_float(points)
        state = self._state.with_komi(playable_komi(komi))
        self._roster.prepare(state.game)
        self._state, self._komi = state, komi

    def play(self, colour: str, vertex: str) -> None:
        state = self._state.with_mover(read_colour(colour))
        try:
            move = name_of(point_of(vertex, LARGEST))
        except UnknownMove:
            if vertex.lower() == RESIGN:  # Some controllers pass on whatever the rival answered.
                return
            raise BadSyntax from None
        try:
            self._advance(state.force(move) if self._lenient else state.play(move))
        except IllegalMove:
            raise Failure("illegal move") from None

    def genmove(self, colour: str) -> str:
        return self._play_own(self._state.with_mover(read_colour(colour)))

    def kgs_genmove_cleanup(self, colour: str) -> str:
        state = self._state.with_mover(read_colour(colour))
        return self._play_own(replace(state, game=state.game.changed(dead="capture")))

    def reg_genmove(self, colour: str) -> str:
        return self._choose(self._state.with_mover(read_colour(colour)))

    def undo(self) -> None:
        if not self._history:
            raise Failure("cannot undo")
        self._state = self._history.pop().with_komi(self._state.game.komi)

    def showboard(self) -> str:
        return f"\n{self._state}"

    def fixed_handicap(self, stones: str) -> str:
        size = self._state.game.size
        count = self._handicap_count(stones, most_handicap(size))
        return self._place_handicap(list(handicap_points(size, count)))

    def place_free_handicap(self, stones: str) -> str:
        size = self._state.game.size
        return self._place_handicap(_spread(size, self._handicap_count(stones, size * size - 1)))

    def set_free_handicap(self, *vertices: str) -> None:
        self._need_empty_board()
        size = self._state.game.size
        try:
            points = {point_of(vertex, size) for vertex in vertices}
        except UnknownMove:
            raise Failure("bad vertex list") from None
        if PASS in points or not 2 <= len(points) == len(vertices) < size * size:
            raise Failure("bad vertex list")
        self._place_handicap(list(vertices))

    def loadsgf(self, file: str, before_move: str | None = None) -> None:
        stop = None if before_move is None else max(read_int(before_move) - 1, 0)
        try:
            record = read_record(file)
            line = replay(record)
            history = line.before[:stop]
            self._begin([*line.before, line.end][len(history)])
        except (BadFile, IllegalMove, SpecError) as error:
            print(error, file=sys.stderr)
            raise Failure("cannot load file") from None
        self._history, self._komi = history, record.komi

    def time_settings(self, main: str, period: str, stones: str) -> None:
        self._set_clocks(Clock.canadian(read_float(main), read_float(period), read_int(stones)))

    def kgs_time_settings(self, system: str, *values: str) -> None:
        match system.lower(), values:
            case "none", _:
                self._set_clocks(Clock())
            case "absolute", (main,):
                self.time_settings(main, "0", "0")
            case "canadian", (main, period, stones):
                self.time_settings(main, period, stones)
            case "byoyomi", (main, period, periods):
                stones_due = min(read_int(periods), 1)
                self._set_clocks(Clock(read_float(main), read_float(period), stones_due, True))
            case _:
                raise BadSyntax

    def time_left(self, colour: str, seconds: str, stones: str) -> None:
        self._clocks[read_colour(colour)].set_left(read_float(seconds), read_int(stones))

    def final_score(self) -> str:
        lead = int(self._counted().owners.sum()) - self._komi
        return f"{'B' if lead > 0 else 'W'}+{abs(lead):.10g}" if lead else "0"

    def final_status_list(self, status: str) -> str:
        if status not in ("alive", "dead", "seki"):
            raise BadSyntax
        state = self._counted()
        statuses = dict.fromkeys(map(name_of, find_seki(state.board)), "seki")
        statuses |= dict.fromkeys(state.dead, "dead")
        chains: dict[int, list[str]] = {}
        for point in grid(state.game.size)[state.stones != EMPTY].tolist():
            if statuses.get(name_of(point), "alive") == status:
                chains.setdefault(int(state.board["head"][point]), []).append(name_of(point))
        return "\n".join(" ".join(chain) for chain in chains.values())

    def lz_analyze(self, *arguments: str) -> Iterator[str]:
        request = read_request(arguments)
        state = self._with_mover(request.seat)
        analyst = self._roster.analyst(state.game)
        return follow_search(analyst, state, request, self._connection.interrupted)

    def lz_genmove_analyze(self, *arguments: str) -> Iterator[str]:
        request = read_request(arguments)
        state = self._with_mover(request.seat)
        lines = [f"play {self._play_own(state)}"]
        if engine := self._roster.searcher(state.game):
            lines.insert(0, describe(engine.analyse(state, playouts=1), state.seat, request))
        return iter(lines)

    def _empty_board(self, size: int) -> GoState:
        return Go(size=size, komi=playable_komi(self._komi), dead="remove").start()

    def _begin(self, state: GoState) -> None:
        self._roster.prepare(state.game)
        self._state = state
        self._history = []
        for clock in self._clocks:
            clock.reset()

    def _advance(self, state: GoState) -> None:
        self._history.append(self._state)
        self._state = replace(state, game=self._state.game)

    def _with_mover(self, seat: int | None) -> GoState:
        return self._state.with_mover(self._state.seat if seat is None else seat)

    def _choose(self, state: GoState) -> str:
        allowance = self._clocks[state.seat].allowance(int((state.stones == EMPTY).sum()))
        return self._roster.choose(state, allowance)

    def _play_own(self, state: GoState) -> str:
        start = time.monotonic()
        move = self._choose(state)
        if move != RESIGN:
            self._advance(state.play(move))
            self._after_own_move = self._state
        self._clocks[state.seat].spend(time.monotonic() - start)
        return move

    def _counted(self) -> GoState:
        state = self._state
        while state.to_move:
            state = state.play("pass")
        return state

    def _set_clocks(self, clock: Clock) -> None:
        self._clocks = [clock, replace(clock)]

    def _need_empty_board(self) -> None:
        if (self._state.stones != EMPTY).any():
            raise Failure("board not empty")

    def _handicap_count(self, stones: str, most: int) -> int:
        count = read_int(stones)
        self._need_empty_board()
        if not 2 <= count <= most:
            raise Failure("invalid number of stones")
        return count

    def _place_handicap(self, vertices: list[str]) -> str:
        self._begin(self._state.game.start().with_stones(black=vertices).with_mover(1))
        return " ".join(vertices)


def _spread(size: int, count: int) -> list[str]:
    """The fixed handicap, and then each stone as far as can be from the others and the edge."""
    vertices = list(handicap_points(size, min(count, most_handicap(size))))
    rows, columns = np.indices((size, size))
    room = 1.0 + np.minimum.reduce([rows, columns, size - 1 - rows, size - 1 - columns])
    for index in range(count):
        if index == len(vertices):
            row, column = divmod(int(room.argmax()), size)
            vertices.append(f"{COLUMNS[column]}{row + 1}")
        row, column = int(vertices[index][1:]) - 1, COLUMNS.index(vertices[index][0])
        room = np.minimum(room, np.hypot(rows - row, columns - column))
    return vertices
