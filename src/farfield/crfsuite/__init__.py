"""A replacement for sklearn-crfsuite, which also reads and writes CRFsuite's model files."""

from farfield.crfsuite import metrics, scorers, utils
from farfield.crfsuite.estimator import CRF, load

__all__ = ["CRF", "load", "metrics", "scorers", "utils"]
