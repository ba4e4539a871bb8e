"""Scores of predictions against gold spans."""
