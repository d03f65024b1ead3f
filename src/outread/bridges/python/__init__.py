"""Bots written in Python: classes, Kaggle agents and rpscontest scripts."""
