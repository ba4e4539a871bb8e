"""Numbers to the small codes that features have as values."""

from functools import lru_cache
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs


def bins(values: Any, *edges: float) -> Longs:
    """0 for NaN, which is an unknown value, else from 1 by the edges that it reaches."""
    found: Longs = _from_lowest(edges).searchsorted(values, "right") * (values == values)
    return found


@lru_cache(maxsize=512)
def _from_lowest(edges: tuple[float, ...]) -> Floats:
    return np.array([-np.inf, *edges])


def quantile_of(values: Floats, share: float) -> float:
    """As np.quantile, which takes ten times as long on a short array."""
    return float(np.interp(share * (len(values) - 1), np.arange(len(values)), np.sort(values)))


def mean_near(values: Any, reach: int) -> Floats:
    count = len(values)
    sums = np.zeros(count + 2 * reach + 1)
    sums[reach + 1 : reach + 1 + count] = values
    sums = sums.cumsum()
    return (sums[2 * reach + 1 :] - sums[:count]) / _counts_near(count, reach)


@lru_cache(maxsize=8)
def _counts_near(count: int, reach: int) -> Longs:
    at = np.arange(count)
    return np.minimum(at + reach + 1, count) - np.maximum(at - reach, 0)


def changes(values: Any) -> Bools:
    """Whether each value is the first, or differs from the one before."""
    found = np.ones(len(values), bool)
    found[1:] = values[1:] != values[:-1]
    return found
