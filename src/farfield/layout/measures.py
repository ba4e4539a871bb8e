"""The lines of a document's text, each with its place. Typed text is measured as it was typed."""

import re
from typing import Any, NamedTuple

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.characters import line_bounds
from farfield.core.document import Document
from farfield.core.layout import LINE, Layout, Table

# Typed text has no type, so it is measured as if it were set in these points.
CHARACTER, SIZE = 5.0, 10.0
# Two spaces after a full stop are a typist's habit, not a gap.
WIDE_GAP = re.compile(r"(?<![.:,;])\s{2,}|\s{3,}|\t")
_MARKED = re.compile("#+ ")
_WIDE = re.compile("[^\0-\u2fff]")


class Lines(NamedTuple):
    """The lines that are not blank: their offsets, less white space, and their rows of `LINE`."""

    starts: Longs
    ends: Longs
    table: Table

    def places(self) -> list[tuple[int, int]]:
        return list(zip(self.starts.tolist(), self.ends.tolist(), strict=True))


def medium_of(document: Document) -> str:
    return "text" if document.layout is None else document.layout.medium


def lines_of(document: Document) -> Lines:
    """Return the lines of the text. One that joins several lines of a layout has the last's row."""
    starts, ends = line_bounds(document.text)
    layout = document.layout
    if layout is None or not len(layout.words):
        table = np.zeros(len(starts), LINE)
    else:
        table = layout.lines.take(layout.words_at(ends - 1)["line"])
    if medium_of(document) == "text" and len(starts):
        places = list(zip(starts.tolist(), ends.tolist(), strict=True))
        for name, values in zip(_TYPED, _as_typed(document.text, places), strict=True):
            table[name] = values
        table["size"][table["size"] == 0] = SIZE
        table["heading"][[bool(_MARKED.match(document.text, at)) for at, _ in places]] = 1
    return Lines(starts, ends, table)


_TYPED = ("page", "left", "right", "baseline")


def _as_typed(text: str, places: list[tuple[int, int]]) -> np.ndarray:
    """A form feed begins a page, and an ideograph takes the room of two letters."""
    found, page, row, at = [], 1, 1, 0
    for start, end in places:
        before, line = text[at:start], text[start:end]
        if "\f" in before:
            page, row = page + before.count("\f"), 1
        row += before.rpartition("\f")[2].count("\n")
        left = len(before.rpartition("\n")[2].replace("\f", "").expandtabs(4))
        width = len(line) + (0 if line.isascii() else len(_WIDE.findall(line)))
        found.append((page, CHARACTER * left, CHARACTER * (left + width), SIZE * row))
        at = end
    return np.array(found).T


class Stretches(NamedTuple):
    """The stretches of a text that have one style, each within a row: their rows and offsets."""

    rows: Longs
    starts: Longs
    ends: Longs

    def covered(self, count: int) -> Any:
        """Return how many characters they have in each of `count` rows."""
        return np.bincount(self.rows, self.ends - self.starts, count)


def stretches(layout: Layout | None, firsts: Any, style: str) -> Stretches:
    """Return what is "bold", "italic" or "raised" in the rows that begin at these offsets."""
    if layout is None:
        return Stretches(*np.zeros((3, 0), np.int64))
    (starts, ends), styled = layout.offsets, layout.words[style].nonzero()[0]
    rows = firsts.searchsorted(starts[styled], "right") - 1
    edges = np.ones(len(styled) + 1, bool)
    edges[1:-1] = (styled[1:] != styled[:-1] + 1) | (rows[1:] != rows[:-1])
    return Stretches(rows[edges[:-1]], starts[styled[edges[:-1]]], ends[styled[edges[1:]]])
