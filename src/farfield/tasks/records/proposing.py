"""The local model: what the tagger learns from, and the places that it proposes for a field."""

import random
import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice

import numpy as np

from farfield.core.document import Document, Span
from farfield.core.excerpts import excerpt
from farfield.pipeline.parts import lowered
from farfield.pipeline.values.kinds import Mention
from farfield.tagger.correcting.spans import in_order
from farfield.tagger.span_chances import SpanChances
from farfield.tasks.records.features import Page
from farfield.tasks.records.field import Field
from farfield.training.gold import UNKNOWN

_MOST_REPEATS, _MOST_CELLS, _LONGEST_CELL = 12, 100, 70
# The tagger learns from the lines near a value, and from about so many characters of the rest.
_NEAR, _OTHER_TEXT = 120, 1500
_PIECE = re.compile(r"[^·•|]+")
_AFTER_CAPTION = re.compile(r"(?:[^:]*:\s*)?[\W_]*(.*[^\W_])", re.S)


def candidates(
    field: Field, page: Page, tagged: SpanChances | None, more: Iterable[Mention] = ()
) -> list[Mention]:
    """Return the places that a field chooses among, in order."""
    kind, text = field.kind, page.text
    found = kind.mentions(text)
    if kind.is_open:
        places = tagged.proposed(field.label) if tagged else []
        if kind.name == "text":
            # A letterhead or a footer may have several things in one line.
            pieces = (x.span() for a, b in page.cells for x in _PIECE.finditer(text, a, b))
            cells = (_AFTER_CAPTION.match(text, a, b) for a, b in pieces if b - a < _LONGEST_CELL)
            places += islice((cell.span(1) for cell in cells if cell), _MOST_CELLS)
        own = [kind.at(text, a, b) for a, b in places if kind.values(text[a:b])]
        for value in dict.fromkeys((*(mention.values[0] for mention in own), *field.seen)):
            found += islice(page.spelling.places(value), _MOST_REPEATS)
        found += own
    return sorted({mention[:2]: mention for mention in (*found, *more)}.values())


def for_tagger(document: Document, spans: Iterable[Span]) -> Document:
    """Return what the tagger learns from. Most of a long document would teach it little."""
    kept: list[Span] = []
    # It gives a word one label. Of spans that overlap, a known and long one is kept.
    taken = np.zeros(len(document.text), bool)
    for span in sorted(spans, key=lambda s: (s.label == UNKNOWN, s.start - s.end)):
        if not taken[span.start : span.end].any():
            taken[span.start : span.end] = True
            kept.append(span)
    near, rng = np.zeros_like(taken), random.Random(len(taken))
    for span in (span for span in kept if span.label != UNKNOWN):
        near[max(span.start - _NEAR, 0) : span.end + _NEAR] = True
    blocks = [block.span() for block in re.finditer(r"(?s).{1,100}\S*\s*", document.text)]
    share = _OTHER_TEXT / len(taken)
    pieces = [(a, b) for a, b in blocks if near[a:b].any() or rng.random() < share]
    short = excerpt(document, pieces or blocks[:1])
    return replace(short, spans=tuple(lowered(short, in_order(kept))), meta=document.meta)
