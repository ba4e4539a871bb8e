"""What a chain is fitted to, checked once so that kernels can trust it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from farfield._kernels.arrays import Bools, Float32s, Floats, Ints
from farfield._kernels.chain import viterbi
from farfield.core.attributes import Attributes
from farfield.core.labels import TagSet
from farfield.core.lattice import Lattice
from farfield.errors import FarfieldError
from farfield.models.chain.weights import arrays_of


@dataclass(frozen=True, eq=False)
class Problem:
    """T positions in S sequences, with K tags.

    gold: each position's tag (T,), or the tags that it may have (T, K). importance (S,).
    What the weights add to: `base` scores (T, K), and `fixed` (K + 2, K), which is the
    transitions, then a row for a sequence's start and one for its end.
    """

    attributes: Attributes
    gold: Ints | Bools
    importance: Float32s
    base: Floats | None
    fixed: Floats

    @property
    def labels(self) -> int:
        return int(self.fixed.shape[1])

    @cached_property
    def weighted(self) -> bool:
        """Whether any attribute has a value other than 0 and 1."""
        values = self.attributes.values
        if values is None:
            return False
        return bool(np.count_nonzero(values != 0) > np.count_nonzero(values == 1))


def build_problem(
    attributes: Attributes,
    gold: Ints | Bools,
    tags: TagSet,
    *,
    base: Lattice | None = None,
    sample_weights: ArrayLike | None = None,
    well_formed: bool = True,
) -> Problem:
    length, labels = len(attributes), len(tags)
    attributes = _checked_attributes(attributes)
    if gold.ndim == 2 and gold.shape == (length, labels):
        gold = gold.astype(np.bool_, copy=False)
    elif gold.shape == (length,) and 0 <= gold.min() <= gold.max() < labels:
        gold = gold.astype(np.int32, copy=False)
    else:
        raise FarfieldError(f"expected one of {labels} tags for each of {length} positions.")
    fixed = np.zeros((labels + 2, labels))
    if well_formed:
        fixed[~np.vstack([tags.may_follow, tags.may_start, tags.may_end])] = -np.inf
    if base is not None:
        if base.scores.shape != (length, labels):
            raise FarfieldError(f"the base scores are {base.scores.shape}, not {length, labels}.")
        fixed[:labels] += base.transitions
    importance = _checked_importance(sample_weights, len(attributes.offsets) - 1)
    problem = Problem(attributes, gold, importance, None if base is None else base.scores, fixed)
    _check_reachable(problem, tags)
    return problem


def _checked_attributes(attributes: Attributes) -> Attributes:
    rows, ids, values = arrays_of(attributes)
    offsets = np.ascontiguousarray(attributes.offsets, np.int32)
    if not len(attributes):
        raise FarfieldError("there is nothing to train on: the data has no tokens.")
    if (
        (rows[0] < 0 or rows[-1] > len(ids) or (rows[1:] < rows[:-1]).any())
        or (offsets[0] != 0 or offsets[-1] != len(attributes) or (np.diff(offsets) < 1).any())
        or (len(ids) and not 0 <= ids.min() <= ids.max() < attributes.count)
        or len(values) not in (0, len(ids))
    ):
        raise FarfieldError("the attributes' rows, ids, values and offsets do not fit together.")
    if not np.isfinite([values.min(initial=0), values.max(initial=0)]).all():
        position = rows.searchsorted(np.isfinite(values).argmin(), "right") - 1
        raise FarfieldError(f"{_place(offsets, int(position))}: a feature's value is not finite.")
    return Attributes(rows, ids, values if len(values) else None, offsets, attributes.count)


def _checked_importance(sample_weights: ArrayLike | None, count: int) -> Float32s:
    if sample_weights is None:
        return np.ones(count, np.float32)
    importance = np.array(sample_weights, np.float32)
    if importance.shape != (count,):
        raise FarfieldError(f"found {importance.size} sample weights for {count} sequences.")
    if not (np.isfinite(importance) & (importance >= 0)).all() or not importance.any():
        raise FarfieldError("sample weights must be finite, none negative and not all 0.")
    return importance


def _check_reachable(problem: Problem, tags: TagSet) -> None:
    """A gold path that is forbidden would make the loss infinite whatever the weights."""
    offsets, labels = problem.attributes.offsets, problem.labels
    transitions, (start, end) = problem.fixed[:labels], problem.fixed[labels:]
    path, scores = problem.gold.astype(np.int32), problem.base
    if path.ndim == 2:
        scores = np.where(problem.gold, 0.0 if scores is None else scores, -np.inf)
        scores[offsets[:-1]] += start
        scores[offsets[1:] - 1] += end
        path = viterbi(scores, transitions, offsets)
    totals = transitions[np.roll(path, 1), path]
    totals[offsets[:-1]] = start[path[offsets[:-1]]]
    totals[offsets[1:] - 1] += end[path[offsets[1:] - 1]]
    if scores is not None:
        totals += scores[np.arange(len(path)), path]
    if np.isfinite(totals).all():
        return
    position = int(np.isfinite(totals).argmin())
    if problem.gold.ndim == 2:
        sequence = offsets.searchsorted(position, "right") - 1
        raise FarfieldError(f"sequence {sequence}: no allowed sequence of tags fits its labels.")
    raise FarfieldError(
        f"{_place(offsets, position)}: the tag {tags.names[path[position]]} is ill-formed or "
        "forbidden there, so it cannot be learned. Correct the labels."
    )


def _place(offsets: Ints, position: int) -> str:
    sequence = int(offsets.searchsorted(position, "right")) - 1
    return f"sequence {sequence}, token {position - offsets[sequence]} (counting from 0)"
