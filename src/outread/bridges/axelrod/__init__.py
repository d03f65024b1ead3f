"""The Axelrod library, both ways: its strategies as players, and ours in its tournaments."""
