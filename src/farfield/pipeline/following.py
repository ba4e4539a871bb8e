"""Which other rows follow a correction: those in which the model made the same mistake.

A mistake is a transformation, as in Brill's tagger: these labels, between these neighbours and
signs, become those. Nothing is fitted, so a correction changes no row that it does not describe.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from farfield.core.document import Span
from farfield.tagger.correcting import differences

# Words that only look like the corrected ones follow where the model is less sure than this.
# On lists that it never learnt from, no limit would break two rows for seven that it mends.
_UNSURE = 0.95
# A mistake that was corrected in so many rows is mended however sure the model is.
_HABIT = 3
_WORD = re.compile(r"\w+")


class Row(NamedTuple):
    """A row's text, a stage's spans in it, in order, and those of the earlier stages."""

    text: str
    spans: Sequence[Span]
    earlier: Sequence[Span] = ()


class Place(NamedTuple):
    """A row's spans[first:end], which may be none, and the text up to their neighbours."""

    row: Row
    first: int
    end: int

    @property
    def spans(self) -> Sequence[Span]:
        return self.row.spans[self.first : self.end]

    @property
    def labels(self) -> tuple[str, ...]:
        """Those of its spans, between those of its neighbours. A row's ends have ""."""
        return ("", *(span.label for span in self.row.spans), "")[self.first : self.end + 2]

    @property
    def bounds(self) -> tuple[int, int]:
        text, spans, _ = self.row
        low = spans[self.first - 1].end if self.first else 0
        return low, spans[self.end].start if self.end < len(spans) else len(text)

    def cuts(self) -> dict[tuple[object, ...], list[tuple[int, int]]]:
        """Return the gaps between its words, by their signs and by what lies on either side."""
        text, (low, high) = self.row.text, self.bounds
        words = [(0, 0), *(word.span() for word in _WORD.finditer(text)), (len(text), len(text))]
        found: dict[tuple[object, ...], list[tuple[int, int]]] = {}
        for (before, start), (end, after) in zip(words, words[1:], strict=False):  # noqa: RUF007
            if low <= end and start <= high:
                edges = sum((span.start < start) + (span.end < start) for span in self.spans)
                kind = edges, _shape(text[before:start]), text[start:end], _shape(text[end:after])
                found.setdefault(kind, []).append((start, end))
        return found


@dataclass(frozen=True, eq=False)
class Mistake:
    """A place as the model labelled it, and the spans that a person put there."""

    place: Place
    right: Sequence[Span]

    @cached_property
    def kind(self) -> tuple[object, ...]:
        """All that two mistakes share if they are alike: labels, signs and the look of words."""
        (text, _, earlier), (low, high) = self.place.row, self.place.bounds
        own = self.place.spans or self.right
        start, end = own[0].start, own[-1].end
        # A class lies over the spans of earlier stages, which describe it better than its words.
        held = tuple(
            s.label for s in _inside(earlier, start, end) if (s.start, s.end) != (start, end)
        )
        look = held if _covers(own, text) and held else tuple(map(_shape, self.words))
        signs = text[low:start], text[end:high]
        return self.place.labels, tuple(span.label for span in self.right), signs, look

    @cached_property
    def new_labels(self) -> tuple[str, ...]:
        """The place's labels once it is mended."""
        before, *_, after = self.place.labels
        return before, *(span.label for span in self.right), after

    @property
    def only_moves_edges(self) -> bool:
        return {span.label for span in self.right} <= {span.label for span in self.place.spans}

    @property
    def words(self) -> list[str]:
        """Those whose label is wrong."""

        def label(spans: Sequence[Span], at: int) -> str:
            return next((span.label for span in spans if span.start <= at < span.end), "")

        words = _WORD.finditer(self.place.row.text, *self.place.bounds)
        sides = self.place.spans, self.right
        return [w[0] for w in words if label(sides[0], w.start()) != label(sides[1], w.start())]

    @cached_property
    def text(self) -> str:
        own = self.place.spans or self.right
        return self.place.row.text[own[0].start : own[-1].end].casefold()

    def at(self, other: Place) -> "Mistake | None":
        """Return the mistake with its edges carried over to another place with these labels."""
        pairs = list(zip(self.place.spans, other.spans, strict=True))
        starts, ends = {a.start: b.start for a, b in pairs}, {a.end: b.end for a, b in pairs}
        chance = min(span.confidence or 0.0 for span in other.spans or self.right)
        found = []
        for span in self.right:
            start = starts[span.start] if span.start in starts else self._cut(span.start, other)
            end = ends[span.end] if span.end in ends else self._cut(span.end, other)
            if start is None or end is None or start >= end:
                return None
            text = other.row.text[start:end]
            found.append(Span(start, end, span.label, text, min(chance, _UNSURE)))
        return Mistake(other, found)

    def _cut(self, at: int, other: Place) -> int | None:
        """An edge that the model did not have goes to the gap of the same kind and rank."""
        for kind, gaps in self.place.cuts().items():
            for rank, (start, end) in enumerate(gaps):
                if start <= at <= end:
                    alike = other.cuts().get(kind, [])
                    return alike[rank][0] + at - start if len(alike) == len(gaps) else None
        return None


