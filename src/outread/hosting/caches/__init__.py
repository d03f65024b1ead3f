"""What a worker keeps in memory. All of it can be rebuilt from the store."""
