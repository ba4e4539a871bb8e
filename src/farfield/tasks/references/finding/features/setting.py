"""Features of layout: type, indents, gaps, and the place on the page."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import product

import numpy as np

from farfield._kernels.arrays import Floats, Longs
from farfield.features.views import rolled
from farfield.layout.measures import Stretches
from farfield.tasks.references.finding.features.binning import bins, changes, quantile_of
from farfield.tasks.references.finding.features.geometry import Geometry

_LEADS = ["".join(each) for each in product(*(("", x, x.upper()) for x in "ibs"))]


def lead(styles: Sequence[Stretches], rows: Longs, starts: Longs) -> list[str]:
    """For each segment, the styles that its line has: in capitals if it begins in the first such.

    `styles` are the italic, the bold and the raised stretches.
    """
    found = np.zeros(len(rows), np.int64)
    for style in styles:
        found *= 3
        if len(style.rows):
            first = np.minimum(style.rows.searchsorted(rows), len(style.rows) - 1)
            inside = (style.starts[first] <= starts) & (starts < style.ends[first])
            found += (style.rows[first] == rows) * (1 + inside)
    return list(map(_LEADS.__getitem__, found.tolist()))


def _room_before(lines: Geometry, first_words: Longs, margin: Floats, edge: Floats) -> Floats:
    """What share of the line before would have been left, had it taken this line's first word."""
    word = (lines.right - lines.left) * (first_words + 1) / lines.length
    found: Floats = (rolled(edge - lines.right, 1) - word) / rolled(edge - margin + 1, 1)
    found[0] = np.nan
    return found


def setting(lines: Geometry, first_words: Longs) -> Iterator[tuple[str, Longs]]:
    """How a line is set against its neighbours: indents, gaps and the room that they leave."""
    ems = (-3, -0.7, -0.3, 0.3, 0.7, 4)
    lefts, rights = lines.near(lines.left), lines.near(lines.right)
    margin, edge = lefts.values[:, 0], rights.quantile(0.9)
    step = np.where(np.isnan(lines.drop), np.nan, lines.left - rolled(lines.left, 1)) / lines.size
    yield "step", bins(step, *ems)
    yield "next-step", bins(rolled(step, -1), *ems)
    inset = (lines.left - margin) / lines.size
    outset = (lefts.quantile(0.85) - lines.left) / lines.size
    yield "indent", 4 * bins(inset, 0.6, 5) + bins(outset, 0.6)
    leading = lines.leading
    spaced = lines.drops.quantile(0.85) > 1.08 * leading
    yield "gap", 2 * bins(lines.drop / leading, 0.9, 1.06, 1.2, 1.5, 1.9, 2.5, 3.5) + spaced
    yield "drop", bins(lines.drop / lines.size, 0.9, 1.1, 1.35, 1.7, 2.2, 3, 5)
    yield "room", bins(_room_before(lines, first_words, margin, edge), -0.03, 0.02, 0.08, 0.2, 0.5)
    yield "resized", bins(lines.size / rolled(lines.size, 1), 0.8, 0.9, 0.97, 1.03, 1.11, 1.25)
    full = rights.values > 0.93 * edge[:, None]
    yield "justified", bins(full.sum(axis=1) / lefts.counts, 0.25, 0.4, 0.6, 0.85)


def standing(lines: Geometry, forms: Longs) -> Iterator[tuple[str, Longs]]:
    """A line's type, and where it stands on its page and in the document."""
    count, relative = len(lines.size), lines.size / lines.body_size
    at = np.arange(count)
    yield "size", bins(relative, 0.7, 0.86, 0.96, 1.04, 1.15, 1.4)
    yield (
        "face",
        2 * (4 * bins(lines.bold, 0.01, 0.8) + bins(lines.italic, 0.01, 0.8)) + lines.heading,
    )
    yield "extent", np.full(count, bisect_right((2, 4, 8, 20, 60, 200), count))
    opens = changes(lines.flow)
    lasts = rolled(opens, -1).nonzero()[0]
    last, first = lasts[lines.flow], opens.nonzero()[0][lines.flow]
    yield "edge", 4 * bins((at - first).astype(float), 1, 3) + bins((last - at).astype(float), 1, 3)
    if lines.medium != "pdf":
        yield "foot", np.zeros(count, np.int64)
        yield "height", np.zeros(count, np.int64)
    else:
        large = np.append(0, np.cumsum((relative > 0.96) * lines.length))
        whole = np.append(0, np.cumsum(lines.length))
        small_below = large[last + 1] - large[at] < 0.15 * (whole[last + 1] - whole[at])
        yield "foot", 1 + 2 * small_below + (large[at] - large[first] > 60)
        bottom = max(1.0, quantile_of(lines.baseline[lasts], 0.8))
        low = lines.baseline[last] > 0.93 * bottom
        yield "height", 2 * bins(lines.baseline / bottom, 0.2, 0.5, 0.75, 0.9) + low
    # A block begins after a wide gap; a foot of notes is one that begins with a number.
    wide = ~(lines.drop < 1.45 * lines.leading)
    opener = np.maximum.accumulate(np.where(wide, at, 0))
    reaches_foot = opener[last] == opener
    yield "block", 4 * forms[opener] + 2 * reaches_foot + (opener == first)
