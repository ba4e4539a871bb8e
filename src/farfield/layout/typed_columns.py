"""Columns of prose that are set side by side with spaces, as `pdftotext -layout` writes them."""

import re
from collections import Counter
from itertools import groupby

Place = tuple[int, int]  # of a line in the text

_GAP = re.compile("  +")
_PROSE, _FEWEST_LINES = 25, 5  # characters on each side of a gutter; lines that have them
_SLACK = 10  # a column's edge wanders by this many characters
_MOST_COLUMNS = 4


def one_after_another(text: str, lines: list[Place], columns: int = _MOST_COLUMNS) -> list[Place]:
    """Return a page's lines, with those that run across columns cut, and each column in turn."""
    edges = Counter(
        gap.end() - start
        for start, end in lines
        if end - start > 2 * _PROSE
        for gap in _GAP.finditer(text, start, end)
        if gap.start() - start >= _PROSE and end - gap.end() >= _PROSE
    )
    if columns < 2 or edges.total() < _FEWEST_LINES:
        return lines
    edge = max(
        (x for x, _ in edges.most_common(20)), key=lambda x: sum(edges[x + n] for n in range(4))
    )
    found: list[Place] = []
    cuts = [(line, _cut(text, line, edge)) for line in lines]
    for is_cut, group in groupby(cuts, lambda pair: pair[1] is not None):
        block = [(start, cut or start, end) for (start, end), cut in group]
        sides = [(text[start:cut].strip(), text[cut:end].strip()) for start, cut, end in block]
        if not is_cut or not _are_prose(sides):
            found += [(start, end) for start, _, end in block]
            continue
        left = [(start, start + len(text[start:cut].rstrip())) for start, cut, _ in block]
        for side in left, _aligned(text, block):
            found += one_after_another(text, _trimmed(side), columns - 1)
    return found


def _cut(text: str, line: Place, edge: int) -> int | None:
    """Where the line's right part begins, or None if its words run across the gutter."""
    start, end = line
    if end - start <= edge - 1:
        return end
    first = end - len(text[start:end].lstrip())
    if first - start >= edge - _SLACK:
        return first
    gaps = _GAP.finditer(text, first, end)
    near = [x.end() for x in gaps if x.start() - _SLACK <= start + edge <= x.end() + _SLACK]
    if near:
        return min(near, key=lambda at: abs(at - start - edge))
    return end if end - start <= edge + 2 else None


def _are_prose(sides: list[tuple[str, str]]) -> bool:
    """Whether both sides have long lines that follow one another, as a table's cells do not."""
    long = [all(len(x) >= _PROSE and x.count(" ") > 2 for x in pair) for pair in sides]
    both = sum(all(pair) for pair in sides)
    return sum(long) >= max(_FEWEST_LINES, 0.4 * both)


def _aligned(text: str, block: list[tuple[int, int, int]]) -> list[Place]:
    """The right column's lines with the spaces that indent them within it."""
    offsets = sorted(cut - start for start, cut, end in block if cut < end)
    edge = offsets[len(offsets) // 10]
    found = []
    for start, cut, end in block:
        spaces = cut - start - len(text[start:cut].rstrip())
        found.append(
            (cut - min(max(cut - start - edge, 0), spaces), end) if cut < end else (end, end)
        )
    return found


def _trimmed(side: list[Place]) -> list[Place]:
    """Without the blank lines above and below, which the other column's length has made."""
    filled = [at for at, (start, end) in enumerate(side) if start < end]
    return side[filled[0] : filled[-1] + 1]
