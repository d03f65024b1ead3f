"""Alembic's revisions of the schema, applied whenever a database is opened."""
