"""Importing this registers every name that a released model file can hold and no new one does."""

from farfield.compat import reference_models, references, resume

__all__ = ["reference_models", "references", "resume"]
