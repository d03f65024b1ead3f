"""The database: its schema and migrations, and the matches and people in it."""
