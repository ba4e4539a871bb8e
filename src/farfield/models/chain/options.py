"""The settings of training."""

import math
from dataclasses import dataclass

from farfield.errors import check_count, check_number


@dataclass(frozen=True, kw_only=True)
class Options:
    """The loss is the summed negative log-likelihood + c1 |w|_1 + c2 |w|^2.

    Training stops once `period` iterations lower it by less than `tolerance` of itself.
    A weight is given to each (attribute, tag) pair whose values' sizes sum to `min_count`, among
    the pairs seen in training or, with `all_pairs`, among all. Without `all_transitions` the same
    holds for pairs of tags. `ends` gives weights to the first and the last tag of a sequence.
    """

    c1: float = 0.0
    c2: float = 1.0
    max_iterations: int = 200
    tolerance: float = 1e-5
    all_pairs: bool = False
    threads: int | None = None
    min_count: float = 0.0
    all_transitions: bool = True
    ends: bool = True
    fixed_transitions: bool = False
    memories: int = 8
    period: int = 10
    ceiling: float = math.inf  # see support.curvatures; it pays where training runs to the end

    def __post_init__(self) -> None:
        for name in ("c1", "c2", "tolerance", "min_count"):
            check_number(name, getattr(self, name))
        for name in ("max_iterations", "memories", "period"):
            check_count(name, getattr(self, name))
