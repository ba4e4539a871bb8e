"""What is measured of each segment of a paper's lines.

A segment's *look* is its font, size and case. A *run* is consecutive segments with one look and no
gap between them, which is what a reader takes for a block before reading it.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.core.characters import CharacterTable
from farfield.core.layout import Layout, Table
from farfield.layout.joining import Joiner
from farfield.tasks.paper import cues
from farfield.tasks.paper.columns import before

SMALL, CAPITAL, DIGIT, MATH, COMMA, TAB, STOP, OTHER = range(1, 9)
# A paper's medium: printed on pages, typed and wrapped, or with a whole paragraph in each line.
PRINTED, WRAPPED, PARAGRAPHS = range(3)
# The forms of numbers such as 2.1 and 2.1.3, which follow those of `cues.NUMBER_FORMS`.
TWO_LEVELS, MORE_LEVELS = 6, 7
UNWRAPPED = 170  # no page has room for so many characters in a line
_FEW_LINES = 20


def _kind(character: str) -> int:
    if character in "=+<>^_|{}±×÷¼þð" or "\u0370" <= character < "\u0400":
        return MATH
    if "\u2190" <= character < "\u2b00" or "\U0001d400" <= character < "\U0001d800":
        return MATH
    if character.isalpha():
        return CAPITAL if character.isupper() else SMALL
    signs = {",": COMMA, ";": COMMA, "·": COMMA, "\t": TAB, ".": STOP, "。": STOP, "?": STOP}
    return DIGIT if character.isdigit() else signs.get(character, OTHER)


KINDS = CharacterTable(_kind, np.uint8)


class Zone(NamedTuple):
    """The segments from `first` up to `end`, and their label."""

    label: str
    first: int
    end: int


@dataclass(frozen=True, eq=False)
class Segments:
    """The S segments of a document, with what is measured of them. Offsets are the document's."""

    text: str
    layout: Layout
    kinds: Any  # of each character of the text
    starts: Longs
    ends: Longs
    lines: Table
    opens_line: Bools
    follows_list: Bools
    openings: list[cues.Opening]
    margins: list[tuple[int, int]]  # the running heads and feet of the first pages

    @cached_property
    def texts(self) -> list[str]:
        places = zip(self.starts.tolist(), self.ends.tolist(), strict=True)
        return [self.text[start:end] for start, end in places]

    @cached_property
    def joiner(self) -> Joiner:
        return Joiner(self.texts, typed=self.medium == PARAGRAPHS)

    @cached_property
    def length(self) -> Longs:
        return np.asarray(self.ends - self.starts)

    @cached_property
    def page(self) -> Longs:
        """From 0, and without the pages that have no text."""
        pages = self.lines["page"]
        return np.asarray((np.diff(pages, prepend=pages[0]) != 0).cumsum())

    @cached_property
    def words(self) -> tuple[Longs, Longs, Longs]:
        """The rows of the segments' words end to end, the segment of each, and each's first."""
        starts, ends = self.layout.offsets
        firsts = ends.searchsorted(self.starts, "right").clip(max=len(starts) - 1)
        counts = np.maximum(starts.searchsorted(self.ends) - firsts, 1)
        owner, heads = np.repeat(np.arange(len(counts)), counts), counts.cumsum() - counts
        return np.arange(len(owner)) + (firsts - heads)[owner], owner, heads

    def of_words(self, column: str) -> Any:
        return self.layout.words[column][self.words[0]]

    def sum_of(self, values: Any) -> Any:
        """Add up a value of each word."""
        return np.add.reduceat(values, self.words[2], dtype=np.int64)

    @cached_property
    def _counts(self) -> Longs:
        edges = np.unique(np.concatenate([[0], self.starts, self.ends, [len(self.kinds)]]))
        stretch = np.repeat(np.arange(len(edges) - 1) * (OTHER + 1), np.diff(edges))
        table = np.bincount(stretch + self.kinds, minlength=len(edges) * (OTHER + 1))
        return table.reshape(-1, OTHER + 1)[edges.searchsorted(self.starts)]

    def count(self, kind: int) -> Longs:
        return self._counts[:, kind]

    @cached_property
    def type(self) -> Longs:
        """The size, font, weight and slant of most of its characters, as one number.

        Its bits, from the lowest: italic, bold, 16 for the font, and 10 for quarter points of size.
        """
        sizes = np.round(self.of_words("size") * 4).astype(np.int64).clip(0, 1023)
        keys = sizes << 18 | self.of_words("font").astype(np.int64) << 2
        keys |= 2 * self.of_words("bold") + self.of_words("italic") | self.words[1] << 28
        stretches = np.flatnonzero(np.diff(keys, prepend=-1))
        lengths = np.add.reduceat(self.of_words("end") - self.of_words("start"), stretches)
        distinct, which = np.unique(keys[stretches], return_inverse=True)
        distinct = distinct[np.bincount(which, lengths).argsort(kind="stable")]
        found = np.zeros(len(self.starts), np.int64)
        found[distinct >> 28] = distinct & (1 << 28) - 1  # the last that is assigned stays
        return found

    @cached_property
    def size(self) -> Floats:
        return np.where(self.type >> 18 > 0, (self.type >> 18) / 4, 10.0)

    @cached_property
    def is_bold(self) -> Bools:
        return self.type & 2 > 0

    @cached_property
    def capitals(self) -> Bools:
        return (self.count(CAPITAL) > 3 * self.count(SMALL)) & (self.count(CAPITAL) > 3)

    @cached_property
    def look(self) -> Longs:
        """Numbered from the commonest."""
        which = np.unique(2 * self.type + self.capitals, return_inverse=True)[1]
        weights = np.bincount(which, self.count(SMALL) * (self.count(TAB) == 0) + 1)
        return np.argsort(np.argsort(-weights, kind="stable"))[which]

    @cached_property
    def body(self) -> int:
        """A segment in the body's look: the largest that is common, since notes may be longer."""
        weights = np.bincount(self.look, self.count(SMALL) * (self.count(TAB) == 0) + 1)
        # A long abstract may outweigh the body of a short paper, but not on as many pages.
        pages = np.bincount(np.unique(self.look * 4096 + self.page % 4096) // 4096)
        common = (weights >= 0.5 * weights.max()) & (2 * pages > pages[0])
        return int(np.where(common[self.look], self.size - self.look / 100, -1).argmax())

    @cached_property
    def is_body(self) -> Bools:
        return np.asarray(self.look == self.look[self.body])

    @cached_property
    def medium(self) -> int:
        if self.layout.medium == "printed":
            return PRINTED
        is_flowed = self.layout.medium == "flowed" or (self.length > UNWRAPPED).mean() > 0.02
        return PARAGRAPHS if is_flowed else WRAPPED

    @cached_property
    def sides(self) -> tuple[Floats, Floats]:
        if self.medium != PRINTED:
            left = np.maximum(self.lines["left"], self.lines["indent"])
            return left, left + 5.0 * self.length
        left = np.minimum.reduceat(self.of_words("left"), self.words[2])
        return left, np.maximum.reduceat(self.of_words("right"), self.words[2])

    @cached_property
    def drop(self) -> Floats:
        """From the baseline before: 0 in the same line, and NaN at the top of a column."""
        if self.medium == PARAGRAPHS:
            return np.where(self.lines["continues"], 12.0, 24.0) * self.opens_line
        drop = np.diff(self.lines["baseline"], prepend=np.nan)
        left, right = self.sides
        aside = (left > before(right) + 150) | (right < before(left) - 150)
        turned = (np.diff(self.page, prepend=0) > 0) | (drop <= 0) | (aside & (drop > 30))
        return np.where(self.opens_line, np.where(turned, np.nan, drop), 0)

    @cached_property
    def gap(self) -> Floats:
        """The room above it beyond the leading that its look usually has, in the body's ems."""
        close = self.drop > 0.5 * self.size
        pairs = np.flatnonzero(close & (self.look == before(self.look, -1)))
        ratios = (self.drop / self.size)[pairs]
        counts = np.bincount(self.look[pairs], minlength=self.look.max() + 1)
        ranked = np.append(ratios[np.lexsort((ratios, self.look[pairs]))], 1.2)
        leading = ranked[np.where(counts > 0, counts.cumsum() - counts + counts // 4, -1)]
        usual = min(float(leading[self.look[self.body]]), 3.0)
        # A title has few lines, and may be set wide.
        is_large = np.bincount(self.look, self.size > 1.3 * self.size[self.body]) > 0
        known = (counts > 3) | (is_large & (counts > 0))
        leading = np.where(known, leading.clip(max=max(usual, 1.6)), usual)
        if self.medium == WRAPPED and len(pairs) < _FEW_LINES:
            leading[:] = 1  # so few lines that are all far apart are not double-spaced
        room = self.drop - leading[self.look] * (0.75 * self.size + 0.25 * before(self.size, 10))
        return np.asarray(room / self.size[self.body])

    @cached_property
    def run(self) -> Longs:
        joined = (self.look == before(self.look, -1)) & (self.gap < 0.45)
        if self.medium == PARAGRAPHS:
            joined &= self.lines["continues"] | (self.lines["table"] > 0)
        return np.asarray((~joined).cumsum() - 1)

    @cached_property
    def heads(self) -> Longs:
        """The first segment of each run."""
        return np.flatnonzero(np.diff(self.run, prepend=-1))

    @cached_property
    def announced(self) -> Longs:
        """Its cue, unless that merely opens a sentence."""
        return np.asarray(self.cue * (self.standing != cues.IN_TEXT))

    @cached_property
    def cue(self) -> Longs:
        return np.array([opening.cue for opening in self.openings])

    @cached_property
    def standing(self) -> Longs:
        """How its cue stands in it. One in lower case is in the text, unless it is spaced out."""
        standing = np.array([opening.standing for opening in self.openings])
        small = (self.kinds[self.starts] == SMALL) & (
            self.kinds[self.starts + (self.length > 1)] == SMALL
        )
        cased = np.array([text[0].islower() for text in self.texts])
        return np.where(small & cased & (standing > 0), cues.IN_TEXT, standing)

    @cached_property
    def form(self) -> Longs:
        """That of its number. Decimal ones with two and with more parts come last."""
        depths = np.array([opening.number.count(".") for opening in self.openings])
        forms = np.array([opening.form for opening in self.openings])
        deeper = np.where(depths > 1, MORE_LEVELS, TWO_LEVELS)
        return np.where((forms == cues.DECIMAL) & (depths > 0), deeper, forms)

    @cached_property
    def lower_share(self) -> Floats:
        """The share of its words that begin in lower case."""
        starts = self.of_words("start")
        small = self.kinds[starts] == SMALL
        small &= self.kinds[np.minimum(starts + 1, len(self.kinds) - 1)] == SMALL
        return np.asarray(self.sum_of(small) / self.sum_of(np.ones(len(small), bool)))

    @cached_property
    def is_prose(self) -> Bools:
        plain = (self.count(SMALL) > 0.55 * self.length) & (self.count(TAB) == 0)
        return np.asarray((self.lower_share > 0.45) & (self.length > 30) & plain)

    @cached_property
    def is_plain(self) -> Bools:
        """Most lines are inside the body's prose, and need no closer look."""
        goes_on = self.run == before(self.run, -1)
        return np.asarray(self.is_body & self.is_prose & goes_on & (self.length < UNWRAPPED))
