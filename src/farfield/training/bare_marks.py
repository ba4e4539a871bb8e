"""Training data that marks a few spans, and leaves all else unknown.

A new model explains such data best by labelling every word. But whoever marked a span has read its
line, so the other words there count as no span. Taking more of the text for blank than that found
fewer of the unmarked names in CoNLL-2003's testa, and gained little precision.
"""

import logging
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from farfield.core.document import Document, Span
from farfield.core.labels import UNKNOWN
from farfield.training.gold import outer_spans

log = logging.getLogger("farfield")

_WORD = re.compile(r"\w+")
_LINE = re.compile(".+")


def with_blanks(documents: Sequence[Document]) -> Sequence[Document]:
    """Return the documents as they are, unless they show too few words that are in no span."""
    outer = [span for document in documents for span in outer_spans(document)]
    unknown = sum(len(_WORD.findall(span.text)) for span in outer if span.label == UNKNOWN)
    marked = sum(len(_WORD.findall(span.text)) for span in outer) - unknown
    if not 0 < marked < unknown:
        return documents
    if 2 * (sum(len(_WORD.findall(each.text)) for each in documents) - marked - unknown) >= marked:
        return documents
    log.info("Nearly all text is unknown, so the rest of each line with a span counts as no span.")
    spans = (span for span in outer if span.label != UNKNOWN)
    words = {word.casefold() for span in spans for word in _WORD.findall(span.text)}
    return [replace(each, spans=tuple(_narrowed(each, words))) for each in documents]


def _narrowed(document: Document, marked: set[str]) -> Iterator[Span]:
    """On a line that has a span, only the words that are marked elsewhere stay unknown."""
    text, known = document.text, [span for span in document.spans if span.label != UNKNOWN]
    lines = {text.rfind("\n", 0, at) for span in known for at in (span.start, span.end - 1)}
    yield from known
    for span in (span for span in document.spans if span.label == UNKNOWN):
        for line in _LINE.finditer(text, span.start, span.end):
            if text.rfind("\n", 0, line.start()) not in lines:
                yield Span(*line.span(), UNKNOWN)
                continue
            words = _WORD.finditer(text, *line.span())
            yield from (Span(*x.span(), UNKNOWN) for x in words if x[0].casefold() in marked)
