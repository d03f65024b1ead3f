"""Matches with people: sealed moves, the store, classes and studies. Nothing here knows of HTTP."""
