"""The running counts behind the field constraints."""

from bisect import bisect_left, bisect_right, insort
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from farfield._kernels.arrays import Ints
from farfield.constraints.base import Mention, ScoringContext, Violation
from farfield.constraints.tracking import Tally, Tracker
from farfield.constraints.values import SortKey, plain, reader, sort_key
from farfield.core.batch import Batch
from farfield.core.document import Span
from farfield.errors import quantity

_EVIDENCE = 5


class _Values(Tally):
    """Spans by their values. Text that the normaliser cannot read stands for itself."""

    def __init__(self, tracker: Tracker, normaliser: str) -> None:
        self._span, self._read = tracker.span, reader(normaliser)
        self._holders: dict[str, set[Mention]] = {}

    def _values(self, mention: Mention) -> tuple[str, ...]:
        text = self._span(mention).text
        return self._read(text) or (plain(text) or text,)

    def _hold(self, value: str, mention: Mention) -> None:
        self._holders.setdefault(value, set()).add(mention)

    def _drop(self, value: str, mention: Mention) -> None:
        self._holders[value].remove(mention)
        if not self._holders[value]:
            del self._holders[value]

    def _spans(self, mentions: Iterable[Mention]) -> tuple[Span, ...]:
        return tuple(map(self._span, sorted(mentions)[:_EVIDENCE]))


class Disagreement(_Values):
    """The tokens of the spans that lack the value which most tokens have."""

    def __init__(self, tracker: Tracker, normaliser: str) -> None:
        super().__init__(tracker, normaliser)
        self._tokens, self._weights = 0, dict[str, int]()

    def add(self, mention: Mention) -> None:
        self._tokens += mention[1] - mention[0]
        for value in self._values(mention):
            self._hold(value, mention)
            self._weights[value] = self._weights.get(value, 0) + mention[1] - mention[0]

    def remove(self, mention: Mention) -> None:
        self._tokens -= mention[1] - mention[0]
        for value in self._values(mention):
            self._drop(value, mention)
            self._weights[value] -= mention[1] - mention[0]

    def count(self) -> float:
        return self._tokens - max(self._weights.values(), default=0)

    def violations(self) -> list[Violation]:
        holders = self._holders
        agreed = holders[min(holders, key=lambda v: (-self._weights[v], min(holders[v]), v))]
        evidence = self._spans(agreed)
        found = []
        for mention in sorted(set().union(*holders.values()) - agreed):
            span = self._span(mention)
            reason = f"{span.label} cannot be both {span.text!r} and {evidence[0].text!r}"
            found.append(Violation(reason, span, evidence, mention[1] - mention[0]))
        return found

    def value_groups(self) -> tuple[list[list[Mention]], int]:
        return [sorted(mentions) for _, mentions in sorted(self._holders.items())], 1


class Variety(_Values):
    """How many values there are too many, or too few."""

    def __init__(
        self, tracker: Tracker, normaliser: str, label: str, least: int, most: int | None
    ) -> None:
        super().__init__(tracker, normaliser)
        self._label, self._least, self._most = label, least, most

    def add(self, mention: Mention) -> None:
        self._hold(self._values(mention)[0], mention)

    def remove(self, mention: Mention) -> None:
        self._drop(self._values(mention)[0], mention)

    def count(self) -> float:
        found = len(self._holders)
        return max(self._least - found, 0 if self._most is None else found - self._most, 0)

    def violations(self) -> list[Violation]:
        groups = sorted(
            self._holders.values(), key=lambda mentions: (-len(mentions), min(mentions))
        )
        has = f"{self._label} has {quantity(len(groups), 'different value')}"
        evidence = self._spans(map(min, groups[: self._most]))
        if len(groups) < self._least:
            return [Violation(f"{has}, but needs {self._least}", None, evidence, self.count())]
        reason = f"{has}, but may have {self._most}"
        return [
            Violation(reason, self._span(mention), evidence, 1 / len(mentions))
            for mentions in groups[self._most :]
            for mention in sorted(mentions)
        ]

    def value_groups(self) -> tuple[list[list[Mention]], int]:
        groups = [sorted(mentions) for _, mentions in sorted(self._holders.items())]
        return groups, len(groups) if self._most is None else self._most


