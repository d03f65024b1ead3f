"""Opponents that games call over HTTP, and a machine's reasons for its last move in a match."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("seats", sa.Column("reasons", sa.JSON))
    op.create_table(
        "opponents",
        sa.Column("key", sa.Integer, primary_key=True),
        sa.Column("id", sa.Text, nullable=False),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("size", sa.Integer, nullable=False),
        sa.Column("used_at", sa.Double, nullable=False),
        sa.UniqueConstraint("id", name="uq_opponents_id"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "opponent_snapshots",
        _opponent_key(),
        sa.Column("version", sa.BigInteger, nullable=False),
        sa.Column("progress", sa.JSON, nullable=False),
        sa.Column("saved", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "opponent_changes",
        _opponent_key(),
        sa.Column("version", sa.BigInteger, primary_key=True),
        sa.Column("change", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )


def _opponent_key() -> sa.Column[int]:
    owner = sa.ForeignKey("opponents.key", ondelete="CASCADE")
    return sa.Column("opponent_key", sa.Integer, owner, primary_key=True)
