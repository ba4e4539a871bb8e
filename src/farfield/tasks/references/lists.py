"""A document's reference lists as the models see them: one excerpt, with an entry on each line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from farfield.core.document import Document
from farfield.core.excerpts import Piece, excerpt
from farfield.core.layout import Layout
from farfield.core.registry import component
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.parts import Part, RowLabels
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.entries import Entry, Labelled, entries_of, entry_of
from farfield.tasks.references.finding.stage import BODY

# The keys, in a list's meta, of each line's Entry, and of the function that the last stage leaves
# to make their items. They wait, since the page shows an edit without them.
ENTRIES, PARSED = "entries", "parsed"
# A document's meta may say, by the text of an entry, what the document no longer shows of it.
KNOWN_ENTRIES = "known entries"

# Full-width letters and digits, which Chinese and Japanese typesetting has, read as plain ones.
_NARROW = {code + 0xFEE0: chr(code) for code in range(48, 123) if chr(code).isalnum()}
# Databases and reference managers export a reference with these marks in it.
_MARK = re.compile(r"<(/?)(i|em|b|strong|su[bp]|sc|scp|u|italic|bold)>|(?=\n)", re.I)


@component("reference-list@1")
@dataclass(frozen=True)
class ReferenceList(Part):
    row_labels = RowLabels(labels.REFERENCE, labels.REFERENCE_CONTINUED, labels.BODY)

    @property
    def prefix(self) -> str:
        return "reference>"

    def cut(self, analysis: Analysis) -> list[Document]:
        [body] = analysis.of(BODY)
        entries = entries_of(found) if (found := Labelled.of(body)) else []
        if known := analysis.source.meta.get(KNOWN_ENTRIES):
            entries = [replace(entry, **known.get(entry.text, {})) for entry in entries]
        return [list_of(entries, body)] if entries else []

    def of_rows(self, rows: list[str]) -> Document:
        return list_of(list(map(entry_of, rows)))

    def row_facts(self, document: Document) -> list[tuple[str, float]]:
        return [(entry.label, entry.confidence) for entry in document.meta[ENTRIES]]

    def labelled(self, document: Document) -> Document:
        from farfield.tasks.references.corrected import ITEMS, labelled

        return labelled(document) if ITEMS in document.meta else document


LIST = ReferenceList()


def list_of(entries: Sequence[Entry], whole: Document | None = None) -> Document:
    """Return the entries one a line. With `whole`, which has their pieces, it is an excerpt."""
    if whole is None:
        document = Document("\n".join(entry.text for entry in entries))
    else:
        document = excerpt(whole, [piece for each in entries for piece in ("\n", *each.pieces)][1:])
    document = _unmarked(document) if "<" in document.text else document
    return replace(document, text=document.text.translate(_NARROW), meta={ENTRIES: list(entries)})


def _unmarked(marked: Document) -> Document:
    """The text without marks such as <i>, and with what they set in italics in its layout."""
    pieces: list[Piece] = []
    italics, at, length, opened = [], 0, 0, 0
    for mark in _MARK.finditer(marked.text):
        pieces.append((at, mark.start()))
        at, length = mark.end(), length + mark.start() - at
        if not mark[0] or mark[2].lower() in ("i", "em", "italic"):
            italics += [(opened, length)] * bool(mark[1])
            opened = length
    bare = excerpt(marked, [*pieces, (at, len(marked.text))])
    if not italics:
        return bare
    italics += bare.layout.ranges("italic") if bare.layout else ()
    return replace(bare, layout=Layout.of_italics(bare.text, italics))
