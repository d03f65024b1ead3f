"""A study's participants in the database: who has joined, in which condition, and how far they are.

Joining and pairing lock the study's row, so they stay exact between any number of workers.
"""

import secrets
import time
from collections.abc import Mapping
from contextlib import suppress
from enum import StrEnum
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, func, select
from sqlalchemy.exc import IntegrityError

from outread.core.errors import BadFile, quoted
from outread.core.game import Json, Outcome
from outread.core.seeds import resolve_seed
from outread.hosting.matches.seating import fresh_secret, is_secret
from outread.hosting.storage import people
from outread.hosting.storage.database import Database
from outread.hosting.storage.reading import outcome_of
from outread.hosting.storage.schema import cohorts, matches, participants, seats
from outread.hosting.studies.design import Design
from outread.hosting.studies.reading import first_change

KIND = "study"

PRESENT_SECONDS = 8
"""Somebody in the waiting room whose page has not asked for so long is not offered as a partner."""


class Stage(StrEnum):
    INSTRUCTIONS = "instructions"
    WAITING = "waiting"
    PLAYING = "playing"
    QUESTIONS = "questions"
    FINISHED = "finished"
    LEFT = "left"


class Participant(NamedTuple):
    """`token` is their secret. Partners share a `series`. `waited` is in seconds."""

    key: int
    pseudonym: str
    token: str
    label: str | None
    identifiers: Json
    preview: bool
    condition: str
    stage: str
    series: int
    seat: int | None
    seen_at: float
    waited: float
    cut_short: str | None
    bonus: float | None


_PARTICIPANTS = select(*(participants.c[field] for field in Participant._fields))


def register(database: Database, design: Design) -> str:
    """Store a study's protocol, unless people have joined under another. Returns its token."""
    named = (cohorts.c.kind == KIND) & (cohorts.c.name == design.name)
    row = {"kind": KIND, "name": design.name, "token": fresh_secret(), "created_at": time.time()}
    with suppress(IntegrityError), database.writing() as connection:
        connection.execute(cohorts.insert(), row | {"design": design.protocol})
        return str(row["token"])
    with database.writing() as connection:
        study = connection.execute(select(cohorts).where(named)).one()
        if change := first_change(study.design, design):
            people.lock_cohort(connection, study.key)
            members = participants.c.cohort_key == study.key
            count = select(func.count()).where(members, ~participants.c.preview)
            if joined := connection.scalar(count):
                raise BadFile(
                    f"{change} has changed since people joined the study {quoted(design.name)} "
                    f"({joined:,} so far); put it back, or give the study another name"
                )
            people.erase(connection, members)
            connection.execute(cohorts.update().where(named).values(design=design.protocol))
    return str(study.token)


