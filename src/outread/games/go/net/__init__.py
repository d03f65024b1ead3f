"""`net`: a policy and value network, and the tree search that it guides."""
