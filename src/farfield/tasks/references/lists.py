"""A document's reference lists as the models see them: one excerpt, with an entry on each line."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from farfield.core.document import Document
from farfield.core.excerpts import excerpt
from farfield.core.registry import component
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.parts import Part, RowLabels
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.entries import Entry, Labelled, entries_of, entry_of
from farfield.tasks.references.finding.stage import BODY
from farfield.tasks.references.markup import unmarked

# The keys, in a list's meta, of each line's Entry, and of the function that the last stage leaves
# to make their items. They wait, since the page shows an edit without them.
ENTRIES, PARSED = "entries", "parsed"
# A document's meta may say, by the text of an entry, what the document no longer shows of it.
KNOWN_ENTRIES = "known entries"

# Full-width letters and digits, which Chinese and Japanese typesetting has, read as plain ones.
_WIDE = re.compile("[０-９Ａ-Ｚａ-ｚ]")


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
    document = unmarked(document)
    text = _WIDE.sub(lambda letter: chr(ord(letter[0]) - 0xFEE0), document.text)
    return replace(document, text=text, meta={ENTRIES: list(entries)})
