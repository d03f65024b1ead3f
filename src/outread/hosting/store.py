"""Matches in the database. Moves are only ever added, so a match in memory can catch up."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, bindparam, func, select
from sqlalchemy.exc import IntegrityError

from outread import __version__
from outread.catalog import make_game
from outread.core.game import Outcome
from outread.hosting.database import Database
from outread.hosting.match import Ending, HostedMatch, Move, Rival, Setup
from outread.hosting.schema import matches, moves, seats

person, machine = seats.alias("person"), seats.alias("machine")

AGAINST_MACHINES = matches.join(
    person, (person.c.match_key == matches.c.key) & person.c.id.is_not(None)
).join(machine, (machine.c.match_key == matches.c.key) & machine.c.player.is_not(None))

_SETUPS = select(
    matches,
    person.c.id,
    person.c.seat,
    machine.c.player,
    machine.c.seed.label("player_seed"),
    machine.c.recalls_from,
).select_from(AGAINST_MACHINES)
_MOVES = (
    select(*(moves.c[field] for field in Move._fields))
    .where(moves.c.match_key == bindparam("key"), moves.c.round >= bindparam("since"))
    .order_by(moves.c.round)
)
_ENDING = select(matches.c.ending).where(matches.c.key == bindparam("key"))
_ADD_MOVES = moves.insert()


class Store:
    def __init__(self, database: Database) -> None:
        self.database = database

    def create(self, setup: Setup, opening: Sequence[Move]) -> HostedMatch | None:
        """Store a new match, or return None if its series already has one at that place."""
        match_row = {
            "game": setup.game.spec,
            "listing": setup.listing,
            "seed": setup.seed,
            "series": setup.series,
            "place": setup.place,
            "release": __version__,
            "created_at": setup.created_at,
        }
        seat_rows = [
            {"seat": setup.seat, "id": setup.id, **dict.fromkeys(Rival._fields)},
            {"seat": 1 - setup.seat, "id": None, **setup.rival._asdict()},
        ]
        try:
            with self.database.writing() as connection:
                key = connection.scalars(matches.insert().returning(matches.c.key), match_row).one()
                connection.execute(seats.insert(), [{"match_key": key} | row for row in seat_rows])
                _add_moves(connection, key, opening)
        except IntegrityError:
            return None
        return HostedMatch.at_start(key, setup).after(opening)

    def append(self, match: HostedMatch, new_moves: Sequence[Move]) -> bool:
        """Store the moves that led to `match`, and its ending, unless another writer came first."""
        try:
            with self.database.writing() as connection:
                _add_moves(connection, match.key, new_moves)
                return match.ending is None or _end(connection, match.key, match.ending)
        except IntegrityError:
            return False

    def find(self, match_id: str) -> HostedMatch | None:
        return next(self._matches(person.c.id == match_id), None)

    def series(self, series: int, places: range) -> Iterator[HostedMatch]:
        """The matches at these places, in order, each read as it is reached."""
        at_places = matches.c.place.between(places.start, places.stop - 1)
        return self._matches((matches.c.series == series) & at_places)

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

    def refreshed(self, match: HostedMatch) -> HostedMatch:
        """The match with whatever has been stored since."""
        if match.ending:
            return match
        with self.database.reading() as connection:
            match = _with_new_moves(connection, match)
            ending = connection.scalar(_ENDING, {"key": match.key})
            if ending is None:
                return match
            # Its last moves may have come between the two reads.
            match = _with_new_moves(connection, match)
        outcome = Outcome(**ending["outcome"] | {"scores": tuple(ending["outcome"]["scores"])})
        return replace(match, ending=Ending(outcome, ending["view"]))

    def _matches(self, condition: ColumnElement[bool]) -> Iterator[HostedMatch]:
        with self.database.reading() as connection:
            rows = connection.execute(_SETUPS.where(condition).order_by(matches.c.place)).all()
        return (self.refreshed(HostedMatch.at_start(row.key, _setup(row))) for row in rows)


def _setup(row: Row[Any]) -> Setup:
    return Setup(
        id=row.id,
        seat=row.seat,
        game=make_game(row.game),
        listing=row.listing,
        seed=row.seed,
        rival=Rival(row.player, row.player_seed, row.recalls_from),
        series=row.series,
        place=row.place,
        created_at=row.created_at,
    )


def _with_new_moves(connection: Connection, match: HostedMatch) -> HostedMatch:
    rows = connection.execute(_MOVES, {"key": match.key, "since": match.round - 1})
    return match.after(Move(*row) for row in rows)


def _add_moves(connection: Connection, key: int, new_moves: Sequence[Move]) -> None:
    if new_moves:
        connection.execute(_ADD_MOVES, [{"match_key": key} | move._asdict() for move in new_moves])


def _end(connection: Connection, key: int, ending: Ending) -> bool:
    statement = (
        matches.update()
        .where(matches.c.key == key, matches.c.finished_at.is_(None))
        .values(
            finished_at=time.time(),
            winner=ending.outcome.winner,
            ending={"outcome": asdict(ending.outcome), "view": ending.view},
        )
    )
    return connection.execute(statement).rowcount == 1
