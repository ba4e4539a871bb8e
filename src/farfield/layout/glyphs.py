"""From a page's glyphs or words to its runs, with their accents placed and their spaces found."""

from collections.abc import Iterable
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.core.characters import CharacterTable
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
_PLAIN, _OVERHANGING, _ACCENT, _LEFTWARDS, _WEIGHTY = 1, 2, 4, 8, 16


def _kind(character: str) -> int:
    return (
        _PLAIN * character.isalnum()
        # In italics these reach over the space that follows them.
        | _OVERHANGING * (character in "fFHIJKMNPTUVWXY")
        | _ACCENT * (character in _ACCENTS)
        | _LEFTWARDS * ("\u0590" <= character < "\u0900" or "\ufb1d" <= character < "\ufefd")
        | _WEIGHTY * (weight_of(character) != 1)
        | 128  # since a table holds no 0
    )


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
    """Here and below, an array (N - 1,) relates each glyph but the first to the one before."""
    kinds = _KINDS.of(glyphs.codes[:, 0])
    if (present := np.bitwise_or.reduce(kinds)) & _ACCENT:
        glyphs = _with_accents_placed(glyphs, kinds & _ACCENT > 0)
        present = np.bitwise_or.reduce(kinds := _KINDS.of(glyphs.codes[:, 0]))
    if not len(kinds):
        return [], np.zeros(0, PIECE)
    left, right, size = glyphs.left, glyphs.right, glyphs.size
    # The glyphs that lie left of the one before, where one of the two is Hebrew or Arabic.
    leftwards = np.zeros(0, np.int64)
    if present & _LEFTWARDS:
        leftwards = np.flatnonzero(
            ((kinds[1:] | kinds[:-1]) & _LEFTWARDS > 0) & (np.diff(left) < 0)
        )
    drop, resized = glyphs.baseline[1:] - glyphs.baseline[:-1], size[1:] != size[:-1]
    apart = ~_follows(glyphs, np.abs(drop), resized, leftwards)
    bounds = _bounds(apart)
    firsts, main = bounds[:-1], _first_of_commonest_size(size, bounds, resized & ~apart)
    gap = left[1:] - right[:-1]
    gap[leftwards] = left[leftwards] - right[leftwards + 1]
    gap /= size[main].repeat(bounds[1:] - firsts)[1:]
    gap[firsts[1:] - 1] = np.inf
    spaces = _spaces(glyphs, kinds, gap, bounds) & ~apart
    # A dropped capital stands a little off the rest of its word.
    at = (resized & spaces).nonzero()[0]
    dropped = (-drop[at] > 0.7 * size[at + 1]) & (size[at] > 2 * size[at + 1]) & (gap[at] < 0.3)
    spaces[at[dropped]] = False

    restyled = (glyphs.bold[1:] != glyphs.bold[:-1]) | (glyphs.italic[1:] != glyphs.italic[:-1])
    heads = _bounds(apart | spaces | resized | restyled | (np.abs(drop) > 0.15 * size[1:]))
    codes, offsets = _spelt(glyphs.codes, spaces)
    pieces = _pieces(glyphs, heads[:-1])
    pieces["weight"] = heads[1:] - heads[:-1]
    if present & _WEIGHTY or len(codes) > len(kinds) + np.count_nonzero(spaces):
        pieces["weight"] = np.add.reduceat(weights_of(codes), offsets[heads[:-1]], dtype=np.int64)
    own = heads.searchsorted(bounds)
    starts = left[firsts]
    if len(leftwards):
        turned = bounds.searchsorted(leftwards + 1, "right") - 1
        starts[turned] = np.minimum.reduceat(left, firsts)[turned]
    places = starts, np.maximum.reduceat(right, firsts), glyphs.baseline[main], size[main]
    text = codes.astype("<u4", copy=False).tobytes().decode("utf-32-le")
    runs = map(
        Run,
        [text[start:end] for start, end in pairwise(offsets[bounds].tolist())],
        *(each.tolist() for each in places),
        range(len(firsts)),
        zip(pairwise((own + first_piece).tolist())),
        np.logical_and.reduceat(glyphs.faint, firsts).tolist(),
    )
    return list(runs), pieces


