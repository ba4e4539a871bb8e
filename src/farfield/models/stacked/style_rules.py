"""A context's style in words: how each label's spans end, and what follows them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from farfield._kernels.arrays import Ints, Longs
from farfield.core.batch import Batch
from farfield.core.labels import TagSet
from farfield.features.templates import parse
from farfield.models.stacked.votes import LABEL, Units, keys_of

_END = "the end"
_LEAST_SPANS = 3


def in_words(token: str) -> str:
    if token[0].isdigit():
        return "a number"
    if not token[0].isalpha():
        return f'"{token}"' if token == "'" else f"'{token}'"
    if token[0].isupper():
        return "a capitalised word"
    return "a lower-case word" if token[0].islower() else "a word"


class StyleRules:
    """Two statements about each span of a path, and how many spans of its context share them."""

    def __init__(self, batch: Batch, tags: TagSet, path: Ints, voters: Ints) -> None:
        self._batch, self._labels = batch, (*tags.labels, _END)
        self._firsts, self._ends, self._kinds = tags.spans(path, batch.offsets)
        sequences = voters.searchsorted(self._firsts, "right")
        self._contexts = batch.contexts.searchsorted(self._firsts, "right")

        edges = np.append(batch.types[self._ends - 1], batch.types.take(self._ends, mode="clip"))
        types, inverse = np.unique(edges, return_inverse=True)
        words = [*(in_words(batch.vocabulary[n]) for n in types.tolist()), _END]
        self._words, codes = np.unique(words, return_inverse=True)
        is_sign = np.array([word[0] in "'\"" for word in self._words], np.bool_)
        last, following = codes[inverse].reshape(2, -1)
        self._signs = np.where(is_sign[last], last, -1)
        self._following = np.where(self._ends == voters[sequences], codes[-1], following)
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


def line_rules(batch: Batch, units: Units, clue: str, tags: TagSet, path: Ints) -> list[str]:
    """Where the tokens are lines: which spans begin at lines that have the same value of a clue."""
    codes = {view: units.codes(view) for view, _ in parse(clue) if view != LABEL}
    codes[LABEL] = tags.label_ids[path].astype(np.int64) + 2
    looks = keys_of(clue, codes, batch.offsets)
    firsts, _, labels = tags.spans(path, batch.offsets)
    begun = Counter(zip(looks[firsts].tolist(), labels.tolist(), strict=True))
    examples = dict(zip(looks[firsts][::-1].tolist(), firsts[::-1].tolist(), strict=True))
    counts = Counter(looks.tolist())
    return [
        f"{tags.labels[label]} begins at lines that are set like "
        f"{batch.vocabulary[batch.types[examples[look]]][:40]!r} ({count} of {counts[look]})"
        for (look, label), count in begun.items()
        if count > 1
    ]


def _multiplicity(keys: Longs) -> Longs:
    _, inverse, counts = np.unique(keys, return_inverse=True, return_counts=True)
    return counts[inverse]
