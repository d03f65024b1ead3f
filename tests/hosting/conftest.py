import pytest

from outread.hosting.database import Database
from outread.hosting.host import Host
from outread.hosting.menu import Menu
from outread.hosting.store import Store


@pytest.fixture
def database_url(tmp_path):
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
