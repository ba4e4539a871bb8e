"""A context's style in words: how each label's spans end, and what follows them."""

from collections.abc import Iterator

import numpy as np

from farfield._kernels.arrays import Ints, Longs
from farfield.constraints.base import Violation
from farfield.core.batch import Batch
from farfield.core.labels import TagSet

_END = "the end"
_LEAST_SPANS = 3
_EVIDENCE = 2


def in_words(token: str) -> str:
    if token[0].isdigit():
        return "a number"
    if not token[0].isalpha():
        return f'"{token}"' if token == "'" else f"'{token}'"
    if token[0].isupper():
        return "a capitalised word"
    return "a lower-case word" if token[0].islower() else "a word"


class Habits:
    """Two statements about each span of a path, and how many spans of its context share them."""

    def __init__(self, batch: Batch, tags: TagSet, path: Ints) -> None:
        self._batch, self._labels = batch, (*tags.labels, _END)
        self._firsts, self._ends, self._kinds = tags.spans(path, batch.offsets)
        sequences = batch.offsets.searchsorted(self._firsts, "right")
        self._contexts = batch.contexts.searchsorted(self._firsts, "right")

        edges = np.append(batch.types[self._ends - 1], batch.types.take(self._ends, mode="clip"))
        types, inverse = np.unique(edges, return_inverse=True)
        words = [*(in_words(batch.vocabulary[n]) for n in types.tolist()), _END]
        self._words, codes = np.unique(words, return_inverse=True)
        is_sign = np.array([word[0] in "'\"" for word in self._words], np.bool_)
        last, following = codes[inverse].reshape(2, -1)
        self._signs = np.where(is_sign[last], last, -1)
        self._following = np.where(self._ends == batch.offsets[sequences], codes[-1], following)
        self._next = np.where(np.diff(sequences, append=-1) == 0, np.roll(self._kinds, -1), -1)

        label = self._contexts * len(self._labels) + self._kinds
        ending = (self._signs + 1) * len(self._words) + self._following
        self._keys = np.array(
            [label * (len(self._words) + 1) ** 2 + ending, label * len(self._labels) + self._next]
        )
        self._support = np.array([_multiplicity(keys) for keys in self._keys])
        self._totals = _multiplicity(label)

    def rules(self) -> Iterator[str]:
        """Each statement that holds for half of its label's spans, in order of appearance."""
        usual = (2 * self._support >= self._totals) & (self._support >= _LEAST_SPANS)
        spans, statements = usual.T.nonzero()
        firsts = np.unique(self._keys[statements, spans] * 2 + statements, return_index=True)[1]
        return (self._said(statements[n], spans[n]) for n in np.sort(firsts))

    def reasons(self, firsts: Ints, ends: Ints) -> list[Violation]:
        """For each run of tokens, the statement about its spans that most others bear out."""
        lows = self._ends.searchsorted(firsts, "right").tolist()
        highs = self._firsts.searchsorted(ends).tolist()
        # How a span ends says more than what follows it, so it wins unless it is much rarer.
        merit = (self._support - 1) * np.array([[2], [1]])
        statements, merits = merit.argmax(axis=0).tolist(), merit.max(axis=0).tolist()
        order = self._keys.argsort(axis=1, kind="stable")
        starts = [keys[o].searchsorted(keys) for keys, o in zip(self._keys, order, strict=True)]
        reasons, peers = [], []
        for low, high in zip(lows, highs, strict=True):
            span = max(range(low, high), key=merits.__getitem__, default=None)
            if span is None or not merits[span]:
                reasons.append(("the rest of the document is labelled that way", 0))
                continue
            statement = statements[span]
            alike = order[statement, starts[statement][span] :][: self._support[statement, span]]
            others = [n for n in alike[: _EVIDENCE + 1].tolist() if n != span][:_EVIDENCE]
            reasons.append((self._said(statement, span), len(others)))
            peers += others
        names = [self._labels[kind] for kind in self._kinds[peers].tolist()]
        evidence = iter(self._batch.spans(self._firsts[peers], self._ends[peers], names))
        return [
            Violation(reason, None, tuple(next(evidence) for _ in range(count)))
            for reason, count in reasons
        ]

    def _said(self, statement: int, span: int) -> str:
        if statement == 0:
            sign = f" at {self._words[self._signs[span]]}" if self._signs[span] >= 0 else ""
            following = self._words[self._following[span]]
            claim = f"ends{sign} " + (
                "with the line" if following == _END else f"before {following}"
            )
        elif self._next[span] < 0:
            claim = "comes last"
        else:
            claim = f"is followed by {self._labels[self._next[span]]}"
        share = f"{self._support[statement, span]} of {self._totals[span]}"
        return f"{self._labels[self._kinds[span]]} {claim} ({share})"


def _multiplicity(keys: Longs) -> Longs:
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[inverse]