def mistakes_in(row: Row, right: Sequence[Span], corrections: Sequence[Span]) -> list[Mistake]:
    """Return where a corrected row differs from the model's, if a correction lies there."""
    found = []
    for lost, gained in differences(row.spans, right):
        start, end = min(s.start for s in (*lost, *gained)), max(s.end for s in (*lost, *gained))
        first = sum(span.start < start for span in row.spans)
        if any(span.start < end and start < span.end for span in corrections):
            found.append(Mistake(Place(row, first, first + len(lost)), gained))
    return [mistake for mistake in found if mistake.words]


def followers(
    corrected: Sequence[tuple[int, Mistake]], rows: Sequence[Row]
) -> Iterator[tuple[int, Mistake, int]]:
    """Yield a row's number, a mistake in it, and the index of the corrected one that it is like.

    Each corrected mistake comes with its row's number. The latest is followed first.
    """
    mistakes = [mistake for _, mistake in corrected]
    places = _places(rows, {x for each in mistakes for x in (each.place.labels, each.new_labels)})
    done = {(number, each.place.first) for number, each in corrected}
    left = {
        labels: [(number, place) for number, place in own if (number, place.first) not in done]
        for labels, own in places.items()
    }
    counts, tried = Counter(mistake.kind for mistake in mistakes), set()
    for cause, mistake in reversed(list(enumerate(mistakes))):
        # A number or an initial means something else each time.
        words = mistake.text if sum(map(str.isalpha, mistake.text)) > 1 else None
        if (mistake.kind, words) in tried:
            continue
        tried.add((mistake.kind, words))
        count = counts.pop(mistake.kind, 0)
        # A label that no other row has in that place, as an editor among authors, is an exception.
        is_usual = count and (mistake.only_moves_edges or places[mistake.new_labels])
        for number, place in left[mistake.place.labels]:
            spans = place.spans
            is_unsure = is_usual and any((span.confidence or 0.0) < _UNSURE for span in spans)
            likely = count >= _HABIT or is_unsure
            if not (likely or (words and words in place.row.text.casefold())):
                continue
            found = mistake.at(place)
            if found and (likely or found.text == words) and found.kind == mistake.kind:
                yield number, found, cause


def _places(
    rows: Sequence[Row], wanted: set[tuple[str, ...]]
) -> dict[tuple[str, ...], list[tuple[int, Place]]]:
    """For each sequence of labels, the places that have it, each with its row's number."""
    places = {labels: list[tuple[int, Place]]() for labels in wanted}
    sizes = set(map(len, wanted))
    for number, row in enumerate(rows if wanted else ()):
        labels = ("", *(span.label for span in row.spans), "")
        for size in sizes:
            for first in range(len(labels) - size + 1):
                if (own := places.get(labels[first : first + size])) is not None:
                    own.append((number, Place(row, first, first + size - 2)))
    return places


def _inside(spans: Sequence[Span], start: int, end: int) -> Iterator[Span]:
    return (s for s in spans if start <= s.start and s.end <= end and "/" not in s.label)


def _covers(spans: Sequence[Span], text: str) -> bool:
    return len(spans) == 1 and not _WORD.search(text[: spans[0].start] + text[spans[0].end :])


def _shape(word: str) -> str:
    if word.isdigit():
        return "9999" if len(word) == 4 else "9"
    return word and ("a" if word.islower() else "A" if word.isupper() else "Aa")
