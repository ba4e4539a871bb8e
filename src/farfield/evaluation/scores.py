"""Precision, recall and F1 of exact spans, and the confusion of labels among tokens."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest
from typing import Any

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.document import Document
from farfield.core.labels import OUTSIDE
from farfield.errors import FarfieldError

CONVENTION = "A span is right if its label and both its ends are, as in conlleval."

_PIECE = re.compile(r"[^\W\d_]+|\d+|\S")

Place = tuple[int, int, str]


@dataclass(frozen=True)
class Counts:
    """How many were right, of how many predicted and how many true. The rates are percentages."""

    right: int
    predicted: int
    gold: int

    @property
    def precision(self) -> float:
        return 100 * self.right / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return 100 * self.right / max(self.gold, 1)

    @property
    def f1(self) -> float:
        return 200 * self.right / max(self.predicted + self.gold, 1)

    def cells(self) -> list[str]:
        return [f"{rate:.2f}" for rate in (self.precision, self.recall, self.f1)]


@dataclass(frozen=True, eq=False, repr=False)
class Scores(Counts):
    """The counts of all spans, and of each label's in `labels`.

    confusion: the number of tokens for each (true, predicted) label, where O is none.
    by_document (D, 3): each document's right, predicted and true spans.
    """

    labels: Mapping[str, Counts]
    confusion: Mapping[tuple[str, str], int]
    by_document: Longs

    @cached_property
    def tokens(self) -> dict[str, Counts]:
        """Each label's counts of tokens, which give credit for part of a span."""
        gold, predicted = Counter[str](), Counter[str]()
        for (truth, guess), count in self.confusion.items():
            gold[truth] += count
            predicted[guess] += count
        return {
            label: Counts(self.confusion.get((label, label), 0), predicted[label], gold[label])
            for label in self.labels
        }

    @property
    def token_accuracy(self) -> float:
        right = sum(count for (truth, guess), count in self.confusion.items() if truth == guess)
        return 100 * right / max(sum(self.confusion.values()), 1)

    def __repr__(self) -> str:
        return f"<Scores: F1 {self.f1:.2f} on {self.gold} spans>"

    def __str__(self) -> str:
        rows = [
            [name, str(c.gold), *c.cells()] for name, c in [*self.labels.items(), ("all", self)]
        ]
        lines = aligned([["label", "spans", "precision", "recall", "F1"], *rows])
        return "\n".join([*lines, "", CONVENTION, f"Tokens right: {self.token_accuracy:.2f}%."])


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """The lines of a table: names to the left, figures to the right."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [
        "  ".join([row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]).rstrip()
        for row in rows
    ]


def score(gold: Iterable[Document], predicted: Iterable[Document]) -> Scores:
    """Compare two labellings of the same documents, in the same order."""
    right, guessed, true = Counter[str](), Counter[str](), Counter[str]()
    confusion = Counter[tuple[str, str]]()
    by_document = []
    for number, (truth, guess) in enumerate(zip_longest(gold, predicted), 1):
        if truth is None or guess is None or truth.text != guess.text:
            raise FarfieldError(
                f"the true and the predicted documents differ in their text from number {number}."
            )
        wanted, found = _scored(truth), _scored(guess)
        for counter, each in ((right, wanted & found), (guessed, found), (true, wanted)):
            counter.update(label for *_, label in each)
        by_document.append((len(wanted & found), len(found), len(wanted)))
        starts = _token_starts(truth)
        tokens = zip(_painted(starts, places(truth)), _painted(starts, places(guess)), strict=True)
        confusion.update(pair for pair in tokens if not is_unknown(pair[0]))
    labels = {
        name: Counts(right[name], guessed[name], true[name]) for name in sorted(true | guessed)
    }
    table = np.array(by_document, np.int64).reshape(-1, 3)
    return Scores(right.total(), guessed.total(), true.total(), labels, dict(confusion), table)


def is_unknown(label: str) -> bool:
    """Whether a label only says that nobody has labelled its stretch."""
    return label == "?" or label.endswith(("/?", ">?"))


def _scored(document: Document) -> set[tuple[Any, Any, str]]:
    """A document's spans and links. A link is scored under the label of its source."""
    links = {(x.source, x.target, f"{x.source.label} link") for x in document.links}
    return {*links, *(place for place in places(document) if not is_unknown(place[2]))}


def places(document: Document) -> set[Place]:
    """A document's spans, less any blanks at their ends, which no tagger would include."""
    found = set()
    for span in document.spans:
        text = document.text[span.start : span.end]
        if kept := text.strip():
            start = span.end - len(text.lstrip())
            found.add((start, start + len(kept), span.label))
    return found


def _token_starts(document: Document) -> Longs:
    if document.tokens is not None:
        return document.tokens.starts.astype(np.int64)
    return np.fromiter((piece.start() for piece in _PIECE.finditer(document.text)), np.int64)


def _painted(starts: Longs, spans: set[Place]) -> list[str]:
    """For each token, the label of the innermost span that holds its first character."""
    ordered = sorted(spans, key=lambda span: (span[0] - span[1], span[2]))
    ranges = starts.searchsorted([span[:2] for span in ordered]).tolist()
    labels = [OUTSIDE] * len(starts)
    for (first, end), (_, _, label) in zip(ranges, ordered, strict=True):
        labels[first:end] = [label] * (end - first)
    return labels
