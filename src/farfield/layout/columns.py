"""Put a page's runs in reading order.

A gutter is a white strip with text on both sides. The page is cut at its tallest gutter into what
lies above, left, right and below, and each part is cut again. Geometry alone cannot tell two
columns from a table, or from two pairs of columns one above the other; there the order in which
the runs were drawn decides.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, filterfalse, pairwise
from operator import attrgetter, itemgetter
from statistics import median

import numpy as np

from farfield._kernels.pages import find_gutters
from farfield.layout.page import ASCENT, DESCENT, Run, rows

_GUTTER = 5.0  # the least width, in points
_EDGES = 10  # how many of the commonest left edges, and of the right ones, are tried
_MAX_CUTS = 200  # a map or a plot has gutters without end
_LABEL = re.compile(r"[\[(]?\d{1,4}[\]).]{1,2}|\d{1,3}|\[[^\]]{1,12}\]|[^\w\s]")

_Runs = list[Run]
_PLACE = attrgetter("left", "right", "baseline", "size")
_BASELINE, _SIZE, _ORDER = attrgetter("baseline"), attrgetter("size"), attrgetter("order")


def columns(runs: _Runs) -> list[_Runs]:
    """The page's columns in reading order. Within one, rows are read from the top."""
    found, pending, cuts = [], [_with_labels_attached(runs)], 0
    while pending:
        region = pending.pop()
        parts = _cut(region) if cuts < _MAX_CUTS and len(region) > 2 else None
        if parts is None:
            found.append(region)
        else:
            cuts += 1
            pending += [part for part in reversed(parts) if part]
    return found


def _with_labels_attached(runs: _Runs) -> _Runs:
    """Join each bullet or item number to its item, or the gap after them would be a gutter."""
    joined: _Runs = []
    for run in runs:
        last = joined[-1] if joined else None
        if (
            last
            and 0 < run.left - last.right < 4 * run.size
            and _LABEL.fullmatch(last.text)
            and last.level_with(run)
            and not (len(joined) > 1 and _just_before(joined[-2], last))
        ):
            text, pieces = f"{last.text} {run.text}", last.pieces + run.pieces
            joined[-1] = replace(run, text=text, left=last.left, pieces=pieces)
        else:
            joined.append(run)
    return joined


def _just_before(one: Run, other: Run) -> bool:
    return one.level_with(other) and 0 < other.left - one.right < 2 * one.size


def _cut(region: _Runs) -> list[_Runs] | None:
    for left, right in _gutters(region):
        parts = _reading(left, right)
        if parts:
            band = {*left, *right}
            if not (rest := list(filterfalse(band.__contains__, region))):
                return parts
            middle = median(map(_BASELINE, band))
            above = [run for run in rest if run.baseline < middle]
            return [above, *parts, [run for run in rest if run.baseline >= middle]]
    return None


