"""Numbers to the small codes that features have as values."""

from functools import lru_cache
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield._kernels.binning import fill_bins, fill_means


def bins(values: Any, *edges: float) -> Longs:
    """0 for NaN, which is an unknown value, else from 1 by the edges that it reaches."""
    values = np.array(values, float, order="C")
    found = np.empty(values.shape, np.int64)
    fill_bins(values.ravel(), _from_lowest(edges), found.ravel())
    return found


@lru_cache(maxsize=512)
def _from_lowest(edges: tuple[float, ...]) -> Floats:
    return np.array([-np.inf, *edges])


def quantile_of(values: Floats, share: float) -> float:
    """As np.quantile, which takes ten times as long on a short array."""
    return float(np.interp(share * (len(values) - 1), np.arange(len(values)), np.sort(values)))


def mean_near(values: Any, reach: int) -> Floats:
    means = np.empty(len(values))
    fill_means(np.array(values, float), reach, np.empty(len(values) + 1), means)
    return means


def changes(values: Any) -> Bools:
    """Whether each value is the first, or differs from the one before."""
    found = np.empty(len(values), bool)
    found[:1], found[1:] = True, values[1:] != values[:-1]
    return found
