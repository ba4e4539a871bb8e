"""Whether the picture of a page shows text, as against nothing, a photograph or a chart.

This needs no OCR, so that the answer is the same with the extra and without it.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools
from farfield.formats.ocr.models import Pixels
from farfield.layout.page import Page, Run

DOTS_PER_POINT = 1.5  # of the picture
_GAP = 11  # pixels: letters and words that are closer than this are on one line
_THINNEST, _THICKEST = 3, 30  # pixels, of a line
_SHORTEST = 14  # times its thickness: a chart's labels are shorter
_SHORTEST_CELL = 4  # the same on a form or an invoice, whose lines are a word or two
_SHORTEST_RULE = 41  # pixels: no stroke of a letter is so long
_FEW_LINES, _MANY_LINES = 4, 10
_LEAST_TEXT = 90  # the same for all of a picture's lines: about 90 letters. A logo has fewer
_LEAST_FILLED = 0.04  # of a picture of a table, by its lines. A chart's labels fill less
_LEAST_PAPER = 0.5  # of a picture of text has one tone, unlike a photograph
_LEAST_PAGE = 500  # pixels
_NO_GLYPHS = 20  # no more than a page number and a word or two
_LEAST_WIDTH, _LEAST_HEIGHT = 140, 15  # points: a narrow column, and two lines
_LEAST_ROOM = 110  # points between the lines that lie on a picture, if it is no mere background
_MOST_FIGURES = 0.5  # of a page
_MARGIN = 0.1  # of a page's height, where stationery has its banners
# The most characters between a picture and its caption. One above it may itself run on so long.
_CAPTION_ABOVE, _CAPTION_BELOW = 600, 150
_FIGURES = (
    "fig|abb|afb|bild(?!u)|sche|schau|chart|gr[aá](?!d)|plate|image|screenshot|rys"
    "|illustration|ilustra[cç]|obr(?:áz|\\b)|slika|kuva|joonis|şekil|hình|gambar"
    "|рис|фиг|слика|малюнок|εικ|σχήμα|ش[کك]ل|איור|그림|[图図圖]"
)
_TABLES = "tab|exhibit|box|[cq]uadro|taulukko|çizelge|bảng|таб|πίνακ|جدول|טבלה|표|表"
CAPTION = re.compile(
    rf"(?!p\.? ?o\b|post)(?:\w+ )?(?:(?P<figure>{_FIGURES})|{_TABLES})[^\W\d]*"
    r"[-–. ]*[A-Z]?[-.]?(?:\d{1,3}(?!\d)|(?-i:[IVX]+)\b)|(?:figure|table|شکل)$"
    r"|[\d.]{1,6} ?(?:ábra|táblázat|attēls|att\.|pav\.|lentelė)",
    re.I,
)


class Place(NamedTuple):
    """In points from a page's top left."""

    left: float
    top: float
    right: float
    bottom: float


class _Lines(NamedTuple):
    number: float
    share: float  # of the ink
    length: float  # of all, each in its own thickness
    filled: float  # of the picture


def bare_pictures(pictures: Sequence[Place], page: Page) -> Iterator[Place]:
    """Yield the parts of pictures that may hold text: not small, captioned, in a margin or used."""
    for left, top, right, bottom in _joined(pictures):
        if bottom < _MARGIN * page.height or top > (1 - _MARGIN) * page.height:
            continue
        runs = [run for run in page.runs if run.left < right and run.right > left]
        if over := sorted(run.baseline for run in runs if top + 5 < run.baseline < bottom):
            # The stretch keeps clear of the letters of the two lines.
            top, bottom = max(pairwise([top - 5, *over, bottom + 10]), key=lambda x: x[1] - x[0])
            top, bottom = top + 5, bottom - 10
        is_tall = bottom - top >= (_LEAST_ROOM if over else _LEAST_HEIGHT)
        if is_tall and not _has_caption(page, runs, top, bottom):
            yield Place(left, top, right, bottom)


def _joined(pictures: Sequence[Place]) -> list[Place]:
    """The wide pictures. Printer drivers cut one into strips, which are joined again."""
    found: list[Place] = []
    wide = (each for each in pictures if each.right - each.left >= _LEAST_WIDTH)
    for each in sorted(wide, key=lambda x: (round(x.left), round(x.right), x.top)):
        last = found[-1] if found else None
        if last and abs(each.left - last.left) < 1 and last.top <= each.top < last.bottom + 2:
            found[-1] = last._replace(right=each.right, bottom=max(each.bottom, last.bottom))
        else:
            found.append(each)
    return found


