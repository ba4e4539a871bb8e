"""From a page's glyphs or words to its runs, with their accents placed and their spaces found."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield._kernels.pages import (
    ACCENT,
    LEFTWARDS,
    OVERHANGING,
    PLAIN,
    SIZES,
    WEIGHTY,
    cut_runs,
    mark_spaces,
    spell_runs,
)
from farfield.core.characters import CharacterTable, text_of
from farfield.core.layout import Table
from farfield.layout.lines import weight_of, weights_of
from farfield.layout.page import ASCENT, DESCENT, PIECE, Page, Run

_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304"
        "\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
)


def _kind(character: str) -> int:
    flags = {
        PLAIN: character.isalnum(),
        # In italics these reach over the space that follows them.
        OVERHANGING: character in "fFHIJKMNPTUVWXY",
        ACCENT: character in _ACCENTS,
        LEFTWARDS: "\u0590" <= character < "\u0900" or "\ufb1d" <= character < "\ufefd",
        WEIGHTY: weight_of(character) != 1,
        128: True,  # since a table holds no 0
    }
    return sum(flag for flag, holds in flags.items() if holds)


_KINDS = CharacterTable(_kind, np.uint8)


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
        rows = chosen.nonzero()[0]
        return Glyphs._make(column.take(rows) for column in self)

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
            if letter != "\0" and not letter.isspace()
        ]
    kinds = ("U4", "f8", "f8", "f8", "i8", "f8", "i8", "?", "?", "?", "?", "?")
    return Glyphs._make(np.array([x[at] for x in rows], kind) for at, kind in enumerate(kinds))


def page_of(number: int, width: float, height: float, glyphs: Glyphs) -> Page:
    """Return the page of these glyphs, turned so that most of its text is level."""
    angles, by_angle = glyphs.angle, dict[int, int]()
    bounds = _bounds(angles[1:] != angles[:-1]).tolist() if len(angles) else []
    for first, end in pairwise(bounds):
        by_angle[angles.item(first)] = by_angle.get(angles.item(first), 0) + end - first
    turn = max(by_angle, key=by_angle.__getitem__, default=0)
    level, pieces = _runs(glyphs if len(by_angle) < 2 else glyphs.only(angles == turn), 0)
    sideways: list[Run] = []
    for angle in (angle for angle in by_angle if angle != turn):
        runs, more = _runs(glyphs.only(angles == angle), len(pieces))
        more["sideways"] = True
        sideways, pieces = sideways + runs, np.concatenate([pieces, more])
    width, height = (height, width) if turn % 180 == 90 else (width, height)
    return Page(number, width, height, pieces, tuple(level), tuple(sideways), turn=turn)


def _bounds(cuts: Bools) -> Longs:
    """Where each stretch of N glyphs begins, and then N, given (N - 1,) cuts between them."""
    edges = np.empty(len(cuts) + 2, bool)
    edges[0], edges[1:-1], edges[-1] = True, cuts, True
    return edges.nonzero()[0]


def _runs(glyphs: Glyphs, first_piece: int) -> tuple[list[Run], Table]:
    kinds = _KINDS.of((points := glyphs.codes)[:, 0])
    if (present := np.bitwise_or.reduce(kinds)) & ACCENT:
        glyphs = _with_accents_placed(glyphs, kinds & ACCENT > 0)
        present = np.bitwise_or.reduce(kinds := _KINDS.of((points := glyphs.codes)[:, 0]))
    if not (length := len(kinds)):
        return [], np.zeros(0, PIECE)
    places = glyphs.left, glyphs.right, glyphs.baseline, glyphs.size
    gaps, bounds, table = np.empty(length), np.empty(length + 1, np.int64), np.empty((4, length))
    count = cut_runs(places, kinds, np.zeros(SIZES, np.int32), gaps, bounds, table)
    spaces = _spaces(glyphs, kinds, gaps, bounds := bounds[: count + 1])

    codes, heads = np.empty(5 * length, np.uint32), np.empty((2, length + 1), np.int64)
    sides, styles = np.empty((2, length)), (glyphs.bold, glyphs.italic)
    cuts = spell_runs(places, styles, points, gaps, spaces, codes, heads, sides)
    (firsts, offsets), pieces = heads[:, : cuts + 1], np.zeros(cuts, PIECE)
    for name in ("baseline", "size", "font", "bold", "italic"):
        pieces[name] = getattr(glyphs, name).take(firsts[:-1])
    pieces["left"], pieces["right"] = sides[:, :cuts]
    pieces["weight"], codes = firsts[1:] - firsts[:-1], codes[: offsets[-1]]
    if present & WEIGHTY or np.count_nonzero(points[:, 1]):
        pieces["weight"] = np.add.reduceat(weights_of(codes), offsets[:-1], dtype=np.int64)
    own = firsts.searchsorted(bounds)
    text = text_of(codes)
    runs = map(
        Run,
        [text[start:end] for start, end in pairwise(offsets[own].tolist())],
        *table[:, :count].tolist(),
        range(count),
        zip(pairwise((own + first_piece).tolist())),
        np.logical_and.reduceat(glyphs.faint, bounds[:-1]).tolist(),
    )
    return list(runs), pieces


def _with_accents_placed(glyphs: Glyphs, accents: Bools) -> Glyphs:
    """Join each accent that is drawn on its own to the letter under it, whenever that is drawn."""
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


def _spaces(glyphs: Glyphs, kinds: Any, gaps: Floats, bounds: Longs) -> Bools:
    """Whether a space stands before each glyph, given the gap in ems: infinite between runs."""
    spaces, drawn = np.zeros(len(gaps), bool), glyphs.space
    given = glyphs.left, glyphs.font, drawn, glyphs.guessed_space
    mark_spaces(given, glyphs.codes, kinds, gaps, spaces)
    # Letters that are spaced out have this much between them: the lower quartile of the gaps.
    counts = bounds[1:] - bounds[:-1] - 1
    narrow = np.add.reduceat(gaps <= 0.05, bounds[:-1], dtype=np.int64)
    for run in ((counts > 3) & (narrow <= counts // 4)).nonzero()[0].tolist():
        own = slice(bounds[run] + 1, bounds[run + 1])
        tracking = np.sort(inner := gaps[own])[len(inner) // 4]
        spaces[own] = (inner > tracking + 0.15) | (drawn[own] & (inner > tracking + 0.05))
    return spaces
