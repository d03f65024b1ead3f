"""Rock-paper-scissors, and any other zero-sum table of payoffs."""
