"""The front door for game developers: an adaptive opponent in five lines."""

from typing import cast

from outread.catalog import GameSpec, make_game, make_player, resolve_player
from outread.core.errors import SpecError
from outread.core.game import find_move
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import MatrixGame


class Opponent:
    """A built-in player in one seat of a table, which plays on without end."""

    def __init__(
        self,
        game: GameSpec = "rps",
        player: str | None = None,
        *,
        seat: int = 0,
        seed: int | None = None,
    ) -> None:
        table = make_game(game)
        if not isinstance(table, MatrixGame):
            raise SpecError(
                f"an Opponent plays tables, and {table.name} is not one; use make_player"
            )
        spec = resolve_player(player, table)
        self._player = cast("MatrixPlayer", make_player(spec, table, seat, seed))
        self._state = table.start()
        self._move: str | None = None

    def choose(self) -> str:
        """Its move: the same one until the next `observe`."""
        if self._move is None:
            self._move = self._player.choose(self._state)
        return self._move

    def observe(self, move: str, *, own: str | None = None) -> None:
        """Tell it what the person played. When replaying a log, give its `own` move too."""
        player = self._player
        rival = find_move(move, player.rival_moves)
        player.step(find_move(self.choose() if own is None else own, player.moves), rival)
        self._move = None

    def predict(self) -> dict[str, float]:
        """The odds of the person's next move."""
        return self._player.predict(self._state)
