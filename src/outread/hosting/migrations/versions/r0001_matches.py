"""Matches, their seats and their moves."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "matches",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("game", sa.JSON, nullable=False),
        sa.Column("listing", sa.Text, index=True),
        sa.Column("seed", sa.BigInteger, nullable=False),
        sa.Column("series", sa.BigInteger, nullable=False),
        sa.Column("place", sa.Integer, nullable=False),
        sa.Column("release", sa.Text, nullable=False),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("finished_at", sa.Double),
        sa.Column("winner", sa.Integer),
        sa.Column("ending", sa.JSON),
        sa.UniqueConstraint("series", "place", name="uq_matches_series_place"),
    )
    op.create_table(
        "seats",
        _match_key(),
        sa.Column("seat", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text),
        sa.Column("player", sa.Text),
        sa.Column("seed", sa.BigInteger),
        sa.Column("recalls_from", sa.Integer),
        sa.UniqueConstraint("id", name="uq_seats_id"),
    )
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
        sqlite_with_rowid=False,
    )


def _match_key() -> sa.Column[int]:
    parent = sa.ForeignKey("matches.key", ondelete="CASCADE")
    return sa.Column("match_key", sa.Integer, parent, primary_key=True)
