"""The games that a host offers by name: the catalog's, and tables that its owner adds."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from outread import catalog
from outread.core.errors import BadFile, SpecError, not_one_of, quoted
from outread.core.files import FilePath
from outread.core.game import Game
from outread.core.specs import format_spec, parse_options, parse_spec
from outread.games.matrix.rules import MatrixGame
from outread.games.matrix.tables import read_table, table_game

DEFAULT_GAME = "rps"


class Listing(NamedTuple):
    name: str
    title: str
    family: str


class Menu:
    def __init__(self, table_files: Iterable[FilePath] = ()) -> None:
        self.listings = {name: _built_in(name, entry) for name, entry in catalog.GAMES.items()}
        self._tables: dict[str, MatrixGame] = {}
        for path in table_files:
            self._add(path)

    def game(self, spec: str | Mapping[str, Any]) -> tuple[Game, str | None]:
        """The game that a stranger asks for, and its name here unless it is a table sent inline."""
        if not isinstance(spec, str):
            return catalog.make_hosted_game(spec), None
        name, _, options = spec.partition(":")
        name = name.strip().lower()
        if table := self._tables.get(name):
            return table_game(table.table, parse_options(options), hosted=True), table.name
        if name not in self.listings and ".toml" not in spec.lower():
            raise SpecError(not_one_of(name, "a game", self.listings))
        return catalog.make_hosted_game(spec), name

    def _add(self, path: FilePath) -> None:
        table = read_table(path, {})
        key = table.name.lower()
        if key in self.listings:
            raise BadFile(f"{path}: another game is already named {quoted(table.name)}")
        if ":" in key:
            raise BadFile(f"{path}: the name {quoted(table.name)} may not hold a colon")
        try:
            catalog.make_hosted_game(table.table)
        except SpecError as error:
            raise BadFile(f"{path}: {error}") from None
        self._tables[key] = table
        self.listings[key] = Listing(table.name, key[0].upper() + table.name[1:], table.family)


def short_spec(player: str, game: Game) -> str:
    """A resolved spec as a person would type it: without the options that are at their defaults."""
    name, options = parse_spec(player)
    try:
        defaults = parse_spec(catalog.resolve_player(name, game)).options
    except SpecError:
        return player
    return format_spec(name, {k: value for k, value in options.items() if defaults.get(k) != value})


def _built_in(name: str, entry: catalog.Entry) -> Listing:
    # Read off the catalog's row, since importing a game may take seconds.
    title = re.split(r"[,.:;]", entry.summary)[0]
    return Listing(name, title, family=entry.target.split(".")[1])
