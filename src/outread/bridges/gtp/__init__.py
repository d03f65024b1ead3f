"""The Go Text Protocol, both ways: Outread as an engine, and any engine as a player."""
