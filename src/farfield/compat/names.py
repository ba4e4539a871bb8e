"""Importing this registers every name that a released model file can hold and no new one does."""

from farfield.compat import reference_models, references, resume
from farfield.compat.resume import look_alikes
from farfield.features.tokenisers import TOKENISERS
from farfield.features.tokenisers.for_classifiers import words

__all__ = ["look_alikes", "reference_models", "references", "resume"]

TOKENISERS.add("words@1", words)
