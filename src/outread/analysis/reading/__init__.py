"""From files and data frames to each person's rounds, in order. It never guesses in silence."""
