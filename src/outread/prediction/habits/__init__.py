"""Habits in a person's play, found with tests that stay valid however often they are looked at."""
