"""Numbers to the small codes that features have as values. A document has hundreds of columns."""

from farfield._kernels.arrays import Floats, Longs
from farfield._kernels.jit import kernel
from farfield._kernels.vectors import pointer


@kernel
def fill_bins(values: Floats, edges: Floats, bins: Longs) -> None:
    """Count for each value the edges that it reaches. NaN reaches none."""
    value, count = pointer(values), pointer(bins)
    for at in range(len(values)):
        count[at] = 0
    for edge in edges:
        for at in range(len(values)):
            count[at] += value[at] >= edge


@kernel
def fill_means(values: Floats, reach: int, sums: Floats, means: Floats) -> None:
    """The mean of each value (N,) and those within `reach` of it. sums (N + 1,) is spare."""
    sums[0] = 0.0
    for at in range(len(values)):
        sums[at + 1] = sums[at] + values[at]
    for at in range(len(values)):
        first, end = max(at - reach, 0), min(at + reach + 1, len(values))
        means[at] = (sums[end] - sums[first]) / (end - first)
