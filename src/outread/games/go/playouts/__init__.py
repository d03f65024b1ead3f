"""Quick games to the end, which `rave` searches with and which find dead stones."""
