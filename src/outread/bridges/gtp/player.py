"""Any engine that speaks the Go Text Protocol, as a player."""

from contextlib import suppress

from outread.bridges.processes.lines import LineProcess, split_command
from outread.core.errors import Forfeit, IllegalMove, SpecError, quoted
from outread.core.game import Game, State, Turn
from outread.games.go.board import BLACK
from outread.games.go.points import COLUMNS
from outread.games.go.rules import Go, GoState

MOVE_SECONDS = 60.0
START_SECONDS = 30.0
"""Added to the time for its first answer, for an engine that loads a network."""
QUIT_SECONDS = 1.0

SEEDS = 1 << 31  # Engines read their seed into a C int.
COLOURS = "BW"
CLEAN_UP = "kgs-genmove_cleanup"


class GtpPlayer:
    """Runs `command`, with `{seed}` filled in. After a forfeit, the next game starts it afresh."""

    def __init__(
        self, command: str, game: Game, seat: int, seed: int, *, move_seconds: float = MOVE_SECONDS
    ) -> None:
        if not isinstance(game, Go):
            raise SpecError(f"gtp: engines play go, not {game.name}")
        self.words = [word.replace("{seed}", str(seed % SEEDS)) for word in split_command(command)]
        self.move_seconds = move_seconds
        self._start()

    def choose(self, state: State) -> str:
        assert isinstance(state, GoState)
        if not state.to_move:
            raise IllegalMove("the match is over")
        self.set_position(state)
        colour = COLOURS[state.seat]
        move = self._read_move(state, self.ask(f"genmove {colour}"))
        # An engine passes once the dead stones are obvious, but here they count until captured.
        if move == "pass" and state.game.dead == "capture" and self._can_clean_up():
            self.ask("undo")
            move = self._read_move(state, self.ask(f"{CLEAN_UP} {colour}"))
        self._told.append(f"play {colour} {move}")
        return move

    def observe(self, turn: Turn) -> None:
        """The engine is told of moves when it next has to choose."""

    def take_output(self) -> str:
        """The end of what the engine has written to standard error since this was last called."""
        return self._engine.take_stderr()

    def close(self) -> None:
        with suppress(Forfeit):
            self._engine.send("quit", QUIT_SECONDS)
        self._engine.close(grace=QUIT_SECONDS)

    def _start(self) -> None:
        self._engine = LineProcess(self.words, name="the engine")
        self._told: list[str] = []
        self._extra_seconds = START_SECONDS

    def set_position(self, state: GoState) -> None:
        """Send what the engine has yet to hear; everything, if its game is not this one."""
        if not self._engine.running:
            self._start()
        commands, told, self._told = _commands_for(state), self._told, []
        known = len(told) if commands[: len(told)] == told else 0
        for command in commands[known:]:
            self.ask(command)
        self._told = commands

    def _read_move(self, state: GoState, answer: str) -> str:
        try:
            return state.read_move(state.seat, answer)
        except IllegalMove as error:
            self._engine.fail(f"played an illegal move: {error}")

    def _can_clean_up(self) -> bool:
        return {"undo", CLEAN_UP} <= set(self._exchange("list_commands").split())

    def ask(self, command: str) -> str:
        """The engine's answer to a command. A refusal is a `Forfeit`."""
        response = self._exchange(command)
        answer = response[1:].strip()
        if response.startswith("?"):
            self._engine.fail(f"refused {quoted(command)}: {quoted(answer)}")
        return answer

    def _exchange(self, command: str) -> str:
        self._engine.send(command, self.move_seconds + self._extra_seconds)
        self._extra_seconds = 0
        while not (line := self._engine.read_line().strip()).startswith(("=", "?")):
            pass  # Some engines chatter on standard output.
        lines = [line]
        while line := self._engine.read_line().strip():
            lines.append(line)
        return "\n".join(lines)


def _commands_for(state: GoState) -> list[str]:
    """What takes any engine to this position. Stones are set up by playing them."""
    set_up = [
        (colour - BLACK, f"{COLUMNS[column]}{row + 1}")
        for row, colours in enumerate(state.setup.tolist())
        for column, colour in enumerate(colours)
        if colour
    ]
    return [
        f"boardsize {state.game.size}",
        "clear_board",
        f"komi {state.game.komi:g}",
        *(f"play {COLOURS[seat]} {move}" for seat, move in (*set_up, *state.moves)),
    ]
