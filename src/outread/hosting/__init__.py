"""Matches with people: sealed moves and the store. Nothing here knows of HTTP."""
