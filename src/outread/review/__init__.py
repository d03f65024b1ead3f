"""Going over a Go record: the winning chance move by move, and the worst mistakes."""
