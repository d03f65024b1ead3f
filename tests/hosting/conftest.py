import time

import pytest

from benchmarks.servers import Postgres
from outread.hosting.host import Host
from outread.hosting.menu import Menu
from outread.hosting.storage.database import Database
from outread.hosting.storage.store import Store
from outread.hosting.studies.course import Study
from outread.hosting.studies.reading import read_study
from outread.hosting.studies.roster import register


@pytest.fixture(scope="session")
def postgres():
    if Postgres.programs() is None:
        pytest.skip("needs PostgreSQL: apt-get install postgresql")
    with Postgres(fsync=False) as cluster:
        yield cluster


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres").emptied()
    return f"sqlite:///{tmp_path / 'outread.db'}"


@pytest.fixture
def new_host(database_url):
    """Makes hosts that share a database and nothing else, as workers do."""
    hosts = []

    def make():
        database = Database(database_url)
        database.upgrade()
        hosts.append(Host(Store(database), Menu()))
        return hosts[-1]

    yield make
    for host in hosts:
        host.close()


@pytest.fixture
def host(new_host):
    return new_host()


@pytest.fixture
def wait(monkeypatch):
    """Moves the clock on by so many seconds. It stands still otherwise."""
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])

    def move_on(seconds):
        now[0] += seconds

    return move_on


@pytest.fixture
def new_study(new_host, tmp_path):
    """Makes a worker for the study with this file, which needs no consent form of its own."""

    def make(text):
        (tmp_path / "trial.toml").write_text(f'consent = "Please."\n{text}')
        design, host = read_study(tmp_path / "trial.toml"), new_host()
        register(host.store.database, design)
        return Study(host, design)

    return make
