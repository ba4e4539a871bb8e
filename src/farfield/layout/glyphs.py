"""From a page's glyphs or words to its runs, with their accents placed and their spaces found."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.core.layout import Table
from farfield.layout.lines import weights_of
from farfield.layout.page import ASCENT, DESCENT, PIECE, Page, Run

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304"
        "\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_ACCENT_CODES = np.array([ord(accent) for accent in _ACCENTS])
# In italics these reach over the space that follows them.
_OVERHANGING = np.array([ord(letter) for letter in "fFHIJKMNPTUVWXY"])


class Glyphs(NamedTuple):
    """Glyphs in the order of drawing, as parallel arrays."""

    text: Any  # strings of up to four characters: a ligature, or a letter with accents
    left: Floats
    right: Floats
    baseline: Floats
    angle: Longs  # in degrees anticlockwise
    size: Floats
    font: Longs  # the lowest 16 bits become the `font` of its word
    bold: Bools
    italic: Bools
    space: Bools  # one is drawn before it
    guessed_space: Bools  # PDFium supposes one
    faint: Bools  # pale or translucent

    def only(self, chosen: Bools) -> "Glyphs":
        return Glyphs._make(column[chosen] for column in self)

    @property
    def codes(self) -> Any:
        """(N, 4): the code points of each text, padded with zeros."""
        return self.text.view(np.uint32).reshape(-1, 4)


class BoxedWord(NamedTuple):
    """A word as OCR gives it. Its line's baseline and size are better guides than its own box."""

    text: str
    left: float
    top: float
    right: float
    bottom: float
    baseline: float = 0.0
    size: float = 0.0
    bold: bool = False
    italic: bool = False


def page_of_words(
    number: int, width: float, height: float, words: Iterable[BoxedWord], recognised: bool = False
) -> Page:
    """Return the page of these words, given line by line."""
    return replace(page_of(number, width, height, glyphs_of(words)), recognised=recognised)


def glyphs_of(words: Iterable[BoxedWord]) -> Glyphs:
    """Return the letters of these words, which share each word's width evenly."""
    rows = []
    for word in words:
        size = min(
            max(round(word.size or (word.bottom - word.top) / (ASCENT + DESCENT), 1), 1), 999
        )
        baseline, text = word.baseline or word.bottom - DESCENT * size, f" {word.text.strip()}"
        # Boxes that touch would hide the space between them.
        step = max(word.right - word.left - 0.05 * size, 0.1) / max(len(text) - 1, 1)
        rows += [
            (letter, left, left + step, baseline, 0, size, 0, *word[-2:], text[at].isspace(), 0, 0)
            for at, letter in enumerate(text[1:])
            for left in [word.left + at * step]
            if not letter.isspace()
        ]
    kinds = ("U4", "f8", "f8", "f8", "i8", "f8", "i8", "?", "?", "?", "?", "?")
    return Glyphs._make(np.array([x[at] for x in rows], kind) for at, kind in enumerate(kinds))


def page_of(number: int, width: float, height: float, glyphs: Glyphs) -> Page:
    """Return the page of these glyphs, turned so that most of its text is level."""
    distinct, firsts, counts = np.unique(glyphs.angle, return_index=True, return_counts=True)
    by_angle = {int(distinct[at]): int(counts[at]) for at in np.argsort(firsts)}
    turn = max(by_angle, key=by_angle.__getitem__, default=0)
    level, pieces = _runs(glyphs if len(by_angle) < 2 else glyphs.only(glyphs.angle == turn), 0)
    sideways: list[Run] = []
    for angle in (angle for angle in by_angle if angle != turn):
        runs, more = _runs(glyphs.only(glyphs.angle == angle), len(pieces))
        more["sideways"] = True
        sideways, pieces = sideways + runs, np.concatenate([pieces, more])
    width, height = (height, width) if turn % 180 == 90 else (width, height)
    return Page(number, width, height, pieces, tuple(level), tuple(sideways), turn=turn)


