"""Judging a path by its spans, with work only for the spans that changed since the last path."""

import math
from collections.abc import Iterable
from functools import lru_cache
from numbers import Real
from typing import Protocol

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Scene, Violation
from farfield.core.document import Span
from farfield.core.labels import TagSet, covers
from farfield.core.lattice import tags_of
from farfield.errors import FarfieldError, unknown

DEFAULT_THETA = math.exp(-4)

Run = tuple[int, int, int]  # a span as its first token, its end token and its kind


class Tally(Protocol):
    """A running count of one constraint's violations, told of each span that comes or goes."""

    def add(self, run: Run) -> None: ...

    def remove(self, run: Run) -> None: ...

    def count(self) -> float: ...

    def violations(self) -> list[Violation]:
        """Their counts add up to `count`."""


class _Spans(dict[Run, Span]):
    """Each run as a Span. It refers to no scene or tracker: a cycle would keep batches alive."""

    def __init__(self, scene: Scene) -> None:
        self._labels, self._document = tags_of(scene.lattice).labels, scene.document
        self._tokens = None if scene.batch is None else scene.batch.tokens[scene.number]

    def __missing__(self, run: Run) -> Span:
        start, end, text = run[0], run[1], ""
        if self._tokens is not None and self._document is not None:
            start, end = self._tokens.starts.item(start), self._tokens.ends.item(end - 1)
            text = self._document.text[start:end]
        span = self[run] = Span(start, end, self._labels[run[2]], text)
        return span


class Tracker:
    """The spans of the last path seen. The judges of one scene share one, and so its work."""

    def __init__(self, scene: Scene) -> None:
        tags, length = tags_of(scene.lattice), len(scene.lattice)
        self.span, self._labels = _Spans(scene).__getitem__, tags.labels
        self._kind, self._continues = tags.kind.tolist(), _successors(tags)
        self._heads = set(scene.lattice.offsets.tolist())
        self._tallies: dict[int, list[Tally]] = {}
        blank = max(int(tags.spelling[-1, 0]), 0)
        self._tags = [blank] * length
        self._path = np.full(length, blank, np.int32)
        self._bytes = b""
        self.runs = self._runs_near(range(length) if self._kind[blank] >= 0 else ())

    def kinds(self, labels: Iterable[str]) -> set[int]:
        """The kinds of span that these names cover."""
        return {kind for label in labels for kind in _kinds(self._labels, label)}

    def subscribe(self, tally: Tally, kinds: set[int]) -> None:
        for kind in kinds:
            self._tallies.setdefault(kind, []).append(tally)
        for run in sorted(self.runs):
            if run[2] in kinds:
                tally.add(run)

    def move_to(self, path: Ints) -> None:
        if (seen := path.tobytes()) == self._bytes:
            return
        changed = (path != self._path).nonzero()[0]
        tokens = changed.tolist()
        old = self._runs_near(tokens)
        for token, tag in zip(tokens, path[changed].tolist(), strict=True):
            self._tags[token] = tag
        new = self._runs_near(tokens)
        self._path, self._bytes = path.copy(), seen
        for run in old - new:
            self.runs.remove(run)
            for tally in self._tallies.get(run[2], ()):
                tally.remove(run)
        for run in new - old:
            self.runs.add(run)
            for tally in self._tallies.get(run[2], ()):
                tally.add(run)

    def _runs_near(self, tokens: Iterable[int]) -> set[Run]:
        """The spans that hold or touch these tokens, which are in order."""
        tags, kind, heads, continues = self._tags, self._kind, self._heads, self._continues
        found, reached, length = set(), 0, len(tags)
        for token in tokens:
            first = token - 1 if token > reached else reached
            while first <= token + 1 and first < length:
                reached = first + 1
                if (own := kind[tags[first]]) >= 0:
                    while first not in heads and tags[first] in continues[tags[first - 1]]:
                        first -= 1
                    while reached not in heads and tags[reached] in continues[tags[reached - 1]]:
                        reached += 1
                    found.add((first, reached, own))
                first = reached
        return found


class SpanJudge:
    """Charges theta for each violation that a tally counts."""

    ceiling = 0.0

    def __init__(self, tracker: Tracker, tally: Tally, kinds: set[int], theta: float) -> None:
        self.tally, self._tracker = tally, tracker
        self._log_theta = math.log(theta) if theta else -math.inf
        tracker.subscribe(tally, kinds)

    def count(self, path: Ints) -> float:
        self._tracker.move_to(path)
        return self.tally.count()

    def log_factor(self, path: Ints) -> float:
        count = self.count(path) if self._log_theta else 0
        return count * self._log_theta if count else 0.0

    def violations(self, path: Ints) -> list[Violation]:
        return self.tally.violations() if self.log_factor(path) else []

    def camps(self, path: Ints) -> tuple[list[list[Run]], int] | None:
        """For a rule on values: the spans of each value, and how many values may stay."""
        self._tracker.move_to(path)
        return self.tally.camps() if hasattr(self.tally, "camps") else None


@lru_cache(maxsize=16)
def _successors(tags: TagSet) -> list[list[int]]:
    """For each tag, those that go on with its span."""
    return [row.nonzero()[0].tolist() for row in tags.continues]


@lru_cache(maxsize=1024)
def _kinds(labels: tuple[str, ...], name: str) -> list[int]:
    if found := [kind for kind, label in enumerate(labels) if covers(name, label)]:
        return found
    raise unknown("label", name, labels)


def check_theta(theta: object, name: str) -> None:
    if isinstance(theta, bool) or not isinstance(theta, Real) or not 0 <= float(theta) <= 1:
        raise FarfieldError(
            f"{name}: theta is a factor from 0, which forbids, to 1, which is free; not {theta!r}."
        )
