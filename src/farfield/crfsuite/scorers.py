"""Values for scikit-learn's `scoring=`."""

from typing import Any

from farfield.crfsuite.metrics import Sequences, flat_accuracy_score, sequence_accuracy_score

__all__ = ["flat_accuracy", "sequence_accuracy"]


def flat_accuracy(estimator: Any, X: Any, y_true: Sequences) -> float:
    return flat_accuracy_score(y_true, estimator.predict(X))


def sequence_accuracy(estimator: Any, X: Any, y_true: Sequences) -> float:
    return sequence_accuracy_score(y_true, estimator.predict(X))
