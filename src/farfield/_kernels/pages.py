"""From a page's glyphs to its runs, and from its runs to its gutters. Lengths are in points.

Places are the left, the right, the baseline and the size (N,) of each glyph, or of each run.
"""

import math

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Floats, Ints, Longs, long
from farfield._kernels.jit import kernel, step

Places = tuple[Floats, Floats, Floats, Floats]
Codes = NDArray[np.uint32]
Kinds = NDArray[np.uint8]

# What is known of a character, as bits.
PLAIN, OVERHANGING, ACCENT, LEFTWARDS, WEIGHTY = 1, 2, 4, 8, 16
SIZES = 10_001  # in tenths of a point


@step
def _leftwards(left: Floats, kinds: Kinds, at: int) -> bool:
    """Whether a glyph lies left of the one before, and one of the two is Hebrew or Arabic."""
    return bool(at > 0 and (kinds[at] | kinds[at - 1]) & LEFTWARDS and left[at] < left[at - 1])


@step
def _follows(places: Places, kinds: Kinds, at: int) -> bool:
    """Whether a glyph goes on from the one before."""
    left, right, baseline, sizes = places
    size = max(sizes[at - 1], sizes[at])
    # A line number is small and near.
    reach = size * (0.75 if min(sizes[at - 1], sizes[at]) > 0.65 * size else 0.4)
    near = left[at - 1] - size < left[at] < right[at - 1] + reach
    near |= _leftwards(left, kinds, at) and left[at - 1] < right[at] + reach
    return bool(near and abs(baseline[at] - baseline[at - 1]) < 0.55 * size)


@step
def _tenths(size: float) -> int:
    return min(max(long(10 * size + 0.5), 0), SIZES - 1)


@kernel
def cut_runs(
    places: Places, kinds: Kinds, tally: Ints, gaps: Floats, bounds: Longs, runs: Floats
) -> int:
    """Fill in the glyph at which each run begins and then N, and the runs' places (4, N).

    gaps (N,) gets the room before each glyph in ems of its run, which is infinite before the first.
    tally (SIZES,) starts as zeros. Returns the number of runs.
    """
    left, right, baseline, sizes = places
    count, first = 0, 0
    while first < len(kinds):
        end = first + 1
        while end < len(kinds) and _follows(places, kinds, end):
            end += 1
        least, most, turned = left[first], right[first], False
        for at in range(first, end):
            tally[_tenths(sizes[at])] += 1
            least, most = min(least, left[at]), max(most, right[at])
            turned |= _leftwards(left, kinds, at)
        # The run has the size of most of its glyphs, and the baseline of the first of those.
        main, commonest = first, 0
        for at in range(first, end):
            if tally[_tenths(sizes[at])] > commonest:
                main, commonest = at, tally[_tenths(sizes[at])]
            tally[_tenths(sizes[at])] = 0
        gaps[first] = math.inf
        for at in range(first + 1, end):
            back = _leftwards(left, kinds, at)
            room = left[at - 1] - right[at] if back else left[at] - right[at - 1]
            gaps[at] = room / sizes[main]
        runs[0, count], runs[1, count] = least if turned else left[first], most
        runs[2, count], runs[3, count] = baseline[main], sizes[main]
        bounds[count], count, first = first, count + 1, end
    bounds[count] = first
    return count


@kernel
def mark_spaces(
    glyphs: tuple[Floats, Longs, Bools, Bools], codes: Codes, kinds: Kinds, gaps: Floats, out: Bools
) -> None:
    """Mark each glyph but the first that a space stands before, if its run is not spaced out.

    glyphs: the left, the font, whether a space is drawn before it, and whether PDFium supposes one.
    """
    left, font, drawn, guessed = glyphs
    for at in range(1, len(kinds)):
        gap, ends_ligature = gaps[at], at > 1 and left[at - 1] == left[at - 2]
        overhangs = kinds[at - 1] & OVERHANGING > 0 and codes[at - 1, 1] == 0 and not ends_ligature
        # The spaces of a condensed font are hardly wider than an italic correction.
        least = (0.11 if font[at] == font[at - 1] else 0.07) if kinds[at] & PLAIN else 0.16
        # A space of no width only marks where an address may break.
        marked = (guessed[at] & (gap > 0.02)) | (drawn[at] & ((gap >= 0.02) | overhangs))
        out[at] = ((gap > least) | marked) & (gap < math.inf)


