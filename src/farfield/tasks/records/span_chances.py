"""How likely a tagger finds any span, also one that is not on its best path."""

from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.core.batch import batch_of
from farfield.core.document import Document
from farfield.core.lattice import marginals_of
from farfield.features.tokenisers import TOKENISERS
from farfield.tagger.tagger import Tagger

# Spans are proposed from so many first words, with so many last words for each.
_FIRSTS, _LASTS, _LONGEST = 12, 4, 80


class SpanChances:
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

    def logs(self, label: str, spans: Sequence[tuple[int, int]]) -> Floats:
        """Return the log-probability of each span, from its tokens' marginals."""
        starts, ends = np.array(spans, np.int64).reshape(-1, 2).T
        first, last = self._edges(label)
        found: Floats = (
            first[self._ends.searchsorted(starts, "right")]
            + last[self._starts.searchsorted(ends) - 1]
        )
        return found

    def proposed(self, label: str) -> list[tuple[int, int]]:
        """Return the likeliest spans of a label, however unlikely they are."""
        last = np.where(self._is_word, self._edges(label)[1], -np.inf)
        return [
            (int(self._starts[first]), int(self._ends[first + more]))
            for first in np.argsort(-self._of_tag(f"B-{label}") * self._is_word)[:_FIRSTS]
            for more in np.argsort(-last[first : first + _LONGEST])[:_LASTS]
            if self._is_word[first] and self._is_word[first + more]
        ]
