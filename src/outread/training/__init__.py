"""Teaching the players that learn before they play."""
