"""A match in the terminal: the person at the keyboard, and a machine that seals its moves."""

import secrets

from outread.core.errors import IllegalMove, UnknownMove
from outread.core.game import Game, Outcome, State, Turn
from outread.core.match import play_match
from outread.core.player import GivesReasons, Player
from outread.hosting.matches.seals import SCHEME, commitment, fresh_salt

MOST_MOVES_LISTED = 9


class Quit(Exception):
    """The person has had enough."""


def ask(prompt: str) -> str:
    try:
        return input(prompt).strip()
    except EOFError:
        raise Quit from None


class Machine:
    """A player that chooses once a turn, so that its move can be sealed before it is asked for."""

    def __init__(self, player: Player) -> None:
        self.player = player
        self.move: str | None = None
        self.reason = ""

    def choose(self, state: State) -> str:
        if self.move is None:
            self.move = self.player.choose(state)
            if isinstance(self.player, GivesReasons):
                self.reason = self.player.reasons(state)["summary"]
        return self.move

    def observe(self, turn: Turn) -> None:
        self.move = None
        self.player.observe(turn)


class Sitting:
    """The person's side of any number of matches against one machine."""

    def __init__(self, game: Game, seat: int, player: Player) -> None:
        self.game, self.seat = game, seat
        self.machine = Machine(player)
        self.watcher = game.watch(seat)
        self._id, self._round, self._salt = secrets.token_hex(4), 1, ""

    def play(self, seed: int) -> None:
        players: list[Player] = [self.machine, self] if self.seat else [self, self.machine]
        match = play_match(self.game, players, seed)
        if match.turns and not self.game.simultaneous:
            print(f"\n{match.turns[-1].after}")
        print(f"\n{self._verdict(match.outcome)}: {match.outcome.reason}.")

    def choose(self, state: State) -> str:
        print(f"\n{state}")
        if self.game.simultaneous:
            self._salt = fresh_salt()
            print(
                "Sealed:", commitment(self._id, self._round, self.machine.choose(state), self._salt)
            )
        legal = state.legal_moves(self.seat)
        choices = f" ({', '.join(legal)})" if len(legal) <= MOST_MOVES_LISTED else ""
        while True:
            try:
                return self._read(state, ask(f"Your move{choices}: "))
            except IllegalMove as error:
                print(error)

    def observe(self, turn: Turn) -> None:
        if self.watcher:
            self.watcher.observe(turn)
        moves = dict(zip(turn.before.to_move, turn.moves, strict=True))
        if theirs := moves.get(1 - self.seat):
            print(f"It played {theirs}. {self.machine.reason}".rstrip())
        if self.game.simultaneous:
            sealed = f"{SCHEME}|{self._id}|{self._round}|{theirs}|{self._salt}"
            print(f"The seal is the SHA-256 of {sealed}")
            scores = turn.after.scores
            print(f"You {scores[self.seat]:g}, it {scores[1 - self.seat]:g}.")
            self._round += 1

    def _read(self, state: State, text: str) -> str:
        """A move, or the first letters of just one of the moves."""
        try:
            return state.read_move(self.seat, text)
        except UnknownMove:
            start = text.casefold()
            begun = [
                move for move in state.legal_moves(self.seat) if move.casefold().startswith(start)
            ]
            if len(begun) == 1 and start.isalpha():
                return begun[0]
            if start in ("q", "quit", "exit"):
                raise Quit from None
            raise

    def _verdict(self, outcome: Outcome) -> str:
        return {self.seat: "You win", None: "A draw"}.get(outcome.winner, "You lose")
