"""Teaching the Go network from its own games: self-play, learning, and a gate."""
