"""Experiments on people, each described by one file."""
