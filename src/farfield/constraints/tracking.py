"""Scoring a path by its spans, with work only for the spans that changed since the last path."""

import math
from collections.abc import Callable, Iterable, Set
from functools import lru_cache
from numbers import Real
from typing import Protocol

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import (
    Constraint,
    HeldOutScores,
    Mention,
    Scorer,
    ScoringContext,
    Violation,
)
from farfield.core.document import Span
from farfield.core.labels import TagSet, covers
from farfield.core.lattice import tags_of
from farfield.errors import FarfieldError, unknown

DEFAULT_THETA = math.exp(-4)

# Minus the logs of the thetas that fitting tries. The default is first, to win a tie.
_PENALTIES = (4.0, 2.0, 8.0, 1.0, 16.0, 0.5, 0.0)


class Tally(Protocol):
    """A running count of one constraint's violations, told of each span that comes or goes."""

    def add(self, mention: Mention) -> None: ...

    def remove(self, mention: Mention) -> None: ...

    def count(self) -> float: ...

    def violations(self) -> list[Violation]:
        """Their counts add up to `count`."""

    def value_groups(self) -> tuple[list[list[Mention]], int] | None:
        """As for Scorer."""
        return None


class _Spans(dict[Mention, Span]):
    """Each mention as a Span. It holds no context, since a cycle would keep batches alive."""

    def __init__(self, context: ScoringContext) -> None:
        self._labels, self._document = tags_of(context.lattice).labels, context.document
        self._tokens = None if context.batch is None else context.batch.tokens[context.number]

    def __missing__(self, mention: Mention) -> Span:
        start, end, text = mention[0], mention[1], ""
        if self._tokens is not None and self._document is not None:
            start, end = self._tokens.starts.item(start), self._tokens.ends.item(end - 1)
            text = self._document.text[start:end]
        span = self[mention] = Span(start, end, self._labels[mention[2]], text)
        return span


class Tracker:
    """The spans of the last path seen. The scorers of one context share one, and so its work."""

    def __init__(self, context: ScoringContext) -> None:
        tags, length = tags_of(context.lattice), len(context.lattice)
        self.span, self._labels = _Spans(context).__getitem__, tags.labels
        self._label_ids, self._continues = tags.label_ids.tolist(), _successors(tags)
        self._heads = set(context.lattice.offsets.tolist())
        self._tallies: dict[int, list[Tally]] = {}
        blank = max(int(tags.spelling[-1, 0]), 0)
        self._tags = [blank] * length
        self._path = np.full(length, blank, np.int32)
        self._bytes = b""
        self.mentions = self._mentions_near(range(length) if self._label_ids[blank] >= 0 else ())

    def label_ids(self, labels: Iterable[str]) -> set[int]:
        """The numbers of the labels that these names cover."""
        return {label_id for label in labels for label_id in _label_ids_of(self._labels, label)}

    def subscribe(self, tally: Tally, label_ids: set[int]) -> None:
        for label_id in label_ids:
            self._tallies.setdefault(label_id, []).append(tally)
        for mention in sorted(self.mentions):
            if mention[2] in label_ids:
                tally.add(mention)

    def move_to(self, path: Ints) -> None:
        if (seen := path.tobytes()) == self._bytes:
            return
        changed = (path != self._path).nonzero()[0]
        tokens = changed.tolist()
        old = self._mentions_near(tokens)
        for token, tag in zip(tokens, path[changed].tolist(), strict=True):
            self._tags[token] = tag
        new = self._mentions_near(tokens)
        self._path, self._bytes = path.copy(), seen
        for mention in old - new:
            self.mentions.remove(mention)
            for tally in self._tallies.get(mention[2], ()):
                tally.remove(mention)
        for mention in new - old:
            self.mentions.add(mention)
            for tally in self._tallies.get(mention[2], ()):
                tally.add(mention)

    def _mentions_near(self, tokens: Iterable[int]) -> set[Mention]:
        """The spans that hold or touch these tokens, which are in order."""
        tags, label_ids, heads, continues = (
            self._tags,
            self._label_ids,
            self._heads,
            self._continues,
        )
        found, reached, length = set(), 0, len(tags)
        for token in tokens:
            first = token - 1 if token > reached else reached
            while first <= token + 1 and first < length:
                reached = first + 1
                if (own := label_ids[tags[first]]) >= 0:
                    while first not in heads and tags[first] in continues[tags[first - 1]]:
                        first -= 1
                    while reached not in heads and tags[reached] in continues[tags[reached - 1]]:
                        reached += 1
                    found.add((first, reached, own))
                first = reached
        return found


class SpanScorer(Scorer):
    """Charges theta for each violation that a tally counts."""

    def __init__(
        self,
        tracker: Tracker,
        tally: Tally,
        label_ids: set[int],
        theta: float,
        missing_labels: Set[int] | None = frozenset(),
    ) -> None:
        self.tally, self._tracker, self.missing_labels = tally, tracker, missing_labels
        self._log_theta = math.log(theta) if theta else -math.inf
        self.seen_labels = label_ids
        tracker.subscribe(tally, label_ids)

    def count(self, path: Ints) -> float:
        self._tracker.move_to(path)
        return self.tally.count()

    def log_factor(self, path: Ints) -> float:
        count = self.count(path) if self._log_theta else 0
        return count * self._log_theta if count else 0.0

    def violations(self, path: Ints) -> list[Violation]:
        return self.tally.violations() if self.log_factor(path) else []

    def value_groups(self, path: Ints) -> tuple[list[list[Mention]], int] | None:
        self._tracker.move_to(path)
        return self.tally.value_groups()


@lru_cache(maxsize=16)
def _successors(tags: TagSet) -> list[list[int]]:
    """For each tag, those that go on with its span."""
    return [row.nonzero()[0].tolist() for row in tags.continues]


@lru_cache(maxsize=1024)
def _label_ids_of(labels: tuple[str, ...], name: str) -> list[int]:
    if found := [label_id for label_id, label in enumerate(labels) if covers(name, label)]:
        return found
    raise unknown("label", name, labels)


def fit_theta(with_theta: Callable[[float], Constraint], held_out: HeldOutScores) -> Constraint:
    """The constraint with the theta that labels the held-out documents best."""
    candidates = (with_theta(math.exp(-penalty)) for penalty in _PENALTIES)
    return held_out.best(candidates, probe=with_theta(0.5))


def check_theta(theta: object, name: str) -> None:
    if isinstance(theta, bool) or not isinstance(theta, Real) or not 0 <= float(theta) <= 1:
        raise FarfieldError(
            f"{name}: theta is a factor from 0, which forbids, to 1, which is free; not {theta!r}."
        )
