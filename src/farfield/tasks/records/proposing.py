"""The local model: what the tagger learns from, and the places that it proposes for a field."""

import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.core.batch import batch_of
from farfield.core.document import Document, Span
from farfield.core.excerpts import excerpt
from farfield.core.lattice import marginals_of
from farfield.features.tokenisers import TOKENISERS
from farfield.pipeline.parts import lowered
from farfield.pipeline.values.kinds import Mention
from farfield.tagger.correcting.spans import in_order
from farfield.tagger.tagger import Tagger
from farfield.tasks.records.features import Page
from farfield.tasks.records.field import Field
from farfield.training.gold import UNKNOWN

# The tagger proposes spans from so many first words, with so many last words for each.
_FIRSTS, _LASTS, _LONGEST = 12, 4, 80
_MOST_REPEATS, _MOST_CELLS, _LONGEST_CELL = 12, 100, 70
# The tagger learns from the lines near a value, and from about so many characters of the rest.
_NEAR, _OTHER_TEXT = 120, 1500
_AFTER_CAPTION = re.compile(r"(?:[^:]*:\s*)?[\W_]*(.*[^\W_])", re.S)


class Tagged:
    """The tagger's probabilities for the spans of one document."""

    def __init__(self, tagger: Tagger, document: Document) -> None:
        batch = batch_of([document], TOKENISERS[tagger.tokeniser])
        self._starts, self._ends, self._tags = batch.starts, batch.ends, tagger.model.tags.names
        self._chances = marginals_of(tagger.model.lattice(batch)) + 1e-12
        self._is_word = np.array([word[0].isalnum() for word in batch.vocabulary], bool)[
            batch.types
        ]

    def _of_tag(self, tag: str) -> Floats:
        if tag not in self._tags:
            return np.full(len(self._starts), 1e-12)
        return self._chances[:, self._tags.index(tag)]

    def _edges(self, label: str) -> tuple[Floats, Floats]:
        """For each token, what it adds to a span's log-probability as its first and as its last."""
        begins, inside = self._of_tag(f"B-{label}"), self._of_tag(f"I-{label}")
        goes_on = np.minimum(np.append(inside[1:], 1e-12) / (begins + inside), 1 - 1e-4)
        so_far = np.log(goes_on).cumsum() - np.log(goes_on)
        return np.log(begins) - so_far, so_far + np.log1p(-goes_on)

    def logs(self, label: str, mentions: Sequence[Mention]) -> Floats:
        starts, ends = np.array([mention[:2] for mention in mentions]).reshape(-1, 2).T
        first, last = self._edges(label)
        found: Floats = (
            first[self._ends.searchsorted(starts, "right")]
            + last[self._starts.searchsorted(ends) - 1]
        )
        return found

    def proposed(self, label: str) -> list[tuple[int, int]]:
        last = np.where(self._is_word, self._edges(label)[1], -np.inf)
        return [
            (int(self._starts[first]), int(self._ends[first + more]))
            for first in np.argsort(-self._of_tag(f"B-{label}") * self._is_word)[:_FIRSTS]
            for more in np.argsort(-last[first : first + _LONGEST])[:_LASTS]
            if self._is_word[first] and self._is_word[first + more]
        ]


def candidates(
    field: Field, page: Page, tagged: Tagged | None, more: Iterable[Mention] = ()
) -> list[Mention]:
    """Return the places that a field chooses among, in order."""
    kind, text = field.kind, page.text
    found = kind.mentions(text)
    if kind.is_open:
        places = tagged.proposed(field.label) if tagged else []
        if kind.name == "text":
            cells = (
                _AFTER_CAPTION.match(text, a, b) for a, b in page.cells if b - a < _LONGEST_CELL
            )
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
