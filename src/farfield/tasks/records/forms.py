"""A document read as a form: its words in rows and cells, and what stands before a value."""

import re
from collections import defaultdict

import numpy as np

from farfield.core.document import Document
from farfield.core.layout import Layout
from farfield.layout.lines import commonest_sizes
from farfield.layout.neighbours import neighbours, places_of

# A caption reaches back to the last separator or value. A rate, as in "VAT 20%", is part of it.
_BEFORE_CAPTION = re.compile(r"(?s).*(?:[·•|;]|\d(?![\d.,]* ?%)\S*)")
_LONGEST_CAPTION, _MOST_LARGE = 80, 8


class Form:
    """A cell is a run of words with no wide gap in it.

    `cells` has the offsets of each, and `rows` the cells of each row from left to right. The arrays
    have for each word its `cell`, the nearest word `above` it (or -1), its size beside the usual
    one in five steps, and the quarter of the page's width that it is in.
    """

    def __init__(self, document: Document) -> None:
        self.text = text = document.text
        layout = document.layout or Layout.of_styles("text", text)
        if not len(layout.words):
            layout = Layout.of_styles("text", "?")
        self.words, (self.starts, self.ends) = layout.words, layout.offsets
        self.places = places = places_of(text or "?", layout)
        _, self.above = neighbours(places, np.ones(len(self.words), bool))
        opens = self.words["apart"] | (np.diff(self.words["line"], prepend=-1) != 0)
        opens[1:] |= self.starts[1:] - self.ends[:-1] > 2
        opens[1:] |= np.array([text[x : x + 1] == "\t" for x in self.ends[:-1].tolist()], bool)
        self.cell, firsts = opens.cumsum() - 1, opens.nonzero()[0]
        lasts = np.append(firsts[1:], len(opens)) - 1
        self.cells = list(zip(self.starts[firsts].tolist(), self.ends[lasts].tolist(), strict=True))
        self.rows = defaultdict[int, list[int]](list)
        self._left, self._below = dict[int, int](), dict[int, int]()
        for cell in np.lexsort((places.left[firsts], places.row[firsts])).tolist():
            row = self.rows[places.row[firsts[cell]]]
            self._left[cell] = row[-1] if row else -1
            row.append(cell)
            if (over := self.above[firsts[cell]]) >= 0:
                self._below.setdefault(self.cell[over], cell)
        [usual] = commonest_sizes(self.words, np.zeros(len(opens), np.int64), 1)
        self.sizes = np.digitize(self.words["size"] / (usual or 1), (0.85, 1.1, 1.3, 1.7))
        low, high = places.left.min(), places.right.max()
        middles = (places.left + places.right) / 2
        self.across = (4 * (middles - low) / max(high - low, 1)).astype(int)

    def word_at(self, offset: int) -> int:
        return min(int(self.ends.searchsorted(offset, "right")), len(self.ends) - 1)

    def text_of(self, cell: int) -> str:
        """Return how a cell begins, or nothing for -1."""
        start, end = self.cells[cell] if cell >= 0 else (0, 0)
        return self.text[start : min(end, start + _LONGEST_CAPTION)]

    def text_above(self, word: int) -> str:
        return self.text_of(self.cell[self.above[word]]) if self.above[word] >= 0 else ""

    def is_stacked(self, offset: int) -> bool:
        """Whether an offset opens a cell that is read right after the one above it."""
        word = self.word_at(offset)
        cell, over = self.cell[word], self.above[word]
        return bool(over >= 0 and self.cell[over] == cell - 1 and self.cells[cell][0] == offset)

    def largest_texts(self) -> list[str]:
        """Return the cells of the first page that are in large type, as a letterhead is."""
        large = (self.sizes > 2) & (self.places.page == self.places.page[0])
        return list(map(self.text_of, np.unique(self.cell[large])[:_MOST_LARGE].tolist()))

    def text_below(self, word: int) -> str:
        return self.text_of(self._below.get(self.cell[word], -1))

    def texts_left(self, offset: int) -> list[str]:
        """Return what its own cell has before an offset, then up to four cells further left."""
        cell = self.cell[self.word_at(offset)]
        found = [self.text[max(self.cells[cell][0], offset - _LONGEST_CAPTION) : offset]]
        while len(found) < 5 and (cell := self._left[cell]) >= 0:
            start, end = self.cells[cell]
            found.append(self.text[max(start, end - _LONGEST_CAPTION) : end])
        return found

    def caption_left(self, offset: int) -> str:
        """Return the words at the left of an offset, if no other value stands between."""
        found = ""
        for text in self.texts_left(offset):
            before = _BEFORE_CAPTION.match(text)
            found = f"{text[before.end() if before else 0 :]} {found}"
            # A currency's sign or a colon may have a cell of its own.
            if before or sum(map(str.isalpha, found)) > 3 or "%" in found:
                break
        return found.strip()
