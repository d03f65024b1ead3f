"""Python's `Opponent`, kept on a server for games in other engines."""
