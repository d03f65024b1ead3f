"""Teach a player that learns before it plays."""
