"""The front door for game developers: an adaptive opponent in five lines."""

from collections.abc import Iterable, Mapping
from importlib import import_module
from typing import Self, cast

import numpy as np

from outread.catalog import GameSpec, make_game, make_player, resolve_player
from outread.core.errors import BadFile, IllegalMove, SpecError, quoted
from outread.core.explanation import Explanation
from outread.core.files import FilePath
from outread.core.game import find_move
from outread.core.seeds import resolve_seed
from outread.games.matrix.player import MatrixPlayer
from outread.games.matrix.rules import MatrixGame
from outread.games.matrix.saves import Save, fill, read_save, write_save
from outread.prediction.habits.finder import KEPT_ROUNDS, HabitFinder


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
        self._game = table
        self._spec = resolve_player(player, table)
        self._seed = resolve_seed(seed)
        self._player = cast("MatrixPlayer", make_player(self._spec, table, seat, self._seed))
        self._habits = HabitFinder(*table.side(1 - self._player.seat))
        self._move: int | None = None
        # `choose(allowed=...)` solves a smaller table, and a game should not stall to load that.
        import_module("scipy.optimize")

    def __repr__(self) -> str:
        player = self._player
        return (
            f"<Opponent {self._spec} in seat {player.seat} of {self._game.name}, "
            f"at round {player.dice.turn + 1:,}>"
        )

    def choose(self, allowed: Iterable[str] | None = None) -> str:
        """Its move: the same one until the next `observe`, so long as that is `allowed`."""
        player = self._player
        if allowed is not None and len(moves := self._numbers(allowed)) < len(player.moves):
            if self._move is None or self._move not in moves:
                self._move = moves[player.dice.weighted(player.odds_among(moves).tolist())]
        elif self._move is None:
            self._move = player.dice.weighted(player.odds().tolist())
        return player.moves[self._move]

    def observe(self, move: str, *, own: str | None = None) -> None:
        """Tell it what the person played. When replaying a log, give its `own` move too."""
        player = self._player
        rival = find_move(move, player.rival_moves)
        played = self._move if own is None else find_move(own, player.moves)
        if played is None:
            played = player.moves.index(self.choose())
        player.step(played, rival)
        self._habits.observe(rival, played)
        self._move = None

    def predict(self) -> dict[str, float]:
        """The odds of the person's next move."""
        return self._player.predict(self._game.start())

    def explain(self) -> Explanation:
        """The habits that it has found in the person's play. `str` of it reads as sentences."""
        return self._habits.explain()

    def save(self, path: FilePath) -> None:
        """Write all that it knows. A crash leaves the old file or the new one, never a part."""
        player = self._player
        save = Save(
            table=self._game.table,
            player=self._spec,
            seat=player.seat,
            seed=self._seed,
            revision=player.revision,
            rounds=player.dice.turn,
            draws=player.dice.draws,
            move=self._move,
            latest=self._habits.latest(),
            habits=self._habits.tally(),
            memory=player.memory(),
        )
        write_save(path, save)

    @classmethod
    def load(cls, path: FilePath) -> Self:
        """The opponent saved in a file, which plays on exactly as the saved one would."""
        try:
            save = read_save(path)
            opponent = cls(save.table, save.player, seat=save.seat, seed=save.seed)
            opponent._restore(save)
        except ValueError as error:
            raise BadFile(f"{path}: cannot be loaded: {error}") from None
        return opponent

    def _restore(self, save: Save) -> None:
        player, latest = self._player, save.latest[-KEPT_ROUNDS:]
        in_range = latest < (len(player.rival_moves), len(player.moves))
        if not in_range.all() or save.move not in (None, *range(len(player.moves))):
            raise ValueError("it holds a move that its table does not have")
        if save.revision != player.revision or not fill(player.memory(), save.memory):
            # Another release saved it, with other predictors.
            for rival, own in latest.tolist():
                player.step(own, rival)
        player.resume(save.rounds)
        _check_odds(player)
        player.dice.draws, self._move = save.draws, save.move
        self._habits.resume(latest, save.rounds)
        fill({"habits": self._habits.tally()}, {"habits": save.habits})

    def _numbers(self, allowed: Iterable[str]) -> list[int]:
        if isinstance(allowed, str | bytes | Mapping) or not isinstance(allowed, Iterable):
            raise IllegalMove(f"allowed must be a list of moves, not {quoted(allowed)}")
        if numbers := sorted({find_move(move, self._player.moves) for move in allowed}):
            return numbers
        raise IllegalMove("allowed is empty; expected at least one move")


def _check_odds(player: MatrixPlayer) -> None:
    """A file that would fail in the middle of a game fails now."""
    try:
        both = player.odds(), player.forecast()
    except IndexError:
        raise ValueError("its memory points outside itself") from None
    if not all(odds.min() >= 0 and np.isclose(odds.sum(), 1) for odds in both):
        raise ValueError("its memory gives odds that make no sense")
