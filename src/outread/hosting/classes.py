"""A class: one game and opponent for everybody who joins by its code, and their scoreboard."""

import secrets
import time
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.exc import IntegrityError

from outread import catalog
from outread.core.errors import SpecError, quoted
from outread.core.game import Json
from outread.core.player import close
from outread.core.seeds import resolve_seed
from outread.core.tally import Tally
from outread.hosting import limits
from outread.hosting.errors import Conflict, NotFound
from outread.hosting.host import Host
from outread.hosting.matches.match import HostedMatch
from outread.hosting.matches.seating import Machine, Seat, Setup, fresh_secret, is_secret
from outread.hosting.storage import people
from outread.hosting.storage.schema import cohorts, matches, participants, seats

KIND = "class"
CODE_LETTERS = "BCDFGHJKLMNPQRSTVWXZ"  # No vowels, so no words; and nothing that looks like 0 or 1.
CODE_LENGTH = 5
LONGEST_NICKNAME = 24


class Class(NamedTuple):
    """`token` opens the scoreboard. `design` has the `game`, `listing`, `opponent` and `seat`."""

    key: int
    code: str
    token: str
    design: Json


@dataclass
class Pupil:
    """The points are over all of a pupil's matches, also the one that is going on."""

    pseudonym: str
    nickname: str
    tally: Tally = field(default_factory=Tally)
    points: float = 0
    rival_points: float = 0

    @property
    def lead(self) -> float:
        return self.points - self.rival_points


def open_class(host: Host, model: Setup) -> Class:
    """A class in which everybody plays matches like `model`."""
    if model.rival is None:
        raise SpecError("a class plays against a machine")
    close(catalog.make_player(model.rival.player, model.game))  # It may refuse the game.
    design = {"game": model.game.spec, "listing": model.listing, "seat": model.seat}
    design["opponent"] = model.rival.player
    row = {"kind": KIND, "token": fresh_secret(), "design": design, "created_at": time.time()}
    while True:
        code = "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))
        with suppress(IntegrityError):
            with host.store.database.writing() as connection:
                connection.execute(cohorts.insert(), row | {"name": code})
            return by_code(host, code)


def by_code(host: Host, text: str) -> Class:
    code = "".join(filter(str.isalnum, text)).upper()
    if found := _class(host, cohorts.c.name == code):
        return found
    raise NotFound(f"no class has the code {quoted(text)}")


def by_token(host: Host, token: str) -> Class:
    if found := is_secret(token) and _class(host, cohorts.c.token == token):
        return found
    raise NotFound("there is no such scoreboard")


def resume(host: Host, group: Class, browser: str) -> str | None:
    """The id of the latest match that this browser has in the class."""
    query = select(participants.c.key).where(participants.c.token == _token(group, browser))
    with host.store.database.reading() as connection:
        pupil = connection.scalar(query)
    return host.store.latest_id(pupil) if pupil else None


def join(host: Host, group: Class, browser: str, typed_name: str) -> HostedMatch:
    """A pupil's first match, or the latest if this browser has already joined."""
    nickname = " ".join(people.typed(typed_name).split())
    if not 0 < len(nickname) <= LONGEST_NICKNAME:
        raise SpecError(f"a nickname has 1 to {LONGEST_NICKNAME} characters")
    token, members = _token(group, browser), participants.c.cohort_key == group.key
    known = select(participants.c.key, participants.c.series).where(participants.c.token == token)
    with host.store.database.writing() as connection:
        people.lock_cohort(connection, group.key)
        if connection.execute(known).first() is None:
            size = select(func.count()).where(members)
            if connection.scalars(size).one() >= limits.LARGEST_CLASS:
                raise Conflict(f"the class is full, at {limits.LARGEST_CLASS}")
            if connection.scalar(size.where(participants.c.label == nickname)):
                raise Conflict(f"somebody is already called {quoted(nickname)}")
            people.add(
                connection, cohort_key=group.key, token=token, label=nickname, series=resolve_seed()
            )
        pupil, series = connection.execute(known).one()
    if match_id := host.store.latest_id(pupil):
        return host.find(match_id)
    design = group.design
    own = Seat(True, id=fresh_secret(), participant=pupil)
    rival = Seat(False, Machine.fresh(design["opponent"]))
    game = catalog.make_game(design["game"])
    return host.start(Setup.first(game, design["listing"], design["seat"], own, rival, series))


def remove(host: Host, group: Class, pseudonym: str) -> None:
    named = participants.c.pseudonym == people.typed(pseudonym)
    with host.store.database.writing() as connection:
        people.erase(connection, named & (participants.c.cohort_key == group.key))


def scoreboard(host: Host, group: Class) -> list[Pupil]:
    """The pupils by their lead over the machine, then by matches won, then as they joined."""
    query = (
        select(*participants.c["pseudonym", "label"], seats.c.id, seats.c.seat, matches.c.outcome)
        .select_from(participants.join(seats).join(matches))
        .where(participants.c.cohort_key == group.key)
        .order_by(participants.c.key)
    )
    with host.store.database.reading() as connection:
        rows = connection.execute(query).all()
    pupils: dict[str, Pupil] = {}
    for row in rows:
        pupil = pupils.setdefault(row.pseudonym, Pupil(row.pseudonym, row.label))
        seat, outcome = row.seat, row.outcome
        with suppress(NotFound):  # Removed this moment.
            scores = outcome["scores"] if outcome else host.find(row.id).state.scores
            pupil.points += scores[seat]
            pupil.rival_points += scores[1 - seat]
        if outcome:
            pupil.tally.add(outcome["winner"], seat)
    return sorted(pupils.values(), key=lambda pupil: (-pupil.lead, -pupil.tally.wins))


def _class(host: Host, condition: ColumnElement[bool]) -> Class | None:
    query = select(*cohorts.c["key", "name", "token", "design"]).where(cohorts.c.kind == KIND)
    with host.store.database.reading() as connection:
        row = connection.execute(query.where(condition)).first()
    return Class(*row) if row else None


def _token(group: Class, browser: str) -> str:
    return sha256(f"{group.token}|{browser}".encode()).hexdigest()
