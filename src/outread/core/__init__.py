"""The vocabulary that every game, player and tool shares. It knows no game by name."""
