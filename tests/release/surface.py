"""The public surface of the running Outread as JSON, and what a later surface has lost of it.

A description holds only promises, so a later one may have any key more and none fewer. The keys
in `RULES` are the exceptions: a range may widen, for example.
"""

import inspect
import math
import re
from dataclasses import is_dataclass
from enum import EnumType
from typing import Literal, get_args, get_origin
from unittest.mock import patch

import typer

import outread
from tests.release.using import command, command_json

RULES = {
    "least": lambda old, new: _bound(new, -math.inf) <= _bound(old, -math.inf),
    "most": lambda old, new: _bound(new, math.inf) >= _bound(old, math.inf),
    "takes": lambda old, new: all(_is_taken(each, new) for each in old),
    "gives": lambda old, new: set(new) <= set(old),
    "bases": lambda old, new: set(new) >= set(old),
    "abstract": lambda old, new: set(new) <= set(old),
    "required": lambda old, new: old or not new,
}

MEMBERS = {
    "Opponent": "choose observe predict explain save load",
    "Game": "name start",
    "MatrixGame": "name start",
    "State": "to_move legal_moves play turn scores outcome view",
    "Turn": "before moves after",
    "Outcome": "winner scores reason forfeit",
    "Player": "choose observe",
    "a match": "turns outcome",
    "a RoShamBoFu state": "bad_hand",
    "a built-in player": "choose observe policy predict",
    "an explanation": "habits rounds",
    "a habit": "name sentence count trials chance p_value",
    "an analysis": "game by people rounds missed left_out players groups comparisons notes as_json "
    "write_json write_csv write_group_csv write_html write_plots",
    "a person": "player group seat games rounds missed score replay moves transitions after habits",
    "a group": "group people measures",
    "a measure": "mean interval people",
    "a comparison": "group baseline in_both measures",
}
"""What the docs name on each public class, and on the things that public functions return."""

_RANGE = re.compile(r"a (whole number|number) from (\S+) to (\S+)")


def losses(old, new, where=""):
    """A line for each promise in `old` that `new` does not keep."""
    if not (isinstance(old, dict) and isinstance(new, dict)):
        rule = None if isinstance(old, dict) else RULES.get(where.rpartition("/")[2])
        is_kept = rule(old, new) if rule else old == new
        return [] if is_kept else [f"{where} was {old!r}, and is {new!r}"]
    found = []
    for key, promise in old.items():
        place = f"{where}/{key}"
        found += losses(promise, new[key], place) if key in new else [f"{place} is gone"]
    for key, added in new.items():
        if key not in old and isinstance(added, dict) and added.get("required") is True:
            found.append(f"{where}/{key} is new, and required")
    return found


def keys_of(value):
    """The keys in a JSON value, at every depth. The items of a list are taken together."""
    if isinstance(value, dict):
        return {key: keys_of(each) for key, each in value.items()}
    merged = {}
    for item in value if isinstance(value, list) else ():
        merged = _merged(merged, keys_of(item))
    return merged


def names(log):
    """The public names with their signatures and members. `log` is a file for `analyze`."""
    game, foe = outread.make_game("rps:rounds=1"), outread.Opponent(seed=0)
    for _ in range(30):
        foe.observe("rock")
    players = [outread.make_player("nash", game, seat) for seat in (0, 1)]
    match = outread.play_match(game, players)
    analysis = outread.analyze(log, by="condition", players=["mimic"])
    samples = {
        "Opponent": foe,
        "Game": game,
        "MatrixGame": outread.MatrixGame(["a", "b"], [[1, -1], [-1, 1]]),
        "State": game.start(),
        "Turn": match.turns[0],
        "Outcome": match.outcome,
        "Player": outread.Player,
        "a match": match,
        "a RoShamBoFu state": outread.make_game("roshambofu").start(),
        "a built-in player": players[0],
        "an explanation": foe.explain(),
        "a habit": foe.explain().habits[0],
        "an analysis": analysis,
        "a person": analysis.players[0],
        "a group": analysis.groups[0],
        "a measure": analysis.groups[0].measures["stay"]["win"],
        "a comparison": analysis.comparisons[0],
    }
    found = {name: _public(getattr(outread, name)) for name in outread.__all__}
    for name, sample in samples.items():
        members = {
            key: getattr(sample, key) for key in MEMBERS[name].split() if hasattr(sample, key)
        }
        found.setdefault(name, {})["members"] = {
            key: {"parameters": _parameters(member)} if callable(member) else {}
            for key, member in members.items()
        }
    return found


def commands():
    """Every command's flags and arguments, from the Typer app that `outread` would run."""
    with patch.object(typer.Typer, "__call__", autospec=True, return_value=0) as call:
        command("--help")
    return dict(_commands(typer.main.get_command(call.call_args.args[0]), "outread"))


def specs():
    """Each game and player with its options, and the prefixes of outside players."""
    listed = command_json("list")
    games = {
        game["name"]: {
            "options": {
                option["name"]: _values(option["takes"]) | {"default": option["default"]}
                for option in game["options"]
            },
            # A player's defaults are tuning, which a release may improve.
            "players": {
                player["name"]: {each["name"]: _values(each["takes"]) for each in player["options"]}
                for player in game["players"]
            },
        }
        for game in listed["games"]
    }
    return {"games": games, "outside": {each["prefix"]: {} for each in listed["outside_players"]}}


def hosted_ranges(http):
    """How much of each number a stranger may ask for, as the server says when it refuses more."""
    found = {}
    for game, described in specs()["games"].items():
        for name, options in {game: described["options"], **described["players"]}.items():
            for key, values in options.items():
                if values["most"] is None or key == "MOVE":
                    continue
                spec = f"{name}:{key}={values['most'] + 1:.0f}"
                body = {"game": spec} if name == game else {"game": game, "opponent": spec}
                refusal = http.post("/api/matches", json=body).json()["detail"]
                found[f"{game} {name}:{key}"] = _values(_RANGE.search(refusal)[0])
    return found