def _has_caption(page: Page, column: list[Run], top: float, bottom: float) -> bool:
    def between(upper: float, lower: float) -> int:
        return sum(len(run.text) for run in column if upper < run.baseline < lower)

    return any(
        between(run.baseline, top) < _CAPTION_ABOVE
        and between(bottom, run.baseline - 1) < _CAPTION_BELOW
        for run in page.runs
        if CAPTION.match(run.text)
    )


def are_figures(pictures: Sequence[Place], page: Page) -> bool:
    """Return whether a page's pictures are too small for a scan, and it has a figure's caption."""
    area = sum((x.right - x.left) * (x.bottom - x.top) for x in pictures)
    captions = (CAPTION.match(run.text) for run in page.runs)
    return 0 < area < _MOST_FIGURES * page.width * page.height and any(
        x and x["figure"] for x in captions
    )


def least_lines(glyphs: int) -> int:
    """Return how many lines a page must show, beside this many glyphs, to count as showing text."""
    return 1 if glyphs < _NO_GLYPHS else _MANY_LINES


def shows_text(pixels: Pixels, glyphs: int) -> bool:
    """Return whether a page shows text, besides its own glyphs, which are not drawn."""
    ink = _ink(pixels)
    prose, cells = map(max, *(_lines(each, _SHORTEST, _SHORTEST_CELL) for each in (ink, ink.T)))
    if glyphs < _NO_GLYPHS:
        return prose.number >= _MANY_LINES or prose.share > 0.4 or _are_many(cells)
    return _are_many(prose)


def is_text(pixels: Pixels) -> bool:
    """Return whether a picture beside real text is text too: some lines of it, or a table."""
    from scipy import ndimage

    paper = np.median(sample := pixels[::4, ::4])
    if (np.abs(sample - paper) < 40).mean() < _LEAST_PAPER:
        return False
    ink = _ink(pixels if paper > 110 else ~pixels)
    for axis in (0, 1):
        kept = ndimage.minimum_filter1d(ink, _SHORTEST_RULE, axis, mode="constant")
        ink &= ~ndimage.maximum_filter1d(kept, _SHORTEST_RULE, axis)
    prose, cells = _lines(ink, _SHORTEST, _SHORTEST_CELL)
    # Only a whole page is pasted on its side.
    if _are_many(prose) or (min(ink.shape) > _LEAST_PAGE and _are_many(*_lines(ink.T, _SHORTEST))):
        return True
    is_table = cells.number >= 2 * _FEW_LINES and cells.filled > _LEAST_FILLED and cells.share > 0.6
    is_prose = cells.number > 1 and prose.share > 0.75
    return bool(cells.length > _LEAST_TEXT and (is_table or is_prose))


def _are_many(lines: _Lines) -> bool:
    """A picture of a few lines is a figure, unless it shows little else."""
    number, share = lines[:2]
    return (number >= _MANY_LINES and share > 0.4) or (number >= _FEW_LINES and share > 0.7)


def _ink(pixels: Pixels) -> Bools:
    from scipy import ndimage

    paper = ndimage.maximum_filter(pixels, 9).astype(np.int16)
    ink: Bools = pixels < paper - np.maximum(paper // 4, 30)
    return ink


def _lines(ink: Bools, *shortest: int) -> list[_Lines]:
    """The level lines of text, for each least length."""
    from scipy import ndimage

    joined = ndimage.minimum_filter1d(ndimage.maximum_filter1d(ink, _GAP, axis=1), _GAP, axis=1)
    # Without its ascenders and descenders, a line no longer touches the next.
    joined = ndimage.maximum_filter1d(
        ndimage.minimum_filter1d(joined, 2 * _GAP + 1, axis=1), 2 * _GAP + 1, axis=1
    )
    labels, count = ndimage.label(joined)
    widths = np.array([columns.stop - columns.start for _, columns in ndimage.find_objects(labels)])
    if not count:
        return [_Lines(0, 0, 0, 0)] * len(shortest)
    area, inked, strokes = (
        np.bincount(labels[where], minlength=count + 1)[1:]
        for where in (joined, ink, ink & ~np.roll(ink, 1, axis=1))
    )
    thickness = area / widths
    # A row of text crosses a stroke several times in each em. A rule or a bar does so once.
    is_line = (thickness >= _THINNEST) & (thickness <= _THICKEST) & (strokes > 0.7 * widths)
    measures = np.array([is_line, inked / ink.sum(), widths / thickness, area / ink.size])
    return [_Lines(*measures[:, is_line & (widths > x * thickness)].sum(axis=1)) for x in shortest]
