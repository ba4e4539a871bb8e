"""The running counts behind the template constraints."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Scene, Violation
from farfield.constraints.tracking import Run, Tracker
from farfield.constraints.values import SortKey, plain, reader, sort_key
from farfield.core.batch import Batch
from farfield.core.document import Span

_EVIDENCE = 5


class _Values:
    """Spans by their values. Text that the normaliser cannot read stands for itself."""

    self_contained = True

    def __init__(self, tracker: Tracker, normaliser: str) -> None:
        self._span, self._read = tracker.span, reader(normaliser)
        self._holders: dict[str, set[Run]] = {}

    def _values(self, run: Run) -> tuple[str, ...]:
        text = self._span(run).text
        return self._read(text) or (plain(text) or text,)

    def _hold(self, value: str, run: Run) -> None:
        self._holders.setdefault(value, set()).add(run)

    def _drop(self, value: str, run: Run) -> None:
        self._holders[value].remove(run)
        if not self._holders[value]:
            del self._holders[value]

    def _spans(self, runs: Iterable[Run]) -> tuple[Span, ...]:
        return tuple(map(self._span, sorted(runs)[:_EVIDENCE]))


class Disagreement(_Values):
    """The tokens of the spans that lack the value which most tokens have."""

    def __init__(self, tracker: Tracker, normaliser: str) -> None:
        super().__init__(tracker, normaliser)
        self._tokens, self._weights = 0, dict[str, int]()

    def add(self, run: Run) -> None:
        self._tokens += run[1] - run[0]
        for value in self._values(run):
            self._hold(value, run)
            self._weights[value] = self._weights.get(value, 0) + run[1] - run[0]

    def remove(self, run: Run) -> None:
        self._tokens -= run[1] - run[0]
        for value in self._values(run):
            self._drop(value, run)
            self._weights[value] -= run[1] - run[0]

    def count(self) -> float:
        return self._tokens - max(self._weights.values(), default=0)

    def violations(self) -> list[Violation]:
        holders = self._holders
        agreed = holders[min(holders, key=lambda v: (-self._weights[v], min(holders[v]), v))]
        evidence = self._spans(agreed)
        found = []
        for run in sorted(set().union(*holders.values()) - agreed):
            span = self._span(run)
            reason = f"{span.label} cannot be both {span.text!r} and {evidence[0].text!r}"
            found.append(Violation(reason, span, evidence, run[1] - run[0]))
        return found

    def camps(self) -> tuple[list[list[Run]], int]:
        return [sorted(runs) for _, runs in sorted(self._holders.items())], 1


class Variety(_Values):
    """How many values there are too many, or too few."""

    def __init__(
        self, tracker: Tracker, normaliser: str, label: str, least: int, most: int | None
    ) -> None:
        super().__init__(tracker, normaliser)
        self._label, self._least, self._most = label, least, most
        self.self_contained = not least
        self.wanted = tracker.kinds([label])

    def add(self, run: Run) -> None:
        self._hold(self._values(run)[0], run)

    def remove(self, run: Run) -> None:
        self._drop(self._values(run)[0], run)

    def count(self) -> float:
        found = len(self._holders)
        return max(self._least - found, 0 if self._most is None else found - self._most, 0)

    def violations(self) -> list[Violation]:
        camps = sorted(self._holders.values(), key=lambda runs: (-len(runs), min(runs)))
        has = f"{self._label} has {len(camps)} different value{'s' * (len(camps) != 1)}"
        evidence = self._spans(map(min, camps[: self._most]))
        if len(camps) < self._least:
            return [Violation(f"{has}, but needs {self._least}", None, evidence, self.count())]
        reason = f"{has}, but may have {self._most}"
        return [
            Violation(reason, self._span(run), evidence, 1 / len(runs))
            for runs in camps[self._most :]
            for run in sorted(runs)
        ]

    def camps(self) -> tuple[list[list[Run]], int]:
        camps = [sorted(runs) for _, runs in sorted(self._holders.items())]
        return camps, len(camps) if self._most is None else self._most


class Disorder:
    """The pairs of spans that are out of order, or level. Unreadable text is in no pair."""

    self_contained = True

    def __init__(self, tracker: Tracker, normaliser: str | None, early_kinds: set[int]) -> None:
        self._span, self._early_kinds = tracker.span, early_kinds
        self._read = None if normaliser is None else reader(normaliser)
        self._early: list[tuple[SortKey, Run]] = []
        self._late: list[tuple[SortKey, Run]] = []
        self._pairs = 0

    def _key(self, run: Run) -> SortKey | None:
        """Of several readings, the one that is kindest to the span."""
        if self._read is None:
            return run[0], ()
        kindest: Callable[..., SortKey | None] = min if run[2] in self._early_kinds else max
        found = self._read(self._span(run).text)
        return kindest(map(sort_key, found), default=None)

    def _rivals(self, key: SortKey, run: Run) -> int:
        if run[2] in self._early_kinds:
            return bisect_right(self._late, key, key=lambda entry: entry[0])
        return len(self._early) - bisect_left(self._early, key, key=lambda entry: entry[0])

    def add(self, run: Run) -> None:
        if (key := self._key(run)) is not None:
            insort(self._early if run[2] in self._early_kinds else self._late, (key, run))
            self._pairs += self._rivals(key, run)

    def remove(self, run: Run) -> None:
        if (key := self._key(run)) is not None:
            side = self._early if run[2] in self._early_kinds else self._late
            del side[bisect_left(side, (key, run))]
            self._pairs -= self._rivals(key, run)

    def count(self) -> float:
        return self._pairs

    def violations(self) -> list[Violation]:
        found = []
        for key, run in self._late:
            if count := self._rivals(key, run):
                span = self._span(run)
                rivals = tuple(self._span(r) for _, r in self._early[-min(count, _EVIDENCE) :])
                early = f"{rivals[0].label} {rivals[0].text!r}"
                reason = f"{early} must come before {span.label} {span.text!r}"
                found.append(Violation(reason, span, rivals, count))
        return found


@dataclass(frozen=True)
class _WordNumbers:
    """For `Batch.memo`: a number (T,) for each token's normalised word, or 0 if it has none."""

    normaliser: str

    def __call__(self, batch: Batch) -> Ints:
        numbers: dict[str, int] = {}
        values = map(reader(self.normaliser), batch.vocabulary)
        found = [numbers.setdefault(v[0], len(numbers) + 1) if v else 0 for v in values]
        return np.array(found, np.int32)[batch.types]


