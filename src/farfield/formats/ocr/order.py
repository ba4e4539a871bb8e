"""The order in which a typesetter would have drawn a page's lines.

The layout tells columns from tables by that order: a table is drawn row by row, and a column of
prose from its top to its bottom.
"""

import numpy as np

from farfield.layout.glyphs import BoxedWord

_PROSE = 25  # characters in a line
_LABEL, _LABEL_GAP = 6, 4  # the most characters in an item's number, and ems after it
_GUTTER = 4  # ems, at the most
_LEADING = 2.6  # ems from one baseline to the next within a column

Line = list[BoxedWord]  # its words have one baseline and one size


def in_drawing_order(lines: list[Line]) -> list[Line]:
    """Return the lines row by row, but each block of prose whole where its first line comes."""
    items = _with_labels(_by_rows(lines))
    left = np.array([item[0][0].left for item in items])
    right = np.array([item[-1][-1].right for item in items])
    baseline = np.array([item[-1][0].baseline for item in items])
    size = np.array([item[-1][0].size for item in items])
    below = []
    for at in range(len(items)):
        drop = (baseline - baseline[at]) / size[at]
        near = np.flatnonzero(
            (drop > 0.5) & (drop < _LEADING) & (left < right[at]) & (right > left[at])
        )
        below.append(near[drop[near] < drop[near].min(initial=_LEADING) + 0.5].tolist())
    above = np.bincount([each for found in below for each in found], minlength=len(items))
    done: dict[int, None] = {}
    for at in range(len(items)):
        block = [at]
        while at not in done and len(found := below[block[-1]]) == 1 and above[found[0]] == 1:
            block += found
        long = sum(_length(items[each][-1]) >= _PROSE for each in block)
        done |= dict.fromkeys(block if 2 * long >= len(block) else [at])
    return [line for at in done for line in items[at]]


def _length(line: Line) -> int:
    return sum(len(word.text) + 1 for word in line) - 1


def _by_rows(lines: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line[0].baseline):
        word, first = line[0], rows[-1][0][0] if rows else None
        if not first or word.baseline - first.baseline > 0.4 * min(word.size, first.size):
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line[0].left)]


def _with_labels(lines: list[Line]) -> list[list[Line]]:
    """Join to a line what stands close before it: its number, or its own first words."""
    items: list[list[Line]] = []
    prose = [(line[0].left, line[-1].right) for line in lines if _length(line) >= _PROSE]
    lefts, rights = np.array(prose).reshape(-1, 2).T

    def is_gutter(before: Line, after: Line) -> bool:
        """Whether the first is in a column of prose that ends here, as a formula's number is."""
        edge = after[0].left
        ending = (max(before[0].left, edge - _GUTTER * after[0].size) < rights) & (rights < edge)
        crossing = (lefts < before[-1].right) & (edge < rights)
        return bool(ending.sum() > max(crossing.sum(), 3))

    for line in lines:
        last = items[-1][-1] if items else line
        gap = (line[0].left - last[-1].right) / line[0].size
        level = last is not line and abs(line[0].baseline - last[0].baseline) < 0.4 * line[0].size
        is_label = _length(last) <= _LABEL and not last[0].text[0].isalpha()
        if level and -1 < gap < (_LABEL_GAP if is_label else 0.8) and not is_gutter(last, line):
            items[-1].append(line)
        else:
            items.append([line])
    return items
