"""`rave`: Monte Carlo tree search with rapid action value estimation."""
