"""Announcements of talks: who speaks, where, and from when to when."""
