"""Numbers to the small codes that features have as values. A document has hundreds of columns."""

from farfield._kernels.arrays import Floats, Ints, Longs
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


@kernel
def guess_cheapest(costs: Ints, slight: int, clear: int, unknown: int, codes: Ints) -> None:
    """For each column of costs (K, N): 3 times its cheapest row, plus the margins that it leads by.

    A column of zeros gets the code `unknown`.
    """
    for at in range(len(codes)):
        best, lead, most = 0, clear, costs[0, at]
        for row in range(1, len(costs)):
            gap, most = costs[row, at] - costs[best, at], max(most, costs[row, at])
            best, lead = (row, -gap) if gap < 0 else (best, min(lead, gap))
        codes[at] = 3 * best + (lead >= slight) + (lead >= clear) if most else unknown
