"""Tic-tac-toe on any board, and the Hamming network of Rajani, Dar, Biswas and Ramesha."""
