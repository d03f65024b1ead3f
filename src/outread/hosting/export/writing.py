"""Writing the export from one snapshot of the database, a batch of rows at a time."""

import json
import time
from collections.abc import Iterator, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Select, select, true

from outread.core.errors import not_one_of
from outread.core.files import write_text
from outread.core.game import Json
from outread.core.release import __version__
from outread.hosting import classes
from outread.hosting.errors import NotFound
from outread.hosting.export import columns, rows
from outread.hosting.storage import reading
from outread.hosting.storage.database import Database
from outread.hosting.storage.people import typed
from outread.hosting.storage.schema import cohorts, matches, participants, seats
from outread.reports.spreadsheets import writing_csv

BATCH = 500

_REAL = participants.c.preview.is_not(True)
_PEOPLE = participants.outerjoin(cohorts)
_WHO = (participants.c.pseudonym, participants.c.condition, cohorts.c.kind, cohorts.c.name)


def export(
    database: Database,
    folder: Path,
    *,
    only: str | None = None,
    identifiers: bool = False,
    secrets: bool = False,
) -> dict[str, int]:
    """Write the tables and their codebook, for everybody or `only` one study or class.

    Returns the rows in each table.
    """
    with database.snapshot() as connection, ExitStack() as files:
        chosen, protocols = _cohorts(connection, only)
        headings = {
            "rounds.csv": columns.ROUNDS,
            "matches.csv": columns.MATCHES,
            "participants.csv": columns.PARTICIPANTS | _answer_columns(protocols),
        }
        if identifiers:
            headings["participants.csv"] |= _identifier_columns(connection, chosen)
        add = {
            name: files.enter_context(writing_csv(folder / name, list(names)))
            for name, names in headings.items()
        }
        counts = dict.fromkeys(headings, 0)
        for table in (_people(connection, chosen), _matches(connection, chosen, secrets)):
            for name, row in table:
                cells = map(row.get, headings[name])
                add[name](int(cell) if isinstance(cell, bool) else cell for cell in cells)
                counts[name] += 1
    write_text(folder / "codebook.md", _codebook(headings, protocols))
    return counts


def _cohorts(connection: Connection, only: str | None) -> tuple[ColumnElement[bool], Json]:
    """Whom to export, and the protocols of their studies by name."""
    chosen = true() if only is None else cohorts.c.name == typed(only)
    if only is not None and not connection.scalar(select(cohorts.c.key).where(chosen)):
        latest = select(cohorts.c.name).order_by(cohorts.c.key.desc()).limit(BATCH)
        raise NotFound(not_one_of(only, "a study or a class", connection.scalars(latest)))
    studies = select(cohorts.c.name, cohorts.c.design).where(chosen, cohorts.c.kind != classes.KIND)
    protocols = {row.name: row.design for row in connection.execute(studies.order_by("key"))}
    return chosen & _REAL, protocols


def _answer_columns(protocols: Json) -> dict[str, str]:
    texts: dict[str, list[str]] = {}
    for study, protocol in protocols.items():
        for question in protocol["questions"]:
            asked = texts.setdefault(f"answer_{question['name']}", [])
            asked.append(f"{study}: {question['text']}")
    return {column: " ".join(asked) for column, asked in texts.items()}


def _identifier_columns(connection: Connection, chosen: ColumnElement[bool]) -> dict[str, str]:
    query = select(participants.c.key, participants.c.identifiers).select_from(_PEOPLE)
    people = _in_batches(connection, query.where(chosen, participants.c.identifiers.is_not(None)))
    names = {f"id_{name}": columns.IDENTIFIER for row in people for name in row.identifiers}
    return columns.NICKNAME | names


def _people(connection: Connection, chosen: ColumnElement[bool]) -> Iterator[tuple[str, Json]]:
    query = select(participants, cohorts.c.kind, cohorts.c.name).select_from(_PEOPLE)
    for person in _in_batches(connection, query.where(chosen)):
        row = _who(person) | {
            "stage": person.stage,
            "cut_short": person.cut_short,
            "joined_at": rows.moment(person.joined_at),
            "finished_at": rows.moment(person.finished_at),
            "waited_seconds": person.waited and round(person.waited, 1),
            "bonus": person.bonus,
            "nickname": person.label if person.kind == classes.KIND else None,
        }
        row |= {f"answer_{name}": answer for name, answer in (person.answers or {}).items()}
        row |= {f"id_{name}": value for name, value in (person.identifiers or {}).items()}
        yield "participants.csv", row


def _matches(
    connection: Connection, chosen: ColumnElement[bool], secrets: bool
) -> Iterator[tuple[str, Json]]:
    for stored in _in_batches(connection, select(*matches.c["key", "finished_at", "release"])):
        in_match = seats.c.match_key == stored.key
        query = select(seats.c.seat, *_WHO).select_from(_PEOPLE.join(seats)).where(in_match, chosen)
        who = {person.seat: _who(person) for person in connection.execute(query)}
        for start in reading.unplayed(connection, in_match & seats.c.seat.in_(who)) if who else ():
            match = reading.refreshed(connection, start)
            assert match is not None
            shared, count = rows.about(match) | who[match.setup.seat], 0
            for row in rows.round_rows(match, secrets=secrets):
                count += 1
                yield "rounds.csv", shared | row
            totals = {
                "partner": who.get(match.rival_seat, {}).get("participant"),
                "rounds": count,
                "finished_at": rows.moment(stored.finished_at),
                "release": stored.release,
            }
            yield "matches.csv", shared | rows.match_row(match) | totals


def _who(person: Row[*tuple[Any, ...]]) -> Json:
    row = {"participant": person.pseudonym, "condition": person.condition}
    return row | {person.kind: person.name} if person.kind else row


def _in_batches(connection: Connection, query: Select[Any]) -> Iterator[Row[Any]]:
    """The rows of a query whose first column is a key, in its order."""
    key, last = query.selected_columns[0], 0
    while batch := connection.execute(query.where(key > last).order_by(key).limit(BATCH)).all():
        yield from batch
        last = batch[-1][0]


def _codebook(headings: Mapping[str, Mapping[str, str]], protocols: Json) -> str:
    made = f"Exported by Outread {__version__} at {rows.moment(time.time())}."
    lines = ["# Codebook", "", made, "", columns.PREFACE]
    for name, meanings in headings.items():
        lines += [f"## {name}", "", columns.TABLES[name], "", "| column | meaning |", "|---|---|"]
        for column, meaning in meanings.items():
            cells = ["|", f"`{column}`", "|", *meaning.replace("|", r"\|").split(), "|"]
            lines.append(" ".join(cells))
        lines.append("")
    for study, protocol in protocols.items():
        text = json.dumps(protocol, indent=2, ensure_ascii=False)
        lines += [f"## The study {study}", "", "```json", text, "```", ""]
    return "\n".join(lines)
