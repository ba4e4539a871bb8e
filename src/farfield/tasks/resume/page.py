"""A résumé's lines as the document that the taggers read, with what stands outside it."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from operator import itemgetter

import numpy as np

from farfield.core.document import Document, Span
from farfield.core.excerpts import outermost
from farfield.layout.measures import Lines, lines_of, medium_of
from farfield.tasks.resume.cells import printed_cells, typed_cells
from farfield.tasks.resume.layout import cells_in, document_of
from farfield.tasks.resume.order import in_reading_order
from farfield.tasks.resume.wrapping import paragraphs

_ASIDE = ("margin", "footnote")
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


def cells_of(whole: Document) -> Document:
    """Return the cells of the body, and of the first page's header, where a name often is."""
    lines = lines_of(whole)
    aside = np.isin(lines.table["role"], _ASIDE)
    # "Page 1 of 2" is a foot wherever it stands, as it does in text that was copied out of a PDF.
    kept = np.array(
        [
            not (PAGE_NUMBER.fullmatch(whole.text, a, b) and (margin or whole.text[a].isalpha()))
            for (a, b), margin in zip(lines.places(), aside, strict=True)
        ],
        bool,
    )
    kept &= ~aside | (np.cumsum(kept & ~aside) == 0)
    body = Lines._make(column[kept] for column in lines)
    if medium_of(whole) == "printed":
        return document_of(whole, in_reading_order(printed_cells(whole, body)))
    return document_of(whole, typed_cells(whole, body))


def page_of(whole: Document) -> Page:
    """Return the page of a résumé as it was read, with wrapped lines joined."""
    return page_around(paragraphs(cells_of(whole)))


def page_around(document: Document) -> Page:
    """Return a résumé's paragraphs, with the links and margins of the document they come from."""
    if document.layout is None:
        return Page(document)
    whole, sources = outermost(document, document.layout.words["start"])
    if whole.layout is None:
        return Page(document)
    lines, known = lines_of(whole), {cell.text for cell in cells_in(document).cells}
    aside = np.isin(lines.table["role"], _ASIDE)
    texts = (
        whole.text[a:b] for (a, b), is_aside in zip(lines.places(), aside, strict=True) if is_aside
    )
    margins = dict.fromkeys(
        x for x in texts if not PAGE_NUMBER.fullmatch(x) and not known.issuperset(x.split("\t"))
    )
    # The link of an icon, which is in no cell, goes with its line; one in a margin with the top.
    starts, own = document.layout.words["start"].tolist(), whole.layout.words_at(sources)
    by_word: dict[int, int] = dict(zip(own["start"].tolist(), starts, strict=True))
    by_line: dict[int, int] = dict(zip(own["line"][::-1].tolist(), starts[::-1], strict=True))
    linked = whole.layout.words[whole.layout.words["link"] > 0][["start", "line", "link"]].tolist()
    links: dict[tuple[int, int], tuple[int, str]] = {}
    for start, line, link in linked:
        at = by_word.get(start) or by_line.get(line, 0)
        links.setdefault((line, link), (at, whole.layout.addresses[link]))
    return Page(document, tuple(sorted(links.values(), key=itemgetter(0))), tuple(margins))


# A model that reads other tokens than cells needs its text set out in its own way.
PAGES_BY_TOKENISER: dict[str, Callable[[Document], Page]] = {}
