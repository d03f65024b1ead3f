"""Many matches: scheduling them, and the statistics of their results."""
