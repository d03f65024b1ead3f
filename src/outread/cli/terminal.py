"""A match in the terminal: the person at the keyboard, and a machine that seals its moves."""

import secrets

from outread.cli.output import show_table
from outread.core.errors import IllegalMove, UnknownMove
from outread.core.game import Game, Outcome, State, Turn
from outread.core.match import play_match
from outread.core.player import GivesReasons, Player
from outread.games.matrix.rules import MatrixGame, MatrixState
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
        self._sealed = self._chosen = ""

    def play(self, seed: int) -> None:
        players: list[Player] = [self.machine, self] if self.seat else [self, self.machine]
        if isinstance(self.game, MatrixGame):
            _introduce(self.game, self.seat)
        match = play_match(self.game, players, seed)
        if match.turns and not self.game.simultaneous:
            print(f"\n{match.turns[-1].after}")
        print(f"\n{self._verdict(match.outcome)}: {match.outcome.reason}.")

    def choose(self, state: State) -> str:
        print(f"\n{state}")
        if self.game.simultaneous:
            self._sealed, self._salt = self.machine.choose(state), fresh_salt()
            print("Sealed:", commitment(self._id, self._round, self._sealed, self._salt))
        legal = state.legal_moves(self.seat)
        choices = f" ({', '.join(legal)})" if len(legal) <= MOST_MOVES_LISTED else ""
        while True:
            try:
                self._chosen = self._read(state, ask(f"Your move{choices}: "))
            except IllegalMove as error:
                print(error)
            else:
                return self._chosen

    def observe(self, turn: Turn) -> None:
        if self.watcher:
            self.watcher.observe(turn)
        moves = dict(zip(turn.before.to_move, turn.moves, strict=True))
        if theirs := moves.get(1 - self.seat):
            print(f"It played {theirs}. {self.machine.reason}".rstrip())
        if self.game.simultaneous:
            for whose, chosen, played in (
                ("your", self._chosen, moves[self.seat]),
                ("its", self._sealed, theirs),
            ):
                if played != chosen:
                    print(f"Noise turned {whose} {chosen} into {played}.")
            sealed = f"{SCHEME}|{self._id}|{self._round}|{self._sealed}|{self._salt}"
            print(f"The seal is the SHA-256 of {sealed}")
            print(self._score(turn.after))
            self._round += 1

    def _score(self, state: State) -> str:
        own, theirs = state.scores[self.seat], state.scores[1 - self.seat]
        if not (isinstance(state, MatrixState) and state.game.general_sum):
            return f"You {_points(own)}, it {_points(theirs)}."
        earned = state.game.points_for(state.last_moves)
        return (
            f"You earned {_points(earned[self.seat])} and it {_points(earned[1 - self.seat])}. "
            f"In all you have {_points(own)} and it {_points(theirs)}: "
            f"together {_points(own + theirs)} of a possible {_points(state.most_together)}."
        )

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
        if self.game.general_sum:
            own, theirs = outcome.scores[self.seat], outcome.scores[1 - self.seat]
            return f"You earned {_points(own)}, and it {_points(theirs)}"
        return {self.seat: "You win", None: "A draw"}.get(outcome.winner, "You lose")


def _introduce(game: MatrixGame, seat: int) -> None:
    """Show what a person cannot guess from the names of the moves."""
    if game.general_sum:
        (moves, rival_moves, own), theirs = game.side(seat), game.side(1 - seat).payoffs.T
        show_table(
            ["you \\ it", *rival_moves],
            [[move, *map(_cell, own[row], theirs[row])] for row, move in enumerate(moves)],
            title="\nEach cell is what you earn, and then what it does.",
        )
    if game.stop:
        print(f"After each round, the match ends with a chance of {100 * game.stop:g}%.")
    if game.noise:
        print(f"A move comes out as another with a chance of {100 * game.noise:g}%.")


def _cell(own: float, theirs: float) -> str:
    return f"{_points(own)}, {_points(theirs)}"


def _points(number: float) -> str:
    """Six digits, or as many as the whole part of a large total has."""
    return f"{number:g}" if abs(number) < 10**5 else f"{number:.0f}"
