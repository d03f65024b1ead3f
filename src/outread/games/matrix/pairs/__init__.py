"""Tables with a payoff for each side, where both can gain, and their players."""
