"""Who plays whom, how often and with which seeds: all that decides a run's results."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple

from outread.arena.series import Pairing, SeriesRange
from outread.arena.worker import HOSTS
from outread.bridges.axelrod.player import field_names
from outread.bridges.roshambo import bot_names
from outread.catalog import make_entrant
from outread.core.errors import SpecError, not_one_of
from outread.core.game import Game
from outread.core.player import close
from outread.core.seeds import derive_seed

FIELDS = ("roshambo", "axelrod")
MOST_PLAYERS = 200


class Slot(NamedTuple):
    """One game of a plan: the two players' numbers, and its own number among their games."""

    a: int
    b: int
    number: int


@dataclass(frozen=True)
class Plan:
    """A round robin of the entrants or, given a `field`, each of them against each of its bots."""

    game: Game
    entrants: tuple[str, ...]
    games: int
    seed: int
    move_seconds: float | None = None
    field: str | None = None

    def __post_init__(self) -> None:
        if self.field not in (None, *FIELDS):
            raise SpecError(not_one_of(self.field, "a field", FIELDS))
        if len(self.players) < 2:
            raise SpecError("a tournament needs two players, or one and a --field")
        if len(self.entrants) > MOST_PLAYERS:
            raise SpecError(f"a tournament may have at most {MOST_PLAYERS} players")

    @cached_property
    def players(self) -> tuple[str, ...]:
        """The entrants' specs, and then the field's."""
        if self.field is None:
            return self.entrants
        names = field_names(self.game) if self.field == "axelrod" else bot_names()
        return *self.entrants, *(f"{self.field}:{name}" for name in names)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The specs, numbered where one is entered again."""
        seen: Counter[str] = Counter()
        names = []
        for spec in map(str.strip, self.players):
            seen[spec] += 1
            names.append(spec if seen[spec] == 1 else f"{spec} #{seen[spec]}")
        return tuple(names)

    @cached_property
    def pairs(self) -> tuple[tuple[int, int], ...]:
        entrants = range(len(self.entrants))
        if self.field is None:
            return tuple(combinations(entrants, 2))
        return tuple(product(entrants, range(len(entrants), len(self.players))))

    @property
    def total(self) -> int:
        return self.games * len(self.pairs)

    def pairing(self, a: int, b: int, *, transcribe: bool = False) -> Pairing:
        """The first two players play the very games that `match` gives them with this seed."""
        seed = self.seed if (a, b) == (0, 1) else derive_seed(self.seed, "pairing", a, b)
        return Pairing(
            self.game,
            self.players[a],
            self.players[b],
            seed,
            move_seconds=self.move_seconds,
            transcribe=transcribe,
        )

    def slot(self, index: int) -> Slot:
        """The game that is played after `index` others."""
        pair, number = divmod(index, self.games)
        return Slot(*self.pairs[pair], number)

    def ranges(self, done: int, *, transcribe: bool) -> Iterator[SeriesRange]:
        """What is left to play after `done` games."""
        pair, first = divmod(done, self.games)
        for a, b in self.pairs[pair:]:
            yield SeriesRange(self.pairing(a, b, transcribe=transcribe), range(first, self.games))
            first = 0

    def check_players(self) -> None:
        """Make each player once, so that a mistake shows before anything is played or written."""
        settings = {"move_seconds": self.move_seconds, "hosts": HOSTS}
        for spec in self.players[: len(self.entrants) + 1]:
            close(make_entrant(spec, self.game, 0, self.seed, settings))