class Disorder(Tally):
    """The pairs of spans that are out of order, or level. Unreadable text is in no pair."""

    def __init__(self, tracker: Tracker, normaliser: str | None, early_labels: set[int]) -> None:
        self._span, self._early_labels = tracker.span, early_labels
        self._read = None if normaliser is None else reader(normaliser)
        self._early: list[tuple[SortKey, Mention]] = []
        self._late: list[tuple[SortKey, Mention]] = []
        self._pairs = 0

    def _key(self, mention: Mention) -> SortKey | None:
        """Of several readings, the one that is least likely to be out of order."""
        if self._read is None:
            return mention[0], ()
        lenient: Callable[..., SortKey | None] = min if mention[2] in self._early_labels else max
        found = self._read(self._span(mention).text)
        return lenient(map(sort_key, found), default=None)

    def _rivals(self, key: SortKey, mention: Mention) -> int:
        if mention[2] in self._early_labels:
            return bisect_right(self._late, key, key=lambda entry: entry[0])
        return len(self._early) - bisect_left(self._early, key, key=lambda entry: entry[0])

    def add(self, mention: Mention) -> None:
        if (key := self._key(mention)) is not None:
            insort(self._early if mention[2] in self._early_labels else self._late, (key, mention))
            self._pairs += self._rivals(key, mention)

    def remove(self, mention: Mention) -> None:
        if (key := self._key(mention)) is not None:
            side = self._early if mention[2] in self._early_labels else self._late
            del side[bisect_left(side, (key, mention))]
            self._pairs -= self._rivals(key, mention)

    def count(self) -> float:
        return self._pairs

    def violations(self) -> list[Violation]:
        found = []
        for key, mention in self._late:
            if count := self._rivals(key, mention):
                span = self._span(mention)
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


class Misses(Tally):
    """The places where the last word of some span stands outside every span."""

    def __init__(
        self, tracker: Tracker, normaliser: str, context: ScoringContext, batch: Batch
    ) -> None:
        self._span = tracker.span
        numbers = batch.memo(_WordNumbers(normaliser))
        self._words = numbers[context.first : context.first + len(context.lattice)]
        self._mentions: set[Mention] = set()
        self._ending: dict[int, set[Mention]] = {}
        self._misses = 0

    @cached_property
    def _outside(self) -> dict[int, int]:
        return dict(Counter(self._words[self._words > 0].tolist()))

    def add(self, mention: Mention) -> None:
        self._mentions.add(mention)
        if last := self._cover(mention, -1):
            if last not in self._ending:
                self._misses += self._outside[last]
            self._ending.setdefault(last, set()).add(mention)

    def remove(self, mention: Mention) -> None:
        self._mentions.remove(mention)
        if last := self._cover(mention, 1):
            self._ending[last].remove(mention)
            if not self._ending[last]:
                del self._ending[last]
                self._misses -= self._outside[last]

    def _cover(self, mention: Mention, change: int) -> int:
        """Move a span's words in or out of the count, and return the last of them."""
        last, outside = 0, self._outside
        for word in self._words[mention[0] : mention[1]].tolist():
            if word:
                outside[word] += change
                self._misses += change * (word in self._ending)
                last = word
        return last

    def count(self) -> float:
        return self._misses

    def violations(self) -> list[Violation]:
        sources = {
            word: sorted(mentions)[:_EVIDENCE]
            for word, mentions in self._ending.items()
            if self._outside[word]
        }
        inside = {token for first, end, _ in self._mentions for token in range(first, end)}
        found = []
        tokens = self._words.nonzero()[0]
        for token, word in zip(tokens.tolist(), self._words[tokens].tolist(), strict=True):
            if word in sources and token not in inside:
                evidence = tuple(map(self._span, sources[word]))
                span = self._span((token, token + 1, sources[word][0][2]))
                reason = f"{span.text!r} ends the {span.label} {evidence[0].text!r}"
                found.append(Violation(f"{reason}, so it is that everywhere", span, evidence))
        return found
