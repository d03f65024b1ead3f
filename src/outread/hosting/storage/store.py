"""Matches in the database. Moves are only ever added, so a match in memory can catch up."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, func, select
from sqlalchemy.exc import IntegrityError

from outread.core.release import __version__
from outread.hosting.matches.match import HostedMatch, Move
from outread.hosting.matches.seating import Setup, Side
from outread.hosting.storage import people, reading
from outread.hosting.storage.database import Database
from outread.hosting.storage.schema import advice, matches, moves, seats

_ADD_MOVES = moves.insert()


class Overtaken(Exception):
    """Another request stored this step first."""


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    def create(self, setup: Setup, opening: Sequence[Move]) -> HostedMatch:
        """Store a new match, unless its series already has one at that place."""
        match_row = {
            "game": setup.game.spec,
            "listing": setup.listing,
            "seed": setup.seed,
            "series": setup.series,
            "place": setup.place,
            "recalls_from": setup.recalls_from,
            "release": __version__,
            "created_at": setup.created_at,
        }
        try:
            with self.database.writing() as connection:
                key = connection.scalars(matches.insert().returning(matches.c.key), match_row).one()
                sides = [_enrolled(connection, side) for side in setup.sides]
                rows = [_seat_row(key, setup, seat, side) for seat, side in enumerate(sides)]
                connection.execute(seats.insert(), rows)
                _add_moves(connection, key, opening)
        except IntegrityError:
            raise Overtaken from None
        draft = HostedMatch.at_start(key, setup._replace(sides=tuple(sides)))
        return replace(draft, seated=tuple(row["seated_at"] for row in rows)).after(opening)

    def append(self, match: HostedMatch, new_moves: Sequence[Move]) -> None:
        """Store the moves that led to `match`, and its ending, unless another writer came first."""
        try:
            with self.database.writing() as connection:
                # Against a machine, the key of `moves` settles every race. But a person may leave.
                if match.ending or not match.setup.rival:
                    _hold_or_end(connection, match)
                _add_moves(connection, match.key, new_moves)
                if match.ending and _count_moves(connection, match) != sum(map(len, match.moves)):
                    raise Overtaken
        except IntegrityError:
            raise Overtaken from None

    def advise(self, match: HostedMatch, move: str) -> None:
        row = {"match_key": match.key, "seat": match.setup.seat, "round": match.round, "move": move}
        try:
            with self.database.writing() as connection:
                connection.execute(advice.insert(), row)
        except IntegrityError:
            raise Overtaken from None

    def take_seat(self, match: HostedMatch) -> None:
        """Note that the person has come to a match that somebody else set up."""
        empty = (seats.c.id == match.setup.id) & seats.c.seated_at.is_(None)
        with self.database.writing() as connection:
            connection.execute(seats.update().where(empty).values(seated_at=time.time()))

    def accept(self, invitation: str, match_id: str) -> bool | None:
        """Give an invited seat its id. False if it has another; None if there is no such seat."""
        invited = seats.c.invitation == invitation
        with self.database.writing() as connection:
            free = invited & seats.c.id.is_(None)
            if connection.execute(seats.update().where(free).values(id=match_id)).rowcount:
                guest = people.add(connection)
                connection.execute(seats.update().where(invited).values(participant_key=guest))
            return connection.scalar(select(seats.c.id == match_id).where(invited))

    def find(self, match_id: str) -> HostedMatch | None:
        return next(self._matches(seats.c.id == match_id), None)

    def series(self, series: int, seat: int, places: range) -> Iterator[HostedMatch]:
        """The matches at these places, in order, each read as it is reached."""
        at_places = matches.c.place.between(places.start, places.stop - 1)
        return self._matches((matches.c.series == series) & at_places & (seats.c.seat == seat))

    def latest_id(self, participant: int) -> str | None:
        query = select(seats.c.id).where(seats.c.participant_key == participant)
        with self.database.reading() as connection:
            return connection.scalars(query.order_by(seats.c.match_key.desc()).limit(1)).first()

    def lengths(self, series: int, first_place: int) -> dict[int, int]:
        """The rounds in each match of a series, by place."""
        query = (
            select(matches.c.place, func.max(moves.c.round))
            .join(moves)
            .where(matches.c.series == series, matches.c.place >= first_place)
            .group_by(matches.c.place)
        )
        with self.database.reading() as connection:
            return {place: rounds for place, rounds in connection.execute(query)}  # noqa: C416

    def refreshed(self, match: HostedMatch) -> HostedMatch | None:
        """The match with whatever has been stored since, or None if its person has been erased."""
        with self.database.reading() as connection:
            return reading.refreshed(connection, match)

    def _matches(self, condition: ColumnElement[bool]) -> Iterator[HostedMatch]:
        with self.database.reading() as connection:
            found = reading.unplayed(connection, condition)
        return filter(None, map(self.refreshed, found))


def _enrolled(connection: Connection, side: Side) -> Side:
    is_new = side.id and side.participant is None
    return side._replace(participant=people.add(connection)) if is_new else side


def _seat_row(key: int, setup: Setup, seat: int, side: Side) -> dict[str, Any]:
    player, seed = side.machine or (None, None)
    return {
        "match_key": key,
        "seat": seat,
        "is_person": side.is_person,
        "player": player,
        "seed": seed,
        "id": side.id,
        "invitation": side.invitation,
        "participant_key": side.participant,
        "terms": side.terms._asdict() if side.terms else None,
        "seated_at": time.time() if seat == setup.seat or not side.is_person else None,
    }


def _add_moves(connection: Connection, key: int, new_moves: Sequence[Move]) -> None:
    if new_moves:
        connection.execute(_ADD_MOVES, [{"match_key": key} | move._asdict() for move in new_moves])


def _count_moves(connection: Connection, match: HostedMatch) -> int | None:
    return connection.scalar(select(func.count()).where(moves.c.match_key == match.key))


def _hold_or_end(connection: Connection, match: HostedMatch) -> None:
    """Lock the row of a match that is not over, until the transaction ends."""
    values: dict[str, Any] = {"finished_at": None}
    if match.ending:
        outcome, view = match.ending
        values = {"finished_at": time.time(), "winner": outcome.winner, "view": view}
        values["outcome"] = asdict(outcome)
    going_on = (matches.c.key == match.key) & matches.c.finished_at.is_(None)
    if not connection.execute(matches.update().where(going_on), values).rowcount:
        raise Overtaken
