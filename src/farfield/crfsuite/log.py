"""The record of a training, with the fields of python-crfsuite's."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Ints


class LabelScore(NamedTuple):
    """How often a label was rightly predicted, predicted and true, and the scores of that."""

    match: int
    model: int
    ref: int
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass
class TrainingLog:
    """The sizes and times of a training, a dict for each iteration, and the lines of its log."""

    featgen_num_features: int
    featgen_seconds: float
    training_seconds: float = 0.0
    storing_seconds: float = 0.0
    iterations: list[dict[str, Any]] = field(default_factory=list, repr=False)
    log: list[str] = field(default_factory=list, repr=False)

    @property
    def last_iteration(self) -> dict[str, Any] | None:
        return self.iterations[-1] if self.iterations else None

    def as_plain(self) -> dict[str, Any]:
        """Return the fields without any of farfield's classes, for a pickle."""
        return vars(self) | {"iterations": _with_scores(self.iterations, tuple)}

    @classmethod
    def from_plain(cls, fields: dict[str, Any]) -> "TrainingLog":
        log = cls(**fields)
        log.iterations = _with_scores(log.iterations, LabelScore._make)
        return log


def _with_scores(
    iterations: list[dict[str, Any]], kind: Callable[[Any], Any]
) -> list[dict[str, Any]]:
    return [
        each | {"scores": {label: kind(score) for label, score in each["scores"].items()}}
        for each in iterations
    ]


def summary(iteration: dict[str, Any]) -> str:
    line = (
        "Iter {num:<4} time={time:<6.2f} loss={loss:<11.2f} active={active_features:<8} "
        "feature_norm={feature_norm:.2f}"
    )
    if iteration["scores"]:
        line += " F1={avg_f1:.3f} Acc(item/seq)={item_accuracy_float:.3f}"
        line += " {instance_accuracy_float:.3f}"
    return line.format_map(iteration)


def held_out_scores(
    labels: tuple[str, ...], gold: Ints, path: Ints, offsets: Ints
) -> dict[str, Any]:
    """Scores by label and overall. A token whose `gold` is -1 does not count."""
    counted, right = gold >= 0, gold == path
    counts = [
        np.bincount(t, None, len(labels)).tolist()
        for t in (gold[right], path[counted], gold[counted])
    ]
    scores = {label: _label_score(*found) for label, *found in zip(labels, *counts, strict=True)}
    present = [score[3:] for score in scores.values() if score.ref] or [(0.0, 0.0, 0.0)]
    precision, recall, f1 = np.mean(np.array(present, np.float64), axis=0).tolist()
    items = Fraction(int(right.sum()), max(1, int(counted.sum())))
    flawless = np.logical_and.reduceat(right | ~counted, offsets[:-1])
    instances = Fraction(int(flawless.sum()), len(flawless))
    return {
        "scores": scores,
        "avg_precision": precision,
        "avg_recall": recall,
        "avg_f1": f1,
        "item_accuracy": items,
        "item_accuracy_float": float(items),
        "instance_accuracy": instances,
        "instance_accuracy_float": float(instances),
    }


def _label_score(match: int, model: int, ref: int) -> LabelScore:
    if not ref:
        return LabelScore(match, model, ref, None, None, None)
    return LabelScore(
        match, model, ref, match / max(model, 1), match / ref, 2 * match / (model + ref)
    )