def _spelt(codes: Any, spaces: Bools) -> tuple[Any, Longs]:
    """The glyphs' code points with the spaces, and where each glyph begins, its space included."""
    lengths = np.zeros(len(codes) + 1, np.int64)
    lengths[1:] = 1
    if len(long := codes[:, 1].nonzero()[0]):
        lengths[long + 1] = np.count_nonzero(codes[long], axis=1)
    lengths[2:] += spaces
    offsets = lengths.cumsum()
    found, starts = np.full(offsets[-1], ord(" "), np.uint32), offsets[:-1].copy()
    starts[1:] += spaces
    found[starts] = codes[:, 0]
    for place in (1, 2, 3) if len(long) else ():
        long = long[codes[long, place] != 0]
        found[starts[long] + place] = codes[long, place]
    return found, offsets


def _follows(glyphs: Glyphs, drop: Floats, resized: Bools, leftwards: Longs) -> Bools:
    """Whether each glyph goes on from the one before."""
    left, right, sizes = glyphs.left, glyphs.right, glyphs.size
    size, at = np.maximum(sizes[:-1], sizes[1:]), resized.nonzero()[0]
    reach = 0.75 * size
    # A line number is small and near.
    at = at[np.minimum(sizes[at], sizes[at + 1]) <= 0.65 * size[at]]
    reach[at] = 0.4 * size[at]
    near: Bools = (left[:-1] - size < left[1:]) & (left[1:] < right[:-1] + reach)
    if len(leftwards):
        near[leftwards] |= left[leftwards] < right[leftwards + 1] + reach[leftwards]
    return near & (drop < 0.55 * size)


def _first_of_commonest_size(sizes: Floats, bounds: Longs, resized: Bools) -> Longs:
    """For each run, the first glyph of the size that most of its glyphs have."""
    main, cuts = bounds[:-1].copy(), resized.nonzero()[0] + 1
    runs = bounds.searchsorted(cuts, "right") - 1
    for run, own in groupby(zip(runs.tolist(), cuts.tolist(), strict=True), itemgetter(0)):
        firsts, counts = dict[float, int](), dict[float, int]()
        for first, end in pairwise([main.item(run), *(at for _, at in own), bounds.item(run + 1)]):
            firsts.setdefault(size := sizes.item(first), first)
            counts[size] = counts.get(size, 0) + end - first
        main[run] = firsts[max(counts, key=counts.__getitem__)]
    return main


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


def _spaces(glyphs: Glyphs, kinds: Any, gap: Floats, bounds: Longs) -> Bools:
    """Whether a space stands before each glyph, given the gap in ems: infinite between runs."""
    left, drawn = glyphs.left, glyphs.space[1:]
    overhanging = (kinds[:-1] & _OVERHANGING > 0) & (glyphs.codes[:-1, 1] == 0)
    overhanging[1:] &= left[1:-1] != left[:-2]  # unless it ends a ligature
    # The spaces of a condensed font are hardly wider than an italic correction.
    wide = (gap > 0.11) | ((gap > 0.07) & (glyphs.font[1:] != glyphs.font[:-1]))
    wide = (wide & (kinds[1:] & _PLAIN > 0)) | (gap > 0.16)
    wide |= glyphs.guessed_space[1:] & (gap > 0.02)
    # A space of no width only marks where an address may break.
    spaces: Bools = wide | (drawn & ((gap >= 0.02) | overhanging))
    # Letters that are spaced out have this much between them: the lower quartile of the gaps.
    counts = bounds[1:] - bounds[:-1] - 1
    broad = (gap > 0.05).nonzero()[0]
    narrow = counts - broad.searchsorted(bounds[1:] - 1) + broad.searchsorted(bounds[:-1])
    for run in ((counts > 3) & (narrow <= counts // 4)).nonzero()[0].tolist():
        own = slice(bounds[run], bounds[run + 1] - 1)
        tracking = np.sort(gaps := gap[own])[len(gaps) // 4]
        spaces[own] = (gaps > tracking + 0.15) | (drawn[own] & (gaps > tracking + 0.05))
    return spaces


def _pieces(glyphs: Glyphs, firsts: Longs) -> Table:
    """The stretches that begin at these glyphs, without their weights."""
    pieces = np.zeros(len(firsts), PIECE)
    for name in ("baseline", "size", "font", "bold", "italic"):
        pieces[name] = getattr(glyphs, name)[firsts]
    pieces["left"] = np.minimum.reduceat(glyphs.left, firsts)
    pieces["right"] = np.maximum.reduceat(glyphs.right, firsts)
    return pieces
