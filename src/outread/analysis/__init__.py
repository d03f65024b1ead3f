"""Logs of people's play: reading them, finding habits, and replaying our players against them."""
