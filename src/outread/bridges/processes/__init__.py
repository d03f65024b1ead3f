"""Other programs as child processes, and the line protocol that makes one a player."""