def _gutters(region: _Runs) -> Iterator[tuple[_Runs, _Runs]]:
    """The runs on the left and the right of each gutter: most runs first, and then the widest."""
    runs = len(region)
    places = np.fromiter(chain.from_iterable(map(_PLACE, region)), float, 4 * runs).reshape(-1, 4)
    spare = np.empty((4, runs)), np.empty((2, runs + 1), np.int64), np.empty(2 * _EDGES)
    found, order = np.empty((2 * _EDGES * (runs // 3), 6)), places[:, 2].argsort(kind="stable")
    if not len(found := found[: find_gutters(places, order, _GUTTER, spare, found)]):
        return
    ordered, largest = sorted(region, key=_BASELINE), max(map(_SIZE, region))
    bands: dict[tuple[float, ...], tuple[float, float, int, int, float]] = {}
    for first, end, x, on_left, count, width in found.tolist():
        if (first, end, on_left) not in bands:
            bands[first, end, on_left] = count, width, int(first), int(end), x
    for _, width, first, end, x in sorted(bands.values(), key=itemgetter(0, 1), reverse=True):
        if width >= _GUTTER:
            band = _between(ordered, first - 1, end, largest / 2)
            yield [run for run in band if run.right <= x], [run for run in band if run.right > x]


def _between(ordered: _Runs, first: int, last: int, reach: float) -> _Runs:
    """The runs between two that cross a gutter, less those on the same rows as these.

    No run is level with one whose baseline is `reach` away.
    """
    band = ordered[first + 1 : last]
    if first >= 0:
        wall = ordered[first]
        near = bisect_left(band, wall.baseline + reach, key=_BASELINE)
        band[:near] = [run for run in band[:near] if not run.level_with(wall)]
    if last < len(ordered):
        wall = ordered[last]
        near = bisect_left(band, wall.baseline - reach, key=_BASELINE)
        band[near:] = [run for run in band[near:] if not run.level_with(wall)]
    return band


def _reading(left: _Runs, right: _Runs) -> list[_Runs] | None:
    """The parts to read in turn, or None if the rows are to be read across the gutter."""
    drawn = dict(zip(map(_ORDER, right), right, strict=True))
    across = sum(
        any(run.level_with(drawn[at]) for at in (run.order - 1, run.order + 1) if at in drawn)
        for run in left
        if run.order - 1 in drawn or run.order + 1 in drawn
    )
    fewer, more = sorted((left, right), key=len)
    if across and (
        2 * across >= len(fewer) or any(2 * across >= len(rows(x)) for x in (fewer, more))
    ):
        return [left, right] if _is_prose(fewer) and _is_prose(more) else None
    if storeys := _storeys(left, right):
        return storeys
    if _are_notes(left, right) or (_are_notes(right, left) and not _runs_over(left, right)):
        return None
    return [left, right]


def _is_prose(side: _Runs) -> bool:
    if len(side) < 5:
        return False
    lines = rows(side)
    width = max(run.right for run in side) - min(run.left for run in side)
    full = [row for row in lines if row[-1].right - row[0].left > 0.75 * width]
    long = sum(sum(len(run.text) for run in row) >= 25 and len(row) <= 2 for row in full)
    return len(lines) >= 5 and long >= 0.5 * len(lines)


def _storeys(left: _Runs, right: _Runs) -> list[_Runs] | None:
    """Cut across a gap if what lies above it was finished, on both sides, apart from the rest."""
    tops = {run: run.baseline - ASCENT * run.size for run in left + right}
    band = sorted(tops, key=tops.__getitem__)
    first_right, last_left = min(map(tops.__getitem__, right)), max(map(tops.__getitem__, left))
    bottom = band[0].bottom
    for at, run in enumerate(band):
        if (top := tops[run]) > last_left:
            break
        if top > bottom and (gap := (top - bottom) / run.size) > 0.5 and first_right < top:
            above, below = list(map(_ORDER, band[:at])), list(map(_ORDER, band[at:]))
            resized = gap > 2 and all(_is_resized(side, top) for side in (left, right))
            if max(above) < min(below) or resized or (gap > 2 and max(below) < min(above)):
                return [band[:at], band[at:]]
        if (own := run.baseline + DESCENT * run.size) > bottom:
            bottom = own
    return None


def _is_resized(side: _Runs, level: float) -> bool:
    """Whether the type is smaller below this level, as in a reference list under the text."""
    above = [run.size for run in side if run.top < level]
    below = [run.size for run in side if run.top >= level]
    return bool(above and below) and median(below) < 0.93 * median(above)


def _are_notes(side: _Runs, other: _Runs) -> bool:
    """Whether these are numbers or dates, each of which belongs to the row that it stands on."""
    if (length := median([len(run.text) for run in side])) > 30:
        return False
    baselines = [run.baseline for run in other]
    level = sum(
        bisect_left(baselines, run.baseline - 1.5) < bisect_left(baselines, run.baseline + 1.5)
        for run in side
    )
    close = sum(b.baseline - a.baseline < 1.7 * a.size for a, b in pairwise(side))
    sparse = close <= len(side) / 2 and len(side) <= 0.6 * len(other)
    return level >= 0.8 * len(side) and (length <= 5 or sparse)


def _runs_over(left: _Runs, right: _Runs) -> bool:
    """Whether the right side is the last line or two of a text that fills the left."""
    return (
        right[-1].baseline - left[0].baseline < 3 * left[0].size
        and len(left) > 15
        and right[0].order > max(run.order for run in left)
    )
