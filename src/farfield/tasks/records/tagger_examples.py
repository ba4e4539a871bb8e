"""What a tagger learns from, once the places of a sheet's values are known."""

import random
import re
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from farfield.core.document import Document, Span
from farfield.core.excerpts import excerpt
from farfield.core.labels import UNKNOWN
from farfield.pipeline.parts import lowered
from farfield.tagger.correcting.spans import in_order

# The tagger learns from the lines near a value, and from about so many characters of the rest.
_NEAR, _OTHER_TEXT = 120, 1500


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
