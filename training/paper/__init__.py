"""Rebuilds the bundled model `paper`."""
