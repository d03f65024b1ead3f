"""The tables. A change here needs a revision in `migrations/versions`.

Their keys are what keeps a match consistent between threads, workers and restarts: a seat has one
move a round, and a series one match at each place. Times are seconds since 1970.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Integer,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
)

metadata = MetaData()

_JSON = JSON(none_as_null=True)

matches = Table(
    "matches",
    metadata,
    Column("key", Integer, primary_key=True),
    Column("game", _JSON, nullable=False),
    Column("listing", Text, index=True),
    Column("seed", BigInteger, nullable=False),
    Column("series", BigInteger, nullable=False),
    Column("place", Integer, nullable=False),
    Column("release", Text, nullable=False),
    Column("created_at", Double, nullable=False),
    Column("finished_at", Double),
    Column("winner", Integer),
    Column("ending", _JSON),
    UniqueConstraint("series", "place", name="uq_matches_series_place"),
)

# A person's seat has an `id`, its secret. A machine's has a `player`, a `seed` and `recalls_from`.
seats = Table(
    "seats",
    metadata,
    Column("match_key", ForeignKey(matches.c.key, ondelete="CASCADE"), primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("id", Text),
    Column("player", Text),
    Column("seed", BigInteger),
    Column("recalls_from", Integer),
    UniqueConstraint("id", name="uq_seats_id"),
)

moves = Table(
    "moves",
    metadata,
    Column("match_key", ForeignKey(matches.c.key, ondelete="CASCADE"), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("seat", Integer, primary_key=True),
    Column("move", Text, nullable=False),
    Column("made_at", Double, nullable=False),
    Column("salt", Text),
    Column("policy", _JSON),
    Column("forecast", _JSON),
    Column("response_ms", Integer),
    sqlite_with_rowid=False,
)
