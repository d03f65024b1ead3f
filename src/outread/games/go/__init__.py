"""Go: the rules, and the players from a random one to a network with search."""