class Roster:
    """For a study that has been registered."""

    def __init__(self, database: Database, design: Design) -> None:
        self.database = database
        self.design = design
        named = (cohorts.c.kind == KIND) & (cohorts.c.name == design.name)
        with database.reading() as connection:
            study = connection.execute(select(cohorts.c.key, cohorts.c.token).where(named)).one()
        self.key: int = study.key
        self.token: str = study.token
        self.members = participants.c.cohort_key == self.key

    def by_token(self, token: str) -> Participant | None:
        return self._one(participants.c.token == token) if is_secret(token) else None

    def known(self, token: str, label: str | None) -> Participant | None:
        """Whoever comes back: by the recruiter's identifier if there is one, else by browser."""
        return self._one(participants.c.label == label) if label else self.by_token(token)

    def partner_of(self, person: Participant) -> Participant | None:
        in_series = participants.c.series == person.series
        return self._one(in_series & (participants.c.key != person.key))

    def join(self, token: str, identifiers: Mapping[str, str]) -> Participant:
        """Add a person to one of the smallest conditions, at random, unless they are known."""
        label = identifiers.get(self.design.recruiter.id)
        # People with identifiers may share a browser, as in a laboratory.
        token = fresh_secret() if label else token
        same = participants.c.label == label if label else participants.c.token == token
        with self.database.writing() as connection:
            people.lock_cohort(connection, self.key)
            if known := self._first(connection, same):
                return known
            # A token from another study in this database is not free.
            if connection.scalar(select(participants.c.key).where(participants.c.token == token)):
                token = fresh_secret()
            columns = {"token": token, "label": label, "identifiers": dict(identifiers)}
            return self._add(connection, self._smallest(connection), preview=False, **columns)

    def preview(self, condition: str) -> Participant:
        """Somebody who is in no count, no export and no real participant's match."""
        with self.database.writing() as connection:
            token = fresh_secret()
            return self._add(connection, condition, preview=True, token=token, identifiers={})

    def move_on(self, person: Participant, stage: Stage, **columns: Any) -> Participant:
        """Go to a later stage, unless another request has already moved this person on."""
        with self.database.writing() as connection:
            _update(connection, person, stage=stage, **columns)
            return self._first(connection, participants.c.key == person.key) or person

    def wait(self, person: Participant) -> Participant:
        """Pair somebody in the waiting room with whoever has waited longest, or count the wait."""
        condition, now = self.design.conditions[person.condition], time.time()
        available = (
            (participants.c.stage == Stage.WAITING)
            & (participants.c.condition == condition.partner)
            & (participants.c.preview == person.preview)
            & (participants.c.seen_at > now - PRESENT_SECONDS)
            & (participants.c.key != person.key)
        )
        waited = person.waited + min(max(0, now - person.seen_at), PRESENT_SECONDS)
        with self.database.writing() as connection:
            people.lock_cohort(connection, self.key)
            if _update(connection, person, waited=waited) and (
                partner := self._first(connection, available)
            ):
                seat = 1 if condition.seat is None else condition.seat
                _update(connection, person, stage=Stage.PLAYING, series=partner.series, seat=seat)
                _update(connection, partner, stage=Stage.PLAYING, seat=1 - seat)
            elif waited >= condition.wait_seconds:
                finished = {"cut_short": "unpaired", "finished_at": now}
                _update(connection, person, stage=Stage.FINISHED, **finished)
            return self._first(connection, participants.c.key == person.key) or person

    def results(self, person: Participant) -> list[tuple[int, Outcome]]:
        """The person's seat and the outcome, in each of their finished matches."""
        query = select(seats.c.seat, matches.c.outcome).join(matches)
        theirs = (seats.c.participant_key == person.key) & matches.c.finished_at.is_not(None)
        with self.database.reading() as connection:
            rows = connection.execute(query.where(theirs))
            return [(seat, outcome_of(outcome)) for seat, outcome in rows]

    def _smallest(self, connection: Connection) -> str:
        query = select(participants.c.condition, func.count()).group_by(participants.c.condition)
        sizes = dict.fromkeys(self.design.conditions, 0)
        for name, size in connection.execute(query.where(self.members, ~participants.c.preview)):
            sizes[name] = size
        return secrets.choice([name for name in sizes if sizes[name] == min(sizes.values())])

    def _add(self, connection: Connection, condition: str, **columns: Any) -> Participant:
        key = people.add(
            connection,
            cohort_key=self.key,
            condition=condition,
            stage=Stage.INSTRUCTIONS,
            series=resolve_seed(),
            seat=self.design.conditions[condition].seat,
            seen_at=time.time(),
            waited=0,
            **columns,
        )
        return Participant(*connection.execute(_PARTICIPANTS.filter_by(key=key)).one())

    def _one(self, who: ColumnElement[bool]) -> Participant | None:
        with self.database.reading() as connection:
            return self._first(connection, who)

    def _first(self, connection: Connection, who: ColumnElement[bool]) -> Participant | None:
        query = _PARTICIPANTS.where(self.members, who).order_by(participants.c.waited.desc())
        row = connection.execute(query.limit(1)).first()
        return Participant(*row) if row else None


def _update(connection: Connection, person: Participant, **columns: Any) -> bool:
    unmoved = (participants.c.key == person.key) & (participants.c.stage == person.stage)
    statement = participants.update().where(unmoved).values(seen_at=time.time(), **columns)
    return bool(connection.execute(statement).rowcount)
