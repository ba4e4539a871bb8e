"""Scores of labelled sequences. The `flat_` ones count tokens, whichever sequence they are in.

Those that take keywords pass them on to scikit-learn's function of the same name.
"""

from collections.abc import Iterable
from typing import Any, TypeAlias

from farfield.crfsuite.corpus import label_list, paired
from farfield.crfsuite.errors import InputError
from farfield.crfsuite.utils import flatten
from farfield.errors import require

__all__ = [
    "flat_accuracy_score",
    "flat_classification_report",
    "flat_f1_score",
    "flat_fbeta_score",
    "flat_precision_score",
    "flat_recall_score",
    "sequence_accuracy_score",
]

Sequences: TypeAlias = Iterable[Iterable[Any]]


def flat_accuracy_score(y_true: Sequences, y_pred: Sequences) -> float:
    """Return the share of tokens that have the right label.

    Args:
        y_true: The true labels of each sequence. A token whose label is None or a set is skipped.
        y_pred: The predicted labels.

    >>> from farfield.crfsuite import metrics
    >>> true, found = [["PER", "O"], ["O", "O"]], [["PER", "O"], ["PER", "O"]]
    >>> metrics.flat_accuracy_score(true, found)
    0.75
    """
    pairs = flatten(_aligned(y_true, y_pred))
    if not pairs:
        raise InputError("y_true has no labelled token to score.")
    return float(sum(true == predicted for true, predicted in pairs) / len(pairs))


def sequence_accuracy_score(y_true: Sequences, y_pred: Sequences) -> float:
    """Return the share of sequences in which every label is right.

    Args:
        y_true: The true labels of each sequence. A token whose label is None or a set is skipped.
        y_pred: The predicted labels.

    >>> from farfield.crfsuite import metrics
    >>> true, found = [["PER", "O"], ["O", "O"]], [["PER", "O"], ["PER", "O"]]
    >>> metrics.sequence_accuracy_score(true, found)
    0.5
    """
    right = [all(a == b for a, b in pairs) for pairs in _aligned(y_true, y_pred)]
    return sum(right) / max(len(right), 1)


def flat_precision_score(y_true: Sequences, y_pred: Sequences, **kwargs: Any) -> Any:
    """Return the precision over all tokens.

    Args:
        y_true: The true labels of each sequence. A token whose label is None or a set is skipped.
        y_pred: The predicted labels.
        kwargs: For scikit-learn's function, such as `average`.

    >>> from farfield.crfsuite import metrics
    >>> true, found = [["PER", "O"], ["O", "O"]], [["PER", "O"], ["PER", "O"]]
    >>> float(metrics.flat_precision_score(true, found, pos_label="PER"))
    0.5
    """
    return _flat("precision_score", y_true, y_pred, **kwargs)


def flat_recall_score(y_true: Sequences, y_pred: Sequences, **kwargs: Any) -> Any:
    """Return the recall over all tokens.

    Args:
        y_true: The true labels of each sequence. A token whose label is None or a set is skipped.
        y_pred: The predicted labels.
        kwargs: For scikit-learn's function, such as `average`.

    >>> from farfield.crfsuite import metrics
    >>> true, found = [["PER", "O"], ["O", "O"]], [["PER", "O"], ["PER", "O"]]
    >>> float(metrics.flat_recall_score(true, found, pos_label="PER"))
    1.0
    """
    return _flat("recall_score", y_true, y_pred, **kwargs)


def flat_f1_score(y_true: Sequences, y_pred: Sequences, **kwargs: Any) -> Any:
    """Return the F1 score over all tokens.

    Args:
        y_true: The true labels of each sequence. A token whose label is None or a set is skipped.
        y_pred: The predicted labels.
        kwargs: For scikit-learn's function, such as `average`.

    >>> from farfield.crfsuite import metrics
    >>> true, found = [["PER", "O"], ["O", "O"]], [["PER", "O"], ["PER", "O"]]
    >>> float(metrics.flat_f1_score(true, found, average="micro"))
    0.75
    """
    return _flat("f1_score", y_true, y_pred, **kwargs)


def flat_fbeta_score(y_true: Sequences, y_pred: Sequences, beta: float, **kwargs: Any) -> Any:
    """Return the F-beta score over all tokens.

    Args:
        y_true: The true labels of each sequence. A token whose label is None or a set is skipped.
        y_pred: The predicted labels.
        beta: How many times as much recall matters as precision.
        kwargs: For scikit-learn's function, such as `average`.

    >>> from farfield.crfsuite import metrics
    >>> true, found = [["PER", "O"], ["O", "O"]], [["PER", "O"], ["PER", "O"]]
    >>> float(metrics.flat_fbeta_score(true, found, 2, average="micro"))
    0.75
    """
    return _flat("fbeta_score", y_true, y_pred, beta=beta, **kwargs)


def flat_classification_report(
    y_true: Sequences, y_pred: Sequences, labels: Iterable[str] | None = None, **kwargs: Any
) -> Any:
    """Return a table of each label's precision, recall and F1 over all tokens.

    Args:
        y_true: The true labels of each sequence. A token whose label is None or a set is skipped.
        y_pred: The predicted labels.
        labels: Those to list; by default all.
        kwargs: For scikit-learn's function, such as `digits`.

    >>> from farfield.crfsuite import metrics
    >>> true, found = [["PER", "O"], ["O", "O"]], [["PER", "O"], ["PER", "O"]]
    >>> "PER" in metrics.flat_classification_report(true, found)
    True
    """
    return _flat("classification_report", y_true, y_pred, labels=labels, **kwargs)


def _flat(name: str, y_true: Sequences, y_pred: Sequences, **kwargs: Any) -> Any:
    pairs = flatten(_aligned(y_true, y_pred))
    function = getattr(require("sklearn.metrics", "sklearn"), name)
    return function([true for true, _ in pairs], [found for _, found in pairs], **kwargs)


def _aligned(y_true: Sequences, y_pred: Sequences) -> list[list[tuple[Any, Any]]]:
    """Each sequence's (true, predicted) labels, where one true label is given."""
    aligned = []
    for number, (true, found) in enumerate(paired(y_true, y_pred, ("y_true", "y_pred"))):
        true = label_list(true, None, f"y_true[{number}]")
        pairs = zip(true, label_list(found, len(true), f"y_pred[{number}]"), strict=True)
        aligned.append([pair for pair in pairs if not isinstance(pair[0], _AMBIGUOUS)])
    return aligned


_AMBIGUOUS = (type(None), set, frozenset, list, tuple)
