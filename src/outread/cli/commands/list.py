from typing import Annotated

import typer

from outread.catalog import BRIDGES, GAMES, PLAYERS, Entry, make_game
from outread.cli.arguments import AsJson
from outread.cli.output import show, show_json, show_table
from outread.core.game import Json
from outread.core.options import ANY_KEY, parameters_of
from outread.core.specs import format_value

TABLE = Entry("games.matrix.rules:MatrixGame", "A table of payoffs.")


def command(
    game: Annotated[str | None, typer.Argument(metavar="[GAME]", help="Only this game.")] = None,
    as_json: AsJson = False,
) -> None:
    """List the games, their players (the default first), and the options of each."""
    games = [_game(name) for name in ([game] if game else GAMES)]
    if as_json:
        outside = [
            {"prefix": prefix, "summary": entry.summary} for prefix, entry in BRIDGES.items()
        ]
        show_json({"games": games, "outside_players": outside})
        return
    for listed in games:
        rows = _rows("game", listed) + [
            row for each in listed["players"] for row in _rows("player", each)
        ]
        show_table(["", "name and options", "meaning"], rows)
    show("Outside players:", *(f"\n  {entry.summary}" for entry in BRIDGES.values()))


def _game(spec: str) -> Json:
    game = make_game(spec)
    entry = GAMES[game.name] if isinstance(game.spec, str) else TABLE
    players = [_describe(name, player) for name, player in PLAYERS[game.family].items()]
    return _describe(game.name, entry) | {"players": players}


def _describe(name: str, entry: Entry) -> Json:
    options = [
        {
            "name": "MOVE" if key == ANY_KEY else key,
            "default": parameter.default,
            "help": parameter.option.help,
            "takes": parameter.expected(),
        }
        for key, parameter in parameters_of(entry.load()).items()
    ]
    return {"name": name, "summary": entry.summary, "options": options}


def _rows(kind: str, described: Json) -> list[tuple[str, str, str]]:
    rows = [(kind, described["name"], described["summary"])]
    for option in described["options"]:
        default = "" if option["default"] is None else format_value(option["default"])
        rows.append(("", f"  {option['name']}={default}", f"{option['help']}: {option['takes']}"))
    return rows