def _runs(glyphs: Glyphs, first_piece: int) -> tuple[list[Run], Table]:
    glyphs = _with_accents_placed(glyphs)
    if not len(glyphs.text):
        return [], np.zeros(0, PIECE)
    opens = np.append(True, ~_follows(glyphs))
    firsts, run_of = np.flatnonzero(opens), np.cumsum(opens) - 1
    main = _first_of_commonest_size(glyphs.size, run_of)
    spaces = _spaces(glyphs, firsts, run_of, glyphs.size[main])
    codes = np.column_stack([spaces * np.uint32(ord(" ")), glyphs.codes]).ravel()
    filled = np.flatnonzero(codes)
    text = codes[filled].astype("<u4").tobytes().decode("utf-32-le")
    cuts = [*np.searchsorted(filled, 5 * firsts).tolist(), len(text)]
    pieces, piece_firsts = _pieces(glyphs, opens | spaces)
    offsets = np.searchsorted(filled, 5 * piece_firsts)
    pieces["weight"] = np.add.reduceat(weights_of(codes[filled]), offsets, dtype=np.int64)
    bounds = (np.append(np.searchsorted(piece_firsts, firsts), len(pieces)) + first_piece).tolist()
    ends = np.maximum.reduceat(glyphs.right, firsts)
    turned = np.logical_or.reduceat(_leftwards(glyphs), firsts)
    starts = np.where(turned, np.minimum.reduceat(glyphs.left, firsts), glyphs.left[firsts])
    places = np.stack([starts, ends, glyphs.baseline[main], glyphs.size[main]], 1)
    faint = np.logical_and.reduceat(glyphs.faint, firsts).tolist()
    return [
        Run(text[cuts[n] : cuts[n + 1]], x, right, y, size, n, ((*bounds[n : n + 2],),), faint[n])
        for n, (x, right, y, size) in enumerate(places.tolist())
    ], pieces


def _follows(glyphs: Glyphs) -> Bools:
    """For each glyph but the first, whether it goes on from the one before."""
    left, sizes = glyphs.left, (glyphs.size[:-1], glyphs.size[1:])
    small, size = np.minimum(*sizes), np.maximum(*sizes)
    reach = np.where(small > 0.65 * size, 0.75, 0.4) * size  # a line number is small and near
    near: Bools = (left[:-1] - size < left[1:]) & (left[1:] < glyphs.right[:-1] + reach)
    if (leftwards := _leftwards(glyphs)[1:]).any():
        near |= leftwards & (left[:-1] < glyphs.right[1:] + reach)
    near &= np.abs(np.diff(glyphs.baseline)) < 0.55 * size
    return near


def _leftwards(glyphs: Glyphs) -> Bools:
    """Whether each glyph lies left of the one before it, and one of them is Hebrew or Arabic."""
    codes = glyphs.codes[:, 0]
    own = ((codes >= 0x590) & (codes < 0x900)) | ((codes >= 0xFB1D) & (codes < 0xFEFD))
    if not own.any():
        return np.asarray(own)
    return np.asarray((own | np.roll(own, 1)) & (glyphs.left < np.roll(glyphs.left, 1)))


def _first_of_commonest_size(sizes: Floats, run_of: Longs) -> Longs:
    """For each run, the first glyph of the size that most of its glyphs have."""
    keys = run_of << 14 | np.round(10 * sizes).astype(np.int64)
    _, firsts, counts = np.unique(keys, return_index=True, return_counts=True)
    ranked: Longs = firsts[np.lexsort((firsts, -counts, run_of[firsts]))]
    return ranked[np.diff(run_of[ranked], prepend=-1) > 0]


