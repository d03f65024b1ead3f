import pytest

from tests.cli.test_arena_commands import outread  # noqa: F401  # A fixture.


@pytest.fixture
def without_plots(monkeypatch):
    """Drawing a report's plots takes longer than a small tournament does."""
    monkeypatch.setattr("outread.arena.report._plot", lambda *_, **__: "")
