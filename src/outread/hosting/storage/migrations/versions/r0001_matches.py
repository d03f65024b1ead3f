"""Matches with their seats, moves and advice; participants, studies and classes."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_people()
    _create_matches()
    _create_rounds()


def _create_people() -> None:
    op.create_table(
        "cohorts",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("token", sa.Text, nullable=False),
        sa.Column("design", sa.JSON, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.UniqueConstraint("kind", "name", name="uq_cohorts_kind_name"),
        sa.UniqueConstraint("token", name="uq_cohorts_token"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "participants",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("pseudonym", sa.Text, nullable=False),
        sa.Column("joined_at", sa.Double, nullable=False),
        sa.Column("cohort_key", sa.Integer, sa.ForeignKey("cohorts.key")),
        sa.Column("token", sa.Text),
        sa.Column("label", sa.Text),
        sa.Column("identifiers", sa.JSON),
        sa.Column("preview", sa.Boolean),
        sa.Column("condition", sa.Text),
        sa.Column("stage", sa.Text),
        sa.Column("series", sa.BigInteger),
        sa.Column("seat", sa.Integer),
        sa.Column("seen_at", sa.Double),
        sa.Column("waited", sa.Double),
        sa.Column("cut_short", sa.Text),
        sa.Column("answers", sa.JSON),
        sa.Column("bonus", sa.Double),
        sa.Column("finished_at", sa.Double),
        sa.UniqueConstraint("pseudonym", name="uq_participants_pseudonym"),
        sa.UniqueConstraint("token", name="uq_participants_token"),
        sa.UniqueConstraint("cohort_key", "label", name="uq_participants_cohort_label"),
        sqlite_autoincrement=True,
    )


def _create_matches() -> None:
    op.create_table(
        "matches",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("game", sa.JSON, nullable=False),
        sa.Column("listing", sa.Text, index=True),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("series", sa.BigInteger, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("recalls_from", sa.Integer, nullable=False),
        sa.Column("release", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("finished_at", sa.Double),
        sa.Column("winner", sa.Integer),
        sa.Column("outcome", sa.JSON),
        sa.Column("view", sa.JSON),
        sa.UniqueConstraint("series", "place", name="uq_matches_series_place"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "seats",
        _match_key(),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column("is_person", sa.Boolean, nullable=False),
        sa.Column("player", sa.Text),
        sa.Column("seed", sa.BigInteger),
        sa.Column("id", sa.Text),
        sa.Column("invitation", sa.Text),
        sa.Column("participant_key", sa.Integer, sa.ForeignKey("participants.key"), index=True),
        sa.Column("terms", sa.JSON),
        sa.Column("seated_at", sa.Double),
        sa.UniqueConstraint("id", name="uq_seats_id"),
        sa.UniqueConstraint("invitation", name="uq_seats_invitation"),
    )


def _create_rounds() -> None:
    op.create_table(
        "moves",
        _match_key(),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column("move", sa.Text, nullable=False),
        sa.Column("made_at", sa.Double, nullable=False),
        sa.Column("salt", sa.Text),
        sa.Column("policy", sa.JSON),
        sa.Column("forecast", sa.JSON),
        sa.Column("response_ms", sa.Integer),
        sa.Column("timed_out", sa.Boolean, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "advice",
        _match_key(),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("move", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )


def _match_key() -> sa.Column[int]:
    parent = sa.ForeignKey("matches.key", ondelete="CASCADE")
    return sa.Column("match_key", sa.Integer, parent, primary_key=True)
