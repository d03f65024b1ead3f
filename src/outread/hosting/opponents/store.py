"""Opponents in the database, each as a snapshot and a log of the changes since (event sourcing).

Writers take no lock while they think. Each offers the version after the one that it read, and all
but the first to do so are `Overtaken`.
"""

import time
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, false, func, select
from sqlalchemy.exc import IntegrityError

from outread.core.game import Json
from outread.hosting.errors import NotFound, TooMany
from outread.hosting.matches.seating import is_secret
from outread.hosting.opponents import limits
from outread.hosting.storage.database import Database
from outread.hosting.storage.schema import opponent_changes as changes
from outread.hosting.storage.schema import opponent_snapshots as snapshots
from outread.hosting.storage.schema import opponents
from outread.hosting.storage.store import Overtaken

_ROOM_LOCK = int.from_bytes(b"room")


class Revision(NamedTuple):
    """One opponent at one moment. An id may come back after it is deleted, but a key never does."""

    key: int
    version: int

    @property
    def following(self) -> "Revision":
        return Revision(self.key, self.version + 1)


class Snapshot(NamedTuple):
    progress: Json
    saved: bytes

    @property
    def size(self) -> int:
        return len(self.saved) + limits.LOG_BYTES


class Update(NamedTuple):
    """The way to `revision`: start again from the `snapshot`, if any, and make the `changes`."""

    revision: Revision
    snapshot: Snapshot | None
    changes: list[str]


class OpponentStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, opponent_id: str, snapshot: Snapshot) -> None:
        """Store a new opponent, unless there is one with that id already."""
        row = {"id": opponent_id, "version": 0, "size": snapshot.size, "used_at": time.time()}
        try:
            with self._database.writing() as connection:
                self._queue_for_room(connection)
                key = connection.scalars(opponents.insert().returning(opponents.c.key), row).one()
                _make_room(connection, limits.BYTES_OPEN_TO_NEW)
                owner = {"opponent_key": key, "version": 0}
                connection.execute(snapshots.insert(), owner | snapshot._asdict())
        except IntegrityError:
            return

    def since(self, opponent_id: str, known: Revision | None) -> Update:
        """What a worker lacks, whose copy in memory is at `known`."""
        with self._database.snapshot() as connection:
            head = select(opponents.c.key, opponents.c.version).where(_named(opponent_id))
            if (row := connection.execute(head).first()) is None:
                raise NotFound("there is no such opponent")
            revision = Revision(*row)
            if revision == known:
                return Update(revision, None, [])
            if known and known.key == revision.key:
                missed = _changes(connection, known)
                if known.version + len(missed) == revision.version:
                    return Update(revision, None, missed)
            stored = select(snapshots).where(snapshots.c.opponent_key == revision.key)
            base = connection.execute(stored).one()
            log = _changes(connection, Revision(revision.key, base.version))
            return Update(revision, Snapshot(base.progress, base.saved), log)

    def append(self, revision: Revision, change: str) -> None:
        """Store the change that led to `revision`."""
        with self._database.writing() as connection:
            _claim(connection, revision)
            row = {"opponent_key": revision.key, "version": revision.version, "change": change}
            connection.execute(changes.insert(), row)

    def replace(self, revision: Revision, snapshot: Snapshot) -> None:
        """Store `revision` whole, in place of the earlier snapshot and its log."""
        with self._database.writing() as connection:
            self._queue_for_room(connection)
            _claim(connection, revision, size=snapshot.size)
            _make_room(connection, limits.MOST_BYTES)
            update = snapshots.update().where(snapshots.c.opponent_key == revision.key)
            connection.execute(update.values(version=revision.version, **snapshot._asdict()))
            connection.execute(changes.delete().where(changes.c.opponent_key == revision.key))

    def delete(self, opponent_id: str) -> None:
        with self._database.writing() as connection:
            connection.execute(opponents.delete().where(_named(opponent_id)))

    def _queue_for_room(self, connection: Connection) -> None:
        """Two writers must not both take the last of the room. SQLite has only one at a time."""
        if not self._database.is_sqlite:
            connection.execute(select(func.pg_advisory_xact_lock(_ROOM_LOCK)))


def _named(opponent_id: str) -> ColumnElement[bool]:
    return opponents.c.id == opponent_id if is_secret(opponent_id) else false()


def _changes(connection: Connection, after: Revision) -> list[str]:
    later = (changes.c.opponent_key == after.key) & (changes.c.version > after.version)
    log = select(changes.c.change).where(later).order_by(changes.c.version)
    return list(connection.scalars(log))


def _claim(connection: Connection, revision: Revision, **values: int) -> None:
    current = (opponents.c.key == revision.key) & (opponents.c.version == revision.version - 1)
    update = opponents.update().where(current)
    claim = update.values(version=revision.version, used_at=time.time(), **values)
    if not connection.execute(claim).rowcount:
        raise Overtaken


def _make_room(connection: Connection, most_bytes: int) -> None:
    """Get within `most_bytes` by deleting as few abandoned opponents as will do, or refuse."""
    excess = connection.scalars(select(func.sum(opponents.c.size))).one() - most_bytes
    if excess <= 0:
        return
    idle = time.time() - opponents.c.used_at
    unplayed = (opponents.c.version == 0) & (idle > limits.KEPT_UNPLAYED_SECONDS)
    abandoned = unplayed | (idle > limits.KEPT_SECONDS)
    longest_idle = select(opponents.c.key).where(abandoned).order_by(opponents.c.used_at).limit(1)
    while excess > 0:
        chosen = abandoned & (opponents.c.key == longest_idle.scalar_subquery())
        freed = connection.scalar(opponents.delete().where(chosen).returning(opponents.c.size))
        if freed is None:
            raise TooMany("this server has no room for more opponents; delete one, or try later")
        excess -= freed
