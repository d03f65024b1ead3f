import shutil

import pytest

from tests.release.using import RELEASES, read_json


@pytest.fixture(scope="session", params=RELEASES, ids=lambda folder: folder.name)
def release(request):
    """A release's own folder, which no test may change."""
    return request.param


@pytest.fixture(scope="session")
def expected(release):
    return read_json(release / "expected.json")


@pytest.fixture
def stored(release, tmp_path, monkeypatch):
    """A copy of the release's folder, as the working directory."""
    monkeypatch.chdir(shutil.copytree(release, tmp_path / "stored"))
    return tmp_path / "stored"
