"""Importing this registers every name that a released model file can hold and no new one does."""

from farfield.compat import references, resume

__all__ = ["references", "resume"]
