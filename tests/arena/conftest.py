from tests.cli.test_arena_commands import outread  # noqa: F401  # A fixture.
