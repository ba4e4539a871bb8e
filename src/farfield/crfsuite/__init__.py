"""A replacement for sklearn-crfsuite and python-crfsuite, which shares CRFsuite's model files."""

from farfield.crfsuite import metrics, scorers, utils
from farfield.crfsuite.encoding import ItemSequence
from farfield.crfsuite.estimator import CRF, load
from farfield.crfsuite.tagger import Tagger
from farfield.crfsuite.trainer import Trainer

__all__ = ["CRF", "ItemSequence", "Tagger", "Trainer", "load", "metrics", "scorers", "utils"]
