"""A folder for each game, with its rules and its players. Games do not import each other."""