@kernel
def spell_runs(
    places: Places,
    styles: tuple[Bools, Bools],
    codes: Codes,
    gaps: Floats,
    spaces: Bools,
    text: Codes,
    heads: Longs,
    sides: Floats,
) -> int:
    """Write the glyphs' code points (N, 4) with the spaces, and cut them where the type changes.

    For each piece, heads (2, N + 1) gets its first glyph and where it begins in the text, its space
    included, and sides (2, N) its left and right. Returns the number of pieces.
    """
    (left, right, baseline, sizes), (bold, italic) = places, styles
    count = length = 0
    for at in range(len(gaps)):
        last, size = max(at - 1, 0), sizes[at]
        drop, resized = baseline[at] - baseline[last], size != sizes[last]
        # A dropped capital stands a little off the rest of its word.
        dropped = -drop > 0.7 * size and sizes[last] > 2 * size and gaps[at] < 0.3
        space = spaces[at] and not dropped
        restyled = resized | (bold[at] != bold[last]) | (italic[at] != italic[last])
        if space | restyled | (gaps[at] == math.inf) | (abs(drop) > 0.15 * size):
            heads[0, count], heads[1, count] = at, length
            sides[0, count], sides[1, count], count = left[at], right[at], count + 1
        sides[0, count - 1] = min(sides[0, count - 1], left[at])
        sides[1, count - 1] = max(sides[1, count - 1], right[at])
        text[length] = ord(" ")
        length += space
        for place in range(4):
            text[length] = codes[at, place]
            length += (place == 0) | (codes[at, place] != 0)
    heads[0, count], heads[1, count] = len(gaps), length
    return count


@step
def _is_level(runs: Floats, one: int, other: int) -> bool:
    """As `Run.level_with`. No run is level with one that is not there."""
    if not 0 <= other < runs.shape[1]:
        return False
    return bool(2 * abs(runs[2, one] - runs[2, other]) < max(runs[3, one], runs[3, other]))


@step
def _commonest(edges: Floats, shift: float, spare: Longs, tried: Floats) -> int:
    """Fill `tried` with the commonest whole parts of the edges, shifted. Returns how many.

    Of those that are as common, the earliest come first.
    """
    values, counts, distinct = spare[0], spare[1], 0
    for edge in edges:
        at, values[distinct], counts[distinct] = 0, long(edge), 0
        while values[at] != values[distinct]:
            at += 1
        counts[at], distinct = counts[at] + 1, distinct + (at == distinct)
    for place in range(min(len(tried), distinct)):
        best = 0
        for at in range(distinct):
            best = at if counts[at] > counts[best] else best
        tried[place], counts[best] = values[best] + shift, 0
    return min(len(tried), distinct)


@kernel
def find_gutters(
    given: Floats, order: Longs, least: float, spare: tuple[Floats, Longs, Floats], found: Floats
) -> int:
    """List the stretches of runs that do not cross an x and lie on both sides of it.

    given (N, 4) has the runs' places, and `order` sorts them by baseline. The x are half of the
    `least` width beside the commonest left edges and right edges. spare has the shapes (4, N) and
    (2, N + 1), and room for so many x. A row of `found` has the first and the end run in `order`,
    x, how many lie to the left; and without those level with the two runs that bound the stretch,
    how many there are and the width between the two sides. Returns the number of rows.
    """
    runs, tallies, tried = spare
    left, right, count, beside = runs[0], runs[1], 0, False
    for at in range(len(order)):
        left[at], right[at] = given[at, 0], given[at, 1]
    edges = _commonest(left, -least / 2, tallies, tried[: len(tried) // 2])
    edges += _commonest(right, 1 + least / 2, tallies, tried[edges : edges + len(tried) // 2])
    for at in range(len(order)):
        for column in range(4):
            runs[column, at] = given[order[at], column]
        beside |= at > 0 and (right[at - 1] <= left[at] or right[at] <= left[at - 1])
    # Beside a gutter, some run lies wholly to one side of the next. In most columns none does.
    for x in tried[: edges * beside]:
        first = 0
        while first < len(left):
            end, on_left, kept, low, high = first, 0, 0, -math.inf, math.inf
            while end < len(left) and not left[end] < x < right[end]:
                end += 1
            for at in range(first, end):
                on_left += right[at] <= x
                if not (_is_level(runs, at, first - 1) or _is_level(runs, at, end)):
                    low = max(low, right[at]) if right[at] <= x else low
                    high, kept = high if right[at] <= x else min(high, left[at]), kept + 1
            if kept > 2 and high - low < math.inf:
                row, count = found[count], count + 1
                row[0], row[1], row[2] = first, end, x
                row[3], row[4], row[5] = on_left, kept, high - low
            first = end + 1
    return count
