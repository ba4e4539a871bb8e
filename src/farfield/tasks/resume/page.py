"""A résumé as it was read, set out as cells in reading order with its margins after them."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from farfield._kernels.arrays import Bools
from farfield.core.document import Document
from farfield.core.layout import LINE, Layout, Table
from farfield.layout.letter_spacing import without_letter_spacing
from farfield.layout.measures import Lines, lines_of, medium_of
from farfield.tasks.resume.cells import printed_cells, typed_cells
from farfield.tasks.resume.layout import document_of
from farfield.tasks.resume.order import in_reading_order, name_first

PAGE_NUMBER = re.compile(
    r"(?i)(?:(?:page|seite|página) )?[-– ]{0,3}\d{1,2}(?: ?(?:of|von|sur|de|/) ?\d{1,2})?[-– ]{0,3}"
)
# Under this key, a document's meta says that it is set out already: as "cells" or "paragraphs".
SET_OUT = "resume"


def cells_of(whole: Document) -> Document:
    """Return the cells of the body, and of the first page's header, where a name often is."""
    whole = without_letter_spacing(whole)
    lines = lines_of(whole)
    aside = _is_aside(lines.table)
    # "Page 1 of 2" is a foot wherever it stands, as it does in text that was copied out of a PDF.
    is_number = [
        PAGE_NUMBER.fullmatch(whole.text, start, end) and (margin or whole.text[start].isalpha())
        for (start, end), margin in zip(lines.places(), aside, strict=True)
    ]
    kept = ~np.array(is_number, bool)
    kept &= ~aside | (np.cumsum(kept & ~aside) == 0)
    body = Lines._make(column[kept] for column in lines)
    is_printed = medium_of(whole) == "printed"
    cells = in_reading_order(printed_cells(whole, body)) if is_printed else typed_cells(whole, body)
    return document_of(whole, name_first(cells))


def page_of(whole: Document) -> Document:
    """Return a résumé's cells with all that its export needs: its margins, and every link."""
    cells = cells_of(whole)
    assert cells.layout is not None and cells.origin is not None
    meta, whole = whole.meta, cells.origin.whole
    known = {*re.split("[\t\n]", cells.text)}
    margins = [x for x in margins_of(whole) if not known.issuperset(x.split("\t"))]
    links = []
    starts = cells.layout.words["start"]
    if whole.layout is not None and whole.layout.addresses[1:] and len(starts):
        # The link of an icon, which is in no cell, goes with its line, or else with the margins.
        own = whole.layout.words_at(cells.origin.to_whole(starts))
        by_line = dict(zip(own["line"][::-1].tolist(), starts[::-1].tolist(), strict=True))
        linked = whole.layout.words[whole.layout.words["link"] > 0]
        others = linked[~np.isin(linked["start"], own["start"])][["line", "link"]].tolist()
        links = [
            (by_line.get(line, len(cells.text)), whole.layout.addresses[link])
            for line, link in others
        ]
    page = with_context(cells, dict.fromkeys(links), margins) if links or margins else cells
    return replace(page, meta={**meta, SET_OUT: "cells"})


def with_context(
    document: Document, links: Iterable[tuple[int, str]], margins: Sequence[str]
) -> Document:
    """Return the document with these margins after it, and each link on a word from its offset."""
    layout = document.layout or Layout.of_styles("text", document.text)
    text = "".join(f"{margin}\n" for margin in margins)
    more, lines = Layout.of_styles("text", text).words, np.zeros(len(margins), LINE)
    lines["role"] = "margin"
    for name, shift in ("start", document.text), ("end", document.text), ("line", layout.lines):
        more[name] += len(shift)
    words, addresses, at = np.concatenate([layout.words, more]), [*layout.addresses], 0
    for offset, address in sorted(links, key=lambda link: link[0]):
        at = max(at, int(layout.offsets[1].searchsorted(offset, "right")))
        while at < len(words) and words["link"][at]:
            at += 1
        words["link"][at : at + 1] = len(addresses)
        addresses.append(address)
    lines = np.concatenate([layout.lines, lines])
    layout = replace(layout, words=words, lines=lines, addresses=tuple(addresses))
    return replace(document, text=document.text + text, layout=layout)


def margins_of(document: Document) -> list[str]:
    """Return each running head, foot and footnote once, but for page numbers."""
    texts = dict.fromkeys(document.text[start:end] for start, end in _margins(document))
    return [text for text in texts if not PAGE_NUMBER.fullmatch(text)]


def body_end(page: Document) -> int:
    """Return where the margins begin in a résumé that is set out."""
    return min((start for start, _ in _margins(page)), default=len(page.text))


def _margins(document: Document) -> list[tuple[int, int]]:
    if document.layout is None or not _is_aside(document.layout.lines).any():
        return []
    lines = lines_of(document)
    return list(compress(lines.places(), _is_aside(lines.table)))


def _is_aside(lines: Table) -> Bools:
    return np.asarray((lines["role"] == "margin") | (lines["role"] == "footnote"))