def _with_accents_placed(glyphs: Glyphs) -> Glyphs:
    """Join each accent that is drawn on its own to the letter under it, whenever that is drawn."""
    accents = np.isin(glyphs.codes[:, 0], _ACCENT_CODES)
    if not accents.any():
        return glyphs
    letters = np.flatnonzero(np.strings.isalpha(glyphs.text) & ~accents)
    letters = letters[np.argsort(glyphs.baseline[letters], kind="stable")]
    baselines, kept = glyphs.baseline[letters], np.ones(len(accents), bool)
    for at in np.flatnonzero(accents):
        middle = (glyphs.left[at] + glyphs.right[at]) / 2
        reach = glyphs.baseline[at] + glyphs.size[at] * np.array([-0.3, 0.45])
        near = letters[slice(*np.searchsorted(baselines, reach, side="right"))]
        for base in near[(glyphs.left[near] < middle) & (middle < glyphs.right[near])][:1]:
            glyphs.text[base] = glyphs.text[base].replace("ı", "i") + _ACCENTS[glyphs.text[at]]
            kept[at] = False
            # Spaces around an accent only move the pen; the gap will tell.
            glyphs.space[at + 1 : at + 2] = glyphs.guessed_space[at + 1 : at + 2] = False
    return glyphs.only(kept)


def _spaces(glyphs: Glyphs, firsts: Longs, run_of: Longs, sizes: Floats) -> Bools:
    """Whether a space stands before each glyph, within its run."""
    gap = (glyphs.left - np.roll(glyphs.right, 1)) / sizes[run_of]  # in ems
    if (leftwards := _leftwards(glyphs)).any():
        gap[leftwards] = ((np.roll(glyphs.left, 1) - glyphs.right) / sizes[run_of])[leftwards]
    gap[firsts] = np.inf
    # Letters that are spaced out have this much between them: the lower quartile of the gaps.
    counts = np.diff(firsts, append=len(gap)) - 1
    quartiles = gap[np.lexsort((gap, run_of))[firsts + counts // 4]]
    tracking = np.where(counts > 3, quartiles, 0.0)[run_of]
    spaced_out = (gap > tracking + 0.15) | (glyphs.space & (gap > tracking + 0.05))

    before = np.roll(glyphs.codes, 1, axis=0)
    after_ligature = np.roll(glyphs.left, 1) == np.roll(glyphs.left, 2)
    overhanging = np.isin(before[:, 0], _OVERHANGING) & (before[:, 1] == 0) & ~after_ligature
    # A space of no width only marks where an address may break.
    possible = (gap >= 0.02) | overhanging
    # The spaces of a condensed font are hardly wider than an italic correction.
    least = np.where(glyphs.font != np.roll(glyphs.font, 1), 0.07, 0.11)
    least[~np.strings.isalnum(glyphs.text.astype("U1"))] = 0.16
    least[glyphs.guessed_space] = 0.02
    spaces: Bools = np.where(tracking > 0.05, spaced_out, possible & (glyphs.space | (gap > least)))
    # A dropped capital stands a little off the rest of its word.
    dropped = np.roll(glyphs.baseline, 1) - glyphs.baseline > 0.7 * glyphs.size
    spaces &= ~(dropped & (np.roll(glyphs.size, 1) > 2 * glyphs.size) & (gap < 0.3))
    spaces[firsts] = False
    return spaces


def _pieces(glyphs: Glyphs, opens: Bools) -> tuple[Table, Longs]:
    """The glyphs, cut wherever a word opens or the style changes, and each piece's first glyph."""
    opens[1:] |= np.abs(np.diff(glyphs.baseline)) > 0.15 * glyphs.size[1:]
    for style in (glyphs.bold, glyphs.italic, glyphs.size):
        opens[1:] |= style[1:] != style[:-1]
    firsts = np.flatnonzero(opens)
    pieces = np.zeros(len(firsts), PIECE)
    for name in ("baseline", "size", "font", "bold", "italic"):
        pieces[name] = getattr(glyphs, name)[firsts]
    pieces["left"] = np.minimum.reduceat(glyphs.left, firsts)
    pieces["right"] = np.maximum.reduceat(glyphs.right, firsts)
    return pieces, firsts
