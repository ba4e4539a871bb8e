"""Names and headings that are set with a space after each letter, as in "S K I L L S"."""

import re
from statistics import median

import numpy as np

from farfield.core.document import Document
from farfield.core.excerpts import Piece, excerpt

# Four letters or more, since fewer are as often initials.
_SPACED = re.compile(r"(?<!\S)(?:[^\W\d_][ \t]+(?:[-&'’./][ \t]+)?){3,}[^\W\d_](?![^\s,:])")
_GAP = re.compile(r"[ \t]+")
# A gap that is so many times the usual one parts two words.
_WORD_GAP = 1.3
_CELL_GAP = 20  # in points


def without_letter_spacing(document: Document) -> Document:
    """Return an excerpt in which spaced letters are words again, or the document if it has none."""
    pieces: list[Piece] = []
    at = 0
    for found in _SPACED.finditer(document.text):
        gaps = [gap.span() for gap in _GAP.finditer(document.text, *found.span())]
        widths = _widths(document, gaps)
        # Where every gap is a tab, these are the cells of a table.
        if not any(document.text[start] == " " for start, _ in gaps) and widths[0] > _CELL_GAP:
            continue
        limit = _WORD_GAP * median(widths)
        for (start, end), width in zip(gaps, widths, strict=True):
            pieces += (at, start), " " if width > limit else ""
            at = end
    if not pieces:
        return document
    return excerpt(document, [*pieces, (at, len(document.text))])


def _widths(document: Document, gaps: list[tuple[int, int]]) -> list[float]:
    """In points. A typed space counts as 3, and a tab as 30."""
    if (layout := document.layout) is not None and layout.medium == "printed":
        starts, ends = np.array(gaps).T
        widths = layout.words_at(ends)["left"] - layout.words_at(starts - 1)["right"]
        return [float(width) for width in widths]
    return [30 if "\t" in document.text[start:end] else 3 * (end - start) for start, end in gaps]
