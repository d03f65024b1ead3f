"""The number of this release, which stored results and reports carry."""

__version__ = "0.2.0"
