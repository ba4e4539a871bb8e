"""A CRF's weights for eli5.explain_weights. eli5's own version needs sklearn-crfsuite installed."""

import re
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from farfield.crfsuite.model import Model


def register_with_eli5(estimator: type, model_of: Callable[[Any], Model]) -> None:
    """Teach eli5 this class of estimator, if eli5 has been imported. Importing it takes seconds."""
    explain = getattr(sys.modules.get("eli5"), "explain_weights", None)
    if explain is not None and estimator not in explain.registry:
        explain.register(
            estimator, lambda crf, **how: _explanation(model_of(crf), repr(crf), **how)
        )


def _explanation(
    model: Model,
    estimator: str,
    top: int | tuple[int, int] | None = 20,
    target_names: Sequence[str] | Mapping[str, str] | None = None,
    targets: Sequence[str] | None = None,
    feature_re: str | None = None,
    feature_filter: Callable[[str], bool] | None = None,
) -> Any:
    eli5 = sys.modules["eli5.base"]
    if not isinstance(target_names, Mapping):
        target_names = dict(zip(model.labels, target_names or model.labels, strict=True))
    by_name = {name: label for label, name in target_names.items()}
    # O comes first, and then the tags of each label together.
    labels = sorted(model.labels, key=lambda tag: (tag[2:] if tag[1:2] == "-" else "", tag))
    labels = [by_name.get(target, target) for target in targets] if targets else labels
    numbers = [model.number(label, "targets") for label in labels]
    shown = [target_names.get(label, label) for label in labels]
    attributes = model.vocabulary.names()
    wanted = feature_filter or re.compile(feature_re or "").search
    weights = model.weights.states * np.array([bool(wanted(a)) for a in attributes])[:, None]
    return eli5.Explanation(
        estimator=estimator,
        method="CRF",
        targets=[
            eli5.TargetExplanation(name, _strongest(attributes, weights[:, number], top))
            for name, number in zip(shown, numbers, strict=True)
        ],
        transition_features=eli5.TransitionFeatureWeights(
            shown, model.weights.transitions[np.ix_(numbers, numbers)]
        ),
    )


def _strongest(names: list[str], weights: np.ndarray, top: int | tuple[int, int] | None) -> Any:
    """`top` limits the positive and the negative weights together, or as a pair each by itself."""
    eli5 = sys.modules["eli5.base"]
    order = np.argsort(-np.abs(weights), kind="stable")[: np.count_nonzero(weights)]
    together, apart = (None, top) if isinstance(top, Sequence) else (top, (None, None))
    positive, negative = (
        [
            eli5.FeatureWeight(names[a], float(weights[a]))
            for a in order[:together]
            if weights[a] * sign > 0
        ][:most]
        for sign, most in zip((1, -1), apart, strict=True)
    )
    return eli5.FeatureWeights(
        positive,
        negative,
        pos_remaining=int((weights > 0).sum()) - len(positive),
        neg_remaining=int((weights < 0).sum()) - len(negative),
    )
