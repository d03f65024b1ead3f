"""Reading a study file. Each mistake is reported by its key, before anybody can join."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from pydantic import ValidationError

from outread import catalog
from outread.core.errors import BadFile, OutreadError, SpecError, not_one_of, quoted
from outread.core.files import FilePath, read_toml
from outread.core.game import Json
from outread.core.player import close
from outread.hosting.matches.seating import check_hostable
from outread.hosting.menu import PERSON
from outread.hosting.studies import design
from outread.hosting.studies.design import Condition, Design, Protocol

_SECTIONS: dict[str, type[design.Section]] = {
    "conditions": Condition,
    "questions": design.Question,
    "bonus": design.Bonus,
    "completion": design.Completion,
    "recruiter": design.Recruiter,
}
_EXPECTED = {
    "string_type": "text in quotes",
    "dict_type": "a table",
    "model_type": "a table",
    "list_type": "a list",
    "int_type": "a whole number",
    "float_type": "a number",
    "bool_type": "true or false",
}
_SHARED_BY_PARTNERS = ("game", "matches", "round_seconds")


def read_study(path: FilePath) -> Design:
    """The study in a file. Without a `name`, it takes the file's."""
    keys = {"name": Path(path).stem} | read_toml(path)
    try:
        study = Design.model_validate(keys)
        _resolve(study, Path(path).parent)
        _check_pairs(study)
        _check_the_rest(study)
    except ValidationError as error:
        raise BadFile(f"{path}: {_first_fault(error)}") from None
    except SpecError as error:
        raise BadFile(f"{path}: {error}") from None
    return study


def first_change(stored: Json, study: Design) -> str | None:
    """The key at which a study departs from a stored protocol, if it does."""
    earlier = Protocol.model_validate(stored)
    # A later release may spell the same specs with more options.
    _resolve(earlier, Path())
    return _difference(earlier.protocol, study.protocol, ())


def _resolve(study: Protocol, folder: Path) -> None:
    for name, condition in study.conditions.items():
        with _at("conditions", name, "game"):
            condition.game = catalog.make_game(_beside(condition.game, folder)).for_people().spec
            game = check_hostable(condition.rules)
        if condition.opponent.strip().lower() == PERSON:
            condition.opponent, condition.partner = PERSON, condition.partner or name
        else:
            with _at("conditions", name, "opponent"):
                condition.opponent = _player(condition.opponent, condition)
        if condition.adviser is not None:
            with _at("conditions", name, "adviser"):
                condition.adviser = _player(condition.adviser, condition)
        if condition.seat is None and not condition.is_paired:
            condition.seat = 1 if game.simultaneous else 0
    # Only a machine has seals, so they would tell the conditions of such a study apart.
    has_people = any(each.is_paired or each.reply_seconds for each in study.conditions.values())
    for condition in study.conditions.values():
        by_default: Any = [] if has_people else ["seals"]
        condition.show = sorted(set(by_default if condition.show is None else condition.show))


def _beside(game: object, folder: Path) -> str | Json:
    if isinstance(game, str):
        return str(folder / game.strip()) if ".toml" in game.lower() else game
    if isinstance(game, dict):
        return game
    raise SpecError('expected a spec such as "rps:rounds=50", a .toml file or a table')


def _player(spec: str, condition: Condition) -> str:
    resolved = catalog.resolve_player(spec, condition.rules)
    close(catalog.make_player(resolved, condition.rules))  # It may refuse the game.
    return resolved


