"""Outread's games as PettingZoo environments."""
