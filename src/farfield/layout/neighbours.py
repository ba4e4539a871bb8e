"""Where each word stands on its page, and the words to its left and above it, in any medium."""

from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.core.characters import code_points
from farfield.core.layout import Layout

_ROWS_ABOVE = 4  # how far up a caption is sought
_CELL_WIDTH = 10_000  # in characters, so that no table's cell reaches the next


class Places(NamedTuple):
    """Arrays (W,) for the words. Rows are counted through all pages, and run across columns."""

    page: Longs
    row: Longs
    left: Floats
    right: Floats


def places_of(text: str, layout: Layout) -> Places:
    """Return where the words are printed. Others are measured in characters, and by table cells."""
    words = layout.words
    lines = layout.lines[words["line"]]
    if (words["bottom"] > words["top"]).any():
        page, middle = lines["page"].astype(np.int64), (words["top"] + words["bottom"]) / 2
        order = np.lexsort((middle, page))
        heights = (words["bottom"] - words["top"])[order]
        apart = np.diff(middle[order]) > 0.3 * np.minimum(heights[1:], heights[:-1])
        row = np.empty(len(words), np.int64)
        row[order] = np.append(0, np.cumsum(apart | (np.diff(page[order]) != 0)))
        return Places(page, row, words["left"].astype(float), words["right"].astype(float))
    codes, (starts, ends) = code_points(text), layout.offsets
    breaks = np.flatnonzero(codes == 10)
    number = breaks.searchsorted(starts)
    shift = _CELL_WIDTH * np.maximum(lines["cell"] - 1, 0.0) - np.append(0, breaks + 1)[number]
    opens = np.diff(number, prepend=-1) != 0
    table_rows = lines[["table", "row"]]
    opens[1:] &= (lines["table"][1:] == 0) | (table_rows[1:] != table_rows[:-1])
    page = np.flatnonzero(codes == 12).searchsorted(starts) + 1
    return Places(page, np.cumsum(opens) - 1, starts + shift, ends + shift)


def neighbours(places: Places, eligible: Bools) -> tuple[Longs, Longs]:
    """Return for each word the nearest eligible one to its left, and that above it, or -1."""
    page, row, left, right = places
    none = np.full(len(row), -1)
    if not eligible.any():
        return none, none
    width = right.max() - left.min() + 1
    order = np.flatnonzero(eligible)[np.lexsort((left[eligible], row[eligible]))]
    keys = (row * width + left)[order]

    def last_before(rows: Any, x: Any) -> Any:
        at = keys.searchsorted(rows * width + x) - 1
        found = order[at]
        return np.where((at >= 0) & (row[found] == rows) & (page[found] == page), found, -1)

    above = none
    for step in range(_ROWS_ABOVE, 0, -1):
        for x in (right, (left + right) / 2):
            found = last_before(row - step, x)
            above = np.where((found >= 0) & (right[found] > left), found, above)
    return last_before(row, left), above