def _check_pairs(study: Design) -> None:
    for name, condition in study.conditions.items():
        if not condition.is_paired:
            with _at("conditions", name, "partner"):
                _refuse_if(condition.partner, f'it needs opponent = "{PERSON}"')
            continue
        with _at("conditions", name, "reply_seconds"):
            _refuse_if(condition.reply_seconds, "only a machine is given a pace")
        with _at("conditions", name, "show"):
            _refuse_if(set(condition.show or ()) - {"habits"}, "a person has no seals or forecast")
        with _at("conditions", name, "partner"):
            if (partner := study.conditions.get(str(condition.partner))) is None:
                raise SpecError(not_one_of(condition.partner, "a condition", study.conditions))
            _refuse_if(
                partner.partner != name,
                f'{condition.partner} must have opponent = "{PERSON}" and partner = "{name}"',
            )
        for key in _SHARED_BY_PARTNERS:
            with _at("conditions", name, key):
                differs = getattr(partner, key) != getattr(condition, key)
                _refuse_if(differs, f"it must be the same as in {condition.partner}, its partner")
        with _at("conditions", name, "seat"):
            clash = {condition.seat, partner.seat} not in ({None}, {0, 1})
            _refuse_if(clash, "partners have seats 0 and 1, or leave it out")


def _check_the_rest(study: Design) -> None:
    names: set[str] = set()
    for index, question in enumerate(study.questions):
        with _at("questions", index, "name"):
            _refuse_if(question.name in names, f"{quoted(question.name)} is used twice")
        with _at("questions", index, "range"):
            _refuse_if(question.options and question.range, "give options or a range, not both")
        with _at("questions", index, "options"):
            options = [str(option) for option in question.options or ()]
            for option in options:
                _refuse_if(options.count(option) > 1, f"{quoted(option)} is there twice")
        names.add(question.name)
    with _at("bonus", "per_win"):
        has_no_winners = all(each.rules.general_sum for each in study.conditions.values())
        is_promised = study.bonus and study.bonus.per_win
        _refuse_if(is_promised and has_no_winners, "nobody wins a table of pairs; use per_point")
    if redirect := study.completion.redirect:
        with _at("completion", "redirect"):
            _refuse_if(not _is_link(redirect), "expected an address that begins with https://")
            lacks_code = "{code}" in redirect and not study.completion.code
            _refuse_if(lacks_code, "it has {code}, but the study has no code")
            known = ["code", *study.recruiter.names]
            for name in re.findall(r"\{([^{}]*)\}", redirect):
                _refuse_if(name not in known, not_one_of(name, "a name to fill in", known))


def _is_link(text: str) -> bool:
    try:
        parts = urlsplit(text)
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.netloc)


def _refuse_if(fault: object, message: str) -> None:
    if fault:
        raise SpecError(message)


@contextmanager
def _at(*place: str | int) -> Iterator[None]:
    try:
        yield
    except OutreadError as error:
        raise SpecError(f"{_key(place)}: {error}") from None


def _key(place: Sequence[str | int]) -> str:
    """`questions[2].name`, counting from 1 as people do."""
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part}" for part in place)
    return "".join(parts).removeprefix(".")


def _first_fault(error: ValidationError) -> str:
    # A misspelt key also leaves one missing, and is the better clue.
    fault = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
    place = [part for part in fault["loc"] if part not in ("[key]", "constrained-str")]
    if fault["type"] == "extra_forbidden":
        section = _SECTIONS[str(place[0])] if len(place) > 1 else Design
        message = not_one_of(place[-1], "a key here", section.model_fields)
        if section is not Design and place[-1] in Design.model_fields:
            message = "this key belongs above the first [table]"
    elif fault["type"] == "missing":
        message = "this key is missing"
    elif fault["type"] in ("too_short", "string_too_short") and not fault["input"]:
        message = "it is empty"
    elif expected := _EXPECTED.get(fault["type"]):
        forms = {"conditions": ", as in [conditions.NAME]", "questions": ", as in [[questions]]"}
        form = forms.get(str(place[-1]), "")
        message = f"expected {expected}{form}, not {quoted(fault['input'])}"
    else:
        message = fault["msg"].removeprefix("Value error, ").replace("Input should be", "expected")
    return f"{_key(place)}: {message[0].lower()}{message[1:]}"


def _difference(old: object, new: object, place: tuple[str | int, ...]) -> str | None:
    if isinstance(old, dict) and isinstance(new, dict):
        changes = (_difference(old.get(key), new.get(key), (*place, key)) for key in old | new)
        return next(filter(None, changes), None)
    return None if old == new else _key(place)
