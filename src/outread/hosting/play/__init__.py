"""Moving a match on: sealed play, turn-taking, and the machines that take part."""
