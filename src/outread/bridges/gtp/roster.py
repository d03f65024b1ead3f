"""The players behind `outread gtp`, made before they are needed and kept while they fit."""

from collections.abc import Callable

from outread.bridges.gtp.player import GtpPlayer
from outread.core.game import SEATS
from outread.core.player import Player, close
from outread.core.specs import DEFAULT, parse_spec
from outread.games.go.engine import Engine
from outread.games.go.rules import Go, GoState

LONGEST_SECONDS = 15.0
"""The most that a clock buys, unless the player's own `seconds` says otherwise."""


class Roster:
    """`spec` names the player. `fill_default` says who the default is on each board."""

    def __init__(
        self,
        spec: str | None,
        make: Callable[[str, Go, int], Player],
        fill_default: Callable[[str, Go], str],
    ) -> None:
        self._spec, self._make, self._fill_default = spec or DEFAULT, make, fill_default
        self._engines: dict[str, Engine] = {}  # An engine plays either seat on any board.
        self._seated: dict[tuple[object, int], Player] = {}

    def prepare(self, game: Go) -> None:
        """Load and compile now what would otherwise cost the first move its time."""
        players = [self._player(game, seat) for seat in SEATS]
        start = game.start().with_stones(black=["A1"]).with_mover(0).force("pass")
        start.legal_moves(start.seat)
        start.read_move(start.seat, "B2")
        if not isinstance(players[start.seat], Engine | GtpPlayer):
            players[start.seat].choose(start)

    def choose(self, state: GoState, allowance: float | None) -> str:
        """A move, within `allowance` seconds if the player is one that searches."""
        player = self._player(state.game, state.seat)
        if allowance is None or not isinstance(player, Engine):
            return player.choose(state)
        limited = "seconds" in parse_spec(self._spec).options
        return player.choose(state, min(allowance, player.seconds if limited else LONGEST_SECONDS))

    def searcher(self, game: Go) -> Engine | None:
        """The player, if it is one that searches."""
        player = self._player(game, 0)
        return player if isinstance(player, Engine) else None

    def analyst(self, game: Go) -> Engine:
        """The player if it searches, and otherwise the default."""
        engine = self.searcher(game) or self._named(DEFAULT, game, 0)
        assert isinstance(engine, Engine)
        return engine

    def close(self) -> None:
        while self._seated:
            close(self._seated.popitem()[1])

    def _player(self, game: Go, seat: int) -> Player:
        return self._named(self._spec, game, seat)

    def _named(self, spec: str, game: Go, seat: int) -> Player:
        spec = self._fill_default(spec, game)
        board = spec, game.size, game.komi
        if known := self._engines.get(spec) or self._seated.get((board, seat)):
            return known
        player = self._make(spec, game, seat)
        if isinstance(player, Engine):
            self._engines[spec] = player
            return player
        if any(other != board for other, _ in self._seated):
            self.close()
        self._seated[board, seat] = player
        return player
