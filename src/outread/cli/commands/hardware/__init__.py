"""Write the tic-tac-toe network as a circuit."""
