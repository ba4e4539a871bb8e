"""A résumé's lines as the document that the taggers read, with what stands outside it."""

import re
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from farfield.core.document import Document, Span
from farfield.formats.layout import Line
from farfield.tasks.resume.cells import Cell, typed_cells
from farfield.tasks.resume.layout import document_of, layout_of
from farfield.tasks.resume.order import in_reading_order
from farfield.tasks.resume.wrapping import paragraphs

PAGE_NUMBER = re.compile(
    r"(?i)(?:(?:page|seite|página) )?[-– ]{0,3}\d{1,2}(?: ?(?:of|von|sur|de|/) ?\d{1,2})?[-– ]{0,3}"
)


@dataclass(frozen=True)
class Page:
    """`links` are (offset of the cell, target), in order. `margins` are running heads and feet."""

    document: Document
    links: tuple[tuple[int, str], ...] = ()
    margins: tuple[str, ...] = ()

    @property
    def text(self) -> str:
        return self.document.text

    def links_in(self, span: Span) -> list[str]:
        first, end = (bisect_left(self.links, (at, "")) for at in (span.start, span.end))
        return [target for _, target in self.links[first:end]]


def cells_of(lines: Sequence[Line]) -> list[Cell]:
    """Return the cells of the body, and of the first page's header, where a name often is."""
    # "Page 1 of 2" is a foot wherever it stands, as it does in text that was copied out of a PDF.
    lines = [
        line
        for line in lines
        if not (PAGE_NUMBER.fullmatch(line.text) and (line.margin or line.text[0].isalpha()))
    ]
    header = takewhile(lambda line: line.margin, lines)
    body = [*header, *(line for line in lines if not line.margin)]
    cells = in_reading_order(body) if any(line.page for line in body) else typed_cells(body)
    return [replace(cell, text=cell.text.replace("\t", " ")) for cell in cells]


def page_of(lines: Sequence[Line]) -> Page:
    """Return the page of a résumé's lines, with wrapped lines joined."""
    document = document_of(paragraphs(cells_of(lines)))
    layout, _ = layout_of(document)
    margins = [x for x in lines if x.margin and not PAGE_NUMBER.fullmatch(x.text)]
    links = [(0, target) for line in margins for target in line.links]
    links += [
        (at, x) for at, cell in zip(layout.starts, layout.cells, strict=True) for x in cell.links
    ]
    known = {cell.text for cell in layout.cells}
    texts = dict.fromkeys(x.text for x in margins if not known.issuperset(x.text.split("\t")))
    return Page(document, tuple(links), tuple(texts))


# A model that reads other tokens than cells needs its text set out in its own way.
PAGES_BY_TOKENISER: dict[str, Callable[[Sequence[Line]], Page]] = {}
