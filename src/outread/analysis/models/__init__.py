"""Models of how people choose, fitted by maximum likelihood."""
