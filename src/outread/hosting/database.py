"""Opening a database, bringing its schema up to date, and borrowing its connections."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from platformdirs import user_data_path
from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, make_url

from outread.core.errors import BadFile, SpecError
from outread.core.extras import needs_extra
from outread.core.files import file_errors
from outread.hosting.errors import StoreAway

CONNECTIONS = 8
PATIENCE_SECONDS = 10

# With a write-ahead log, NORMAL loses nothing when the process dies, and waits for no disk.
_PRAGMAS = ("journal_mode=WAL", "synchronous=NORMAL", "foreign_keys=ON")


class Database:
    """An SQLAlchemy URL or the path of an SQLite file; None is the file in the user's data folder.

    A broken constraint raises `IntegrityError`, and any other failure `StoreAway`.
    """

    def __init__(self, address: str | None = None) -> None:
        url = _url(address)
        self.name = url.render_as_string(hide_password=True)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _server_engine(url)
        # SQLite's writers would otherwise take turns by sleeping. Nothing depends on this queue.
        self._writers = threading.Lock() if self.is_sqlite else nullcontext()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        try:
            with self.engine.connect() as connection:
                yield connection
        except exc.IntegrityError:
            raise
        except (exc.DBAPIError, exc.TimeoutError) as error:
            raise StoreAway("the server cannot use its database just now; try again") from error

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        """One transaction."""
        with self.reading() as connection, self._writers, connection.begin():
            yield connection

    def upgrade(self) -> None:
        config = Config()
        config.set_main_option("script_location", "outread.hosting:migrations")
        try:
            with self.writing() as connection:
                if self.is_sqlite:  # Its driver begins no transaction for a change of schema.
                    connection.exec_driver_sql("BEGIN IMMEDIATE")
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except CommandError:
            raise BadFile(f"{self.name}: a newer release made this database; upgrade") from None
        except StoreAway as error:
            cause = str(getattr(error.__cause__, "orig", error)).splitlines()[0]
            raise BadFile(f"{self.name}: {cause}") from None

    def close(self) -> None:
        self.engine.dispose()


def _url(address: str | None) -> URL:
    if address is None:
        address = str(user_data_path("outread", appauthor=False) / "outread.db")
    if "://" not in address:
        return URL.create("sqlite", database=address)
    try:
        url = make_url(address)
    except (exc.ArgumentError, ValueError):
        url = None
    if url and url.drivername in ("sqlite", "sqlite+pysqlite"):
        return url
    if url and url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    raise SpecError(
        "cannot use that database URL; expected sqlite:///FILE or postgresql://HOST/NAME"
    )


def _sqlite_engine(url: URL) -> Engine:
    if url.database in (None, "", ":memory:"):
        raise SpecError("matches must outlive the server; give a file, as in sqlite:///outread.db")
    path = Path(str(url.database)).expanduser()
    with file_errors(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    engine = create_engine(
        url.set(database=str(path)),
        pool_size=CONNECTIONS,
        pool_timeout=PATIENCE_SECONDS,
        connect_args={"timeout": PATIENCE_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        for pragma in _PRAGMAS:
            connection.execute(f"PRAGMA {pragma}")

    return engine


def _server_engine(url: URL) -> Engine:
    with needs_extra("postgres"):
        return create_engine(
            url,
            pool_size=CONNECTIONS,
            pool_timeout=PATIENCE_SECONDS,
            connect_args={"connect_timeout": PATIENCE_SECONDS},
        )
