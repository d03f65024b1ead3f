"""Game opponents that learn how you play, say what they found, and prove that they did not peek."""
