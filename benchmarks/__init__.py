"""Measurements of the project against its targets and its peers: `python -m benchmarks.NAME`."""
