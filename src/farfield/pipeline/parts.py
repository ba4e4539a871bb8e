"""Where a stage runs: on the whole document, or on excerpts that earlier stages make possible.

A stage sees an excerpt's own offsets and short labels. In the whole document its spans have the
part's `prefix` before their labels. A prefix that ends in `/` nests them in an earlier span, as in
`item/price`. One that ends in `>` opens a layer of its own, whose spans may cross those of any
other, as `reference>title` crosses the lines that the finder labels.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import TYPE_CHECKING, ClassVar, NamedTuple

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.document import Document, Origin, Span, spans_of
from farfield.core.excerpts import Piece, excerpt
from farfield.core.registry import component
from farfield.errors import FarfieldError
from farfield.features.tokenisers import TOKENISERS

if TYPE_CHECKING:
    from farfield.pipeline.analysis import Analysis

LAYER = ">"
_LINE = re.compile("^.*", re.M)


class RowLabels(NamedTuple):
    """The labels, in the whole document, by which an earlier stage makes a part's rows.

    A row's first stretch `opens` it. If `continues` is None, a row is one span. A new row
    must lie `inside` a span of that label, if there is one.
    """

    opens: str
    continues: str | None
    dropped: str
    inside: str | None = None


@component("whole@1")
@dataclass(frozen=True)
class Part:
    """The whole document. A subclass cuts excerpts from it, and is a component too."""

    # Set where a person may split, join, add and remove rows.
    row_labels: ClassVar[RowLabels | None] = None

    @property
    def prefix(self) -> str:
        return ""

    def cut(self, analysis: "Analysis") -> list[Document]:
        """Return the excerpts. Each has an `origin` that leads back to the analysed document."""
        return [analysis.source]

    def rows(self, document: Document) -> list[tuple[int, int]]:
        """Return the stretches of an excerpt that a classifier gives a class each."""
        return [line.span() for line in _LINE.finditer(document.text)]

    def row_facts(self, document: Document) -> list[tuple[str, float]]:
        """Return each row's printed name or number, and the chance that it is cut rightly."""
        return [("", 1.0)] * len(self.rows(document))

    def tokenised(self, document: Document, tokeniser: str) -> Document:
        """Return an excerpt with tokens, if the tokeniser alone would not cut it rightly."""
        return document

    def declared(self, document: Document) -> list[Span]:
        """Return the spans that the file itself gives an excerpt. A tagger keeps to them."""
        return []

    def mended(self, document: Document, spans: Sequence[Span]) -> Sequence[Span]:
        """Return a tagger's spans after the part's own rules, which corrections overrule."""
        return spans

    def of_rows(self, rows: list[str]) -> Document:
        """Return the excerpt that these strings stand for, when a user gives them one by one."""
        return Document("\n".join(" ".join(row.split()) for row in rows))

    def labelled(self, document: Document) -> Document:
        """Return an excerpt of training data with any labels in its meta turned into spans."""
        return document

    def to_review(self, document: Document, run: Callable[[Document], "Analysis"]) -> Document:
        """Return the document that the page keeps corrections on, if this is the main part."""
        return document


WHOLE = Part()


@component("inside@1")
@dataclass(frozen=True)
class Inside(Part):
    """The spans that have a label, read together, so that they share a style."""

    label: str

    def __post_init__(self) -> None:
        if not isinstance(self.label, str) or not self.label:
            raise FarfieldError(f"a stage runs within the spans of a label, not {self.label!r}.")

    @property
    def prefix(self) -> str:
        return f"{self.label}/"

    def cut(self, analysis: "Analysis") -> list[Document]:
        pieces: list[Piece] = []
        for span in analysis.document.spans:
            if span.label == self.label:
                pieces += (span.start, span.end), "\n\n"
        return [excerpt(analysis.source, pieces[:-1])] if pieces else []

    def rows(self, document: Document) -> list[tuple[int, int]]:
        if (origin := document.origin) is None:
            return super().rows(document)
        return list(zip(origin.starts.tolist(), origin.ends.tolist(), strict=True))

    def tokenised(self, document: Document, tokeniser: str) -> Document:
        """Each span begins a sequence, so that nothing is found across two."""
        tokens = TOKENISERS[tokeniser](document.text)
        heads = tokens.starts.searchsorted([start for start, _ in self.rows(document)])
        offsets = np.union1d(tokens.offsets, heads).astype(np.int32)
        return replace(document, tokens=replace(tokens, offsets=offsets))


def _origins(document: Document) -> list[Origin]:
    return [document.origin, *_origins(document.origin.whole)] if document.origin else []


def lifted(document: Document, spans: Iterable[Span], prefix: str = "") -> list[Span]:
    """Return an excerpt's spans as the whole document's, less any that lie in added text."""
    found = list(spans)
    if not (origins := _origins(document)) and not prefix:
        return found
    starts, ends = _edges(found)
    for origin in origins:
        starts, ends = origin.lifted(starts, ends)
    text = (origins[-1].whole if origins else document).text
    return _placed(found, starts, ends, text, lambda label: prefix + label)


def lowered(document: Document, spans: Iterable[Span], prefix: str = "") -> list[Span]:
    """Return what an excerpt has of these spans of the whole document, without the prefix."""
    starts, ends = lowered_edges(document, *_edges(found := list(spans)))
    return _placed(found, starts, ends, document.text, lambda label: label.removeprefix(prefix))


def lowered_edges(document: Document, starts: Longs, ends: Longs) -> tuple[Longs, Longs]:
    """The same for stretches. One that the excerpt does not have comes back empty."""
    for origin in reversed(_origins(document)):
        starts, ends = origin.lowered(starts, ends)
    return starts, ends


def _edges(spans: list[Span]) -> tuple[Longs, Longs]:
    return np.array([s.start for s in spans], np.int64), np.array([s.end for s in spans], np.int64)


def _placed(
    spans: list[Span], starts: Longs, ends: Longs, text: str, named: Callable[[str], str]
) -> list[Span]:
    """The spans at other offsets, less those that have become empty."""
    kept = starts < ends
    spans, firsts, lasts = list(compress(spans, kept)), starts[kept].tolist(), ends[kept].tolist()
    texts = (text[first:last] for first, last in zip(firsts, lasts, strict=True))
    labels, chances = (named(s.label) for s in spans), (s.confidence for s in spans)
    return spans_of(firsts, lasts, labels, texts, chances)


def stretches(document: Document, start: int, end: int) -> list[tuple[int, int]]:
    """Return the stretches of the whole document that some of an excerpt's text is made of."""
    found = [(start, end)]
    for origin in _origins(document):
        found = [each for stretch in found for each in origin.stretches(*stretch)]
    return found
