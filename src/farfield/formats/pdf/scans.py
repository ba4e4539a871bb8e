"""Whether the picture of a page shows text, as against nothing, a photograph or a chart.

This needs no OCR, so that the answer is the same with the extra and without it.
"""

import re
from itertools import pairwise

import numpy as np

from farfield.formats.ocr.models import Pixels
from farfield.layout.page import Page

DOTS_PER_POINT = 1.5  # of the picture
_GAP = 11  # pixels: letters and words that are closer than this are on one line
_THINNEST, _THICKEST = 3, 30  # pixels, of a line
_SHORTEST = 14  # times its thickness: a chart's labels are shorter
_SHORTEST_CELL = 4  # the same on a form or an invoice, whose lines are a word or two
_FEW_LINES, _MANY_LINES = 4, 10
_NO_GLYPHS = 20  # no more than a page number and a word or two
LEAST_ROOM = 110  # points: more than a margin
CAPTION = re.compile(
    r"(?:\w+ )?(?:fig|abb|tab|sche|schau|chart|gr[aá]|plate|exhibit|box|[cq]uadro|image"
    r"|рис|таб|[图図表])\w*\.? ?[A-Z]?[\dIVX]",
    re.I,
)


def room_on(page: Page) -> tuple[float, float] | None:
    """Return the top and bottom of the tallest stretch without text, unless it has a caption."""
    lines = sorted([0, page.height, *(run.baseline for run in page.runs)])
    top, bottom = max(pairwise(lines), key=lambda pair: pair[1] - pair[0])
    if page.turn or bottom - top < LEAST_ROOM or any(CAPTION.match(x.text) for x in page.runs):
        return None
    return top + 5, bottom - 10  # clear of the letters of the two lines


def least_lines(glyphs: int) -> int:
    """Return how many lines a page must show, beside this many glyphs, to count as showing text."""
    return 1 if glyphs < _NO_GLYPHS else _MANY_LINES


def shows_text(pixels: Pixels, glyphs: int) -> bool:
    """Return whether it shows text, besides the page's own glyphs, which are not drawn."""
    from scipy import ndimage

    paper = ndimage.maximum_filter(pixels, 9).astype(np.int16)
    ink = pixels < paper - np.maximum(paper // 4, 30)
    lines, share = max(_lines(each, _SHORTEST) for each in (ink, ink.T))
    if glyphs < _NO_GLYPHS:
        if lines >= _MANY_LINES or share > 0.4:
            return True
        lines, share = max(_lines(each, _SHORTEST_CELL) for each in (ink, ink.T))
    # A picture of a few lines is a figure, unless it shows little else.
    return (lines >= _MANY_LINES and share > 0.4) or (lines >= _FEW_LINES and share > 0.7)


def _lines(ink: np.ndarray, shortest: int) -> tuple[int, float]:
    """The number of level lines of text, and their share of the ink."""
    from scipy import ndimage

    joined = ndimage.minimum_filter1d(ndimage.maximum_filter1d(ink, _GAP, axis=1), _GAP, axis=1)
    # Without its ascenders and descenders, a line no longer touches the next.
    joined = ndimage.maximum_filter1d(
        ndimage.minimum_filter1d(joined, 2 * _GAP + 1, axis=1), 2 * _GAP + 1, axis=1
    )
    labels, count = ndimage.label(joined)
    widths = np.array([columns.stop - columns.start for _, columns in ndimage.find_objects(labels)])
    if not count:
        return 0, 0.0
    area, inked, strokes = (
        np.bincount(labels[where], minlength=count + 1)[1:]
        for where in (joined, ink, ink & ~np.roll(ink, 1, axis=1))
    )
    thickness = area / widths
    lines = (thickness >= _THINNEST) & (thickness <= _THICKEST) & (widths > shortest * thickness)
    # A row of text crosses a stroke several times in each em. A rule or a bar does so once.
    lines &= strokes > 0.7 * widths
    return int(lines.sum()), float(inked[lines].sum() / ink.sum())