def routes(http):
    """The API's calls with their parameters, and the fields of their bodies and answers."""
    api = http.get("/openapi.json").json()
    schemas = api["components"]["schemas"]
    found = {}
    for path, calls in api["paths"].items():
        for method, call in calls.items():
            inputs = {
                f"{each['in']} {each['name']}": _input(each["schema"], schemas, each["required"])
                for each in call.get("parameters", ())
                if each["in"] != "path"
            }
            if body := call.get("requestBody"):
                inputs["body"] = _input(_schema_of(body), schemas, body.get("required", False))
            answers = {
                status: _output(_schema_of(answer), schemas) if "content" in answer else {}
                for status, answer in call["responses"].items()
            }
            # A program never sends the names of a path's parameters.
            route = f"{method.upper()} {re.sub(r'{[^}]*}', '*', path)}"
            found[route] = {"inputs": inputs, "answers": answers}
    return found


def _bound(value, unbounded):
    return unbounded if value is None else value


def _is_taken(kind, kinds):
    return kind in kinds or "text" in kinds or (kind == "integer" and "number" in kinds)


def _merged(first, second):
    return {key: _merged(first.get(key, {}), second.get(key, {})) for key in first | second}


def _public(thing):
    if not inspect.isclass(thing):
        return {"parameters": _parameters(thing)}
    bases = [base.__name__ for base in thing.__mro__[1:]]
    described = {
        "bases": [name for name in bases if name in (*outread.__all__, "Exception", "tuple")],
        "abstract": sorted(getattr(thing, "__abstractmethods__", ())),
    }
    if issubclass(thing, tuple):
        described["length"] = len(thing._fields)  # Programs unpack it.
    is_built = is_dataclass(thing) or issubclass(
        thing, tuple | outread.Opponent | outread.MatrixGame
    )
    return described | ({"parameters": _parameters(thing)} if is_built else {})


def _parameters(function):
    found = {}
    signature = inspect.signature(function).parameters.values()
    for position, each in enumerate(each for each in signature if each.name != "self"):
        if each.kind in (each.VAR_POSITIONAL, each.VAR_KEYWORD):
            found[each.kind.description] = {}
            continue
        promise = found[each.name] = {"required": each.default is each.empty}
        if each.kind is not each.KEYWORD_ONLY:
            promise["position"] = position
        if each.kind is not each.POSITIONAL_ONLY:
            promise["keyword"] = True
        if isinstance(each.default, str | int | float | None):
            promise["default"] = each.default
    return found


def _commands(group, name):
    found = {}
    arguments = [each for each in group.params if each.param_type_name == "argument"]
    for each in group.params:
        promise = {
            "required": each.required,
            "takes": _kinds(each.type_descriptor.annotation),
            "least": each.min,
            "most": each.max,
        }
        if each.multiple or each.nargs == -1:
            promise["repeatable"] = True
        # The numbers that a trainer starts from are tuning, which a release may improve.
        is_tuning = name.startswith("outread train") and isinstance(each.default, int | float)
        if each.default is not None and not is_tuning:
            promise["default"] = str(each.default)
        if each in arguments:
            found[f"argument {arguments.index(each) + 1}"] = promise
        else:
            promise["switch"] = each.is_flag
            found |= dict.fromkeys([*each.opts, *each.secondary_opts], promise)
    yield name, found
    for word, each in getattr(group, "commands", {}).items():
        yield from _commands(each, f"{name} {word}")


def _kinds(annotation):
    if get_origin(annotation) is list:
        return _kinds(*get_args(annotation))
    if get_origin(annotation) is Literal:
        return sorted(get_args(annotation))
    if isinstance(annotation, EnumType):
        return sorted(each.value for each in annotation)
    return [{int: "integer", float: "number"}.get(annotation, "text")]


def _values(words):
    """What `outread list` says that an option takes."""
    if match := _RANGE.fullmatch(words):
        least, most = (float(end.replace(",", "")) for end in match.groups()[1:])
        kind = "number" if match[1] == "number" else "integer"
        return {"takes": [kind], "least": least, "most": most}
    return {"takes": re.split(", | or ", words), "least": None, "most": None}


def _schema_of(message):
    """A body has one type: JSON, or a file."""
    (content,) = message["content"].values()
    return content["schema"]


def _alternatives(schema, schemas):
    if "$ref" in schema:
        return _alternatives(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    if "anyOf" in schema:
        return [each for part in schema["anyOf"] for each in _alternatives(part, schemas)]
    return [schema]


def _input(schema, schemas, required):
    kinds = _alternatives(schema, schemas)
    return {
        "required": required,
        "takes": sorted({str(v) for kind in kinds for v in kind.get("enum", [kind.get("type")])}),
        "least": next((kind["minimum"] for kind in kinds if "minimum" in kind), None),
        "most": next((kind["maximum"] for kind in kinds if "maximum" in kind), None),
        "fields": {
            key: _input(field, schemas, key in kind.get("required", ()))
            for kind in kinds
            for key, field in kind.get("properties", {}).items()
        },
    }


def _output(schema, schemas):
    kinds = _alternatives(schema, schemas)
    described = {"gives": sorted({kind.get("type", "anything") for kind in kinds})}
    for kind in kinds:
        if "items" in kind:
            described["items"] = _output(kind["items"], schemas)
        for key, field in kind.get("properties", {}).items():
            always = {"always": True} if key in kind.get("required", ()) else {}
            described.setdefault("fields", {})[key] = _output(field, schemas) | always
    return described
