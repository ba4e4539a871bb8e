"""Numbers to the small codes that features have as values."""

from typing import Any

import numpy as np

from farfield._kernels.arrays import Floats, Longs


def bins(values: Any, *edges: float) -> Longs:
    """0 for NaN, which is an unknown value, else from 1 by the edges that it reaches."""
    found: Longs = (np.array(edges).searchsorted(values, "right") + 1) * (values == values)
    return found


def mean_near(values: Any, reach: int) -> Floats:
    sums, at = np.append(0.0, np.cumsum(values)), np.arange(len(values))
    low, high = np.maximum(at - reach, 0), np.minimum(at + reach + 1, len(values))
    found: Floats = (sums[high] - sums[low]) / (high - low)
    return found
