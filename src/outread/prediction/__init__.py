"""From a history of moves to the odds of the next one, and playing safely on those odds."""
