"""Tokens and their attributes."""
