"""Values for scikit-learn's `scoring=`."""

from typing import Any

from farfield.crfsuite.metrics import Sequences, flat_accuracy_score, sequence_accuracy_score

__all__ = ["flat_accuracy", "sequence_accuracy"]


def flat_accuracy(estimator: Any, X: Any, y_true: Sequences) -> float:
    """Return the share of tokens that are labelled rightly, as scikit-learn's `scoring=` asks.

    Args:
        estimator: A fitted CRF.
        X: The sequences.
        y_true: Their true labels.

    >>> from farfield.crfsuite import CRF, scorers
    >>> X, y = [[["Ada"], ["left"]]], [["PER", "O"]]
    >>> scorers.flat_accuracy(CRF().fit(X, y), X, y)
    1.0
    """
    return flat_accuracy_score(y_true, estimator.predict(X))


def sequence_accuracy(estimator: Any, X: Any, y_true: Sequences) -> float:
    """Return the share of sequences that are wholly right, as scikit-learn's `scoring=` asks.

    Args:
        estimator: A fitted CRF.
        X: The sequences.
        y_true: Their true labels.

    >>> from farfield.crfsuite import CRF, scorers
    >>> X, y = [[["Ada"], ["left"]]], [["PER", "O"]]
    >>> scorers.sequence_accuracy(CRF().fit(X, y), X, y)
    1.0
    """
    return sequence_accuracy_score(y_true, estimator.predict(X))