class Misses:
    """The places where the last word of some span stands outside every span."""

    self_contained = True

    def __init__(self, tracker: Tracker, normaliser: str, scene: Scene, batch: Batch) -> None:
        self._span = tracker.span
        numbers = batch.memo(_WordNumbers(normaliser))
        self._words = numbers[scene.first : scene.first + len(scene.lattice)]
        self._runs: set[Run] = set()
        self._ending: dict[int, set[Run]] = {}
        self._misses = 0

    @cached_property
    def _outside(self) -> dict[int, int]:
        return dict(Counter(self._words[self._words > 0].tolist()))

    def add(self, run: Run) -> None:
        self._runs.add(run)
        if last := self._cover(run, -1):
            if last not in self._ending:
                self._misses += self._outside[last]
            self._ending.setdefault(last, set()).add(run)

    def remove(self, run: Run) -> None:
        self._runs.remove(run)
        if last := self._cover(run, 1):
            self._ending[last].remove(run)
            if not self._ending[last]:
                del self._ending[last]
                self._misses -= self._outside[last]

    def _cover(self, run: Run, change: int) -> int:
        """Move a span's words in or out of the count, and return the last of them."""
        last, outside = 0, self._outside
        for word in self._words[run[0] : run[1]].tolist():
            if word:
                outside[word] += change
                self._misses += change * (word in self._ending)
                last = word
        return last

    def count(self) -> float:
        return self._misses

    def violations(self) -> list[Violation]:
        sources = {
            word: sorted(runs)[:_EVIDENCE]
            for word, runs in self._ending.items()
            if self._outside[word]
        }
        inside = {token for first, end, _ in self._runs for token in range(first, end)}
        found = []
        tokens = self._words.nonzero()[0]
        for token, word in zip(tokens.tolist(), self._words[tokens].tolist(), strict=True):
            if word in sources and token not in inside:
                evidence = tuple(map(self._span, sources[word]))
                span = self._span((token, token + 1, sources[word][0][2]))
                reason = f"{span.text!r} ends the {span.label} {evidence[0].text!r}"
                found.append(Violation(f"{reason}, so it is that everywhere", span, evidence))
        return found
