"""Running a stage again after a correction, where each row is a record, as a reference is.

Every row keeps the spans that it has without anchors, unless it is new, is corrected, or has the
same mistake as a corrected one. Only the first two kinds are decoded, so an edit takes about as
long in a list of a thousand as in one of fifty. The result depends on the anchors alone, and not
on the edits that led to them.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

from farfield.core.document import Change, Document, Span, spans_of, with_results
from farfield.core.excerpts import Piece, excerpt
from farfield.pipeline.following import Mistake, Row, followers, mistakes_in
from farfield.pipeline.parts import Part
from farfield.tagger.correcting.spans import imposed, in_order, is_blank, merged, touching

# The key, in a corrected excerpt's meta, of each span that an anchor displaced, with that anchor.
OVERRULED = "overruled"
# Rows are decoded together with so many others, which show the style.
_CONTEXT = 8

# Runs the stage on an excerpt, under anchors in that excerpt's offsets.
Decode = Callable[[Document, Sequence[Span]], Document]
_Key = tuple[str, tuple[Span, ...]]


@dataclass
class Rows:
    """What one stage has found in the rows of one document, by each row's text and input."""

    part: Part
    unaided: dict[_Key, tuple[Span, ...]] = field(default_factory=dict)
    corrected: dict[Any, tuple[tuple[Span, ...], list[Mistake]]] = field(default_factory=dict)
    changes: dict[str, tuple[Change, ...]] = field(default_factory=dict)

    @classmethod
    def of(cls, part: Part, given: Iterable[Document], found: Iterable[Document]) -> "Rows":
        """Return the rows of a stage's excerpts, from before and after it ran without anchors."""
        rows = cls(part)
        for before, after in zip(given, found, strict=True):
            rows.unaided |= zip(rows._keys(before), rows._added(before, after), strict=True)
            rows.changes[after.text] = after.changes[len(before.changes) :]
        return rows

    def revised(self, document: Document, anchors: Sequence[Span], decode: Decode) -> Document:
        """Return an excerpt with the stage's spans added, under its anchors."""
        places, keys = self.part.rows(document), self._keys(document)
        spans = [self.unaided.get(key) for key in keys]
        if new := [number for number, own in enumerate(spans) if own is None]:
            for number, decoded in self._decoded(document, keys, new, (), decode).items():
                spans[number] = decoded
        rows = [Row(key[0], each or (), key[1]) for key, each in zip(keys, spans, strict=True)]
        found, known = [row.spans for row in rows], _by_row(places, anchors)
        mistakes, overruled = list[tuple[int, Mistake]](), list[tuple[Span, Span]]()
        for number, own in known.items():
            found[number], made = self._corrected(document, keys, number, rows[number], own, decode)
            mistakes += ((number, mistake) for mistake in made)
            for span in (span for mistake in made for span in mistake.place.spans):
                pairs = (_moved(([span, x], places[number][0])) for x in touching(own, [span]))
                overruled += ((displaced, anchor) for displaced, anchor in pairs)
        changes = [*document.changes, *self.changes.get(document.text, ())]
        for number, same, cause in followers(mistakes, rows):
            lost, (at, mistake) = same.place.spans, mistakes[cause]
            kept = [span for span in found[number] if span not in lost]
            settled = touching([*lost, *same.right], [*kept, *known.get(number, ())])
            if not settled and len(kept) + len(lost) == len(found[number]):
                found[number] = in_order([*kept, *same.right])
                before, after = (tuple(_moved((x, places[number][0]))) for x in (lost, same.right))
                evidence = tuple(_moved((mistake.right or mistake.place.spans, places[at][0])))
                reason = "the same mistake was corrected in a row like this"
                changes.append(Change(before, after, "correction", reason, evidence))
        added = _moved(*zip(found, (start for start, _ in places), strict=True))
        result = with_results(document, (*document.spans, *added), tuple(changes))
        if overruled:
            earlier = document.meta.get(OVERRULED, ())
            vars(result)["meta"] = {**document.meta, OVERRULED: (*earlier, *overruled)}
        return result

    def _corrected(
        self,
        document: Document,
        keys: Sequence[_Key],
        number: int,
        row: Row,
        anchors: Sequence[Span],
        decode: Decode,
    ) -> tuple[tuple[Span, ...], list[Mistake]]:
        """A row's spans under its anchors, and the mistakes that these mend."""
        key = keys[number], tuple(row.spans), tuple(anchors)
        if (found := self.corrected.get(key)) is None:
            anchors, spans = merged(anchors), row.spans
            blanks = [span for span in anchors if is_blank(span)]
            if touching(spans, blanks) or not {*anchors} <= {*spans, *blanks}:
                letters = [Span(at, at + 1, "") for at, x in enumerate(row.text) if x.isalnum()]
                if len(letters) > len(touching(letters, anchors)):
                    spans = self._decoded(document, keys, [number], anchors, decode)[number]
                right = imposed(Document(row.text, tuple(spans)), anchors).spans
            else:
                sure = set(anchors)
                right = tuple(replace(s, confidence=1.0) if s in sure else s for s in spans)
            found = self.corrected[key] = right, mistakes_in(row, right, anchors)
        return found

    def _decoded(
        self,
        document: Document,
        keys: Sequence[_Key],
        numbers: Sequence[int],
        anchors: Sequence[Span],
        decode: Decode,
    ) -> dict[int, tuple[Span, ...]]:
        """The stage's spans in some rows. The anchors are in the first of them."""
        places, own = self.part.rows(document), [keys[number] for number in numbers]
        # The others are the same whatever has been cut since, so that no result goes stale.
        others = [key for key in islice(self.unaided, _CONTEXT) if key not in own]
        rows: list[Piece] = [*(places[number] for number in numbers), *(text for text, _ in others)]
        some = excerpt(document, [piece for row in rows for piece in ("\n", row)][1:])
        starts = (start for start, _ in self.part.rows(some))
        given = _moved(*zip((spans for _, spans in (*own, *others)), starts, strict=True))
        some = with_results(some, tuple(given), ())
        return dict(zip(numbers, self._added(some, decode(some, anchors)), strict=False))

    def _keys(self, document: Document) -> list[_Key]:
        places, text = self.part.rows(document), document.text
        spans = _by_row(places, document.spans)
        return [(text[a:b], in_order(spans.get(n, ()))) for n, (a, b) in enumerate(places)]

    def _added(self, before: Document, after: Document) -> list[tuple[Span, ...]]:
        """For each row, the spans that a stage gave it."""
        places, given = self.part.rows(before), set(before.spans)
        spans = _by_row(places, (span for span in after.spans if span not in given))
        return [in_order(spans.get(number, ())) for number in range(len(places))]


def _by_row(places: Sequence[tuple[int, int]], spans: Iterable[Span]) -> dict[int, list[Span]]:
    """Spans in the offsets of the row where each begins, and cut off at its end."""
    starts, numbers, values = [start for start, _ in places], [], []
    for s in spans:
        low, high = places[number := bisect_right(starts, s.start) - 1]
        if s.start < (end := min(s.end, high)):
            numbers.append(number)
            values.append(
                (s.start - low, end - low, s.label, s.text[: end - s.start], s.confidence)
            )
    found: dict[int, list[Span]] = {}
    for number, span in zip(numbers, _spans(values), strict=True):
        found.setdefault(number, []).append(span)
    return found


def _moved(*rows: tuple[Iterable[Span], int]) -> list[Span]:
    """The spans of some rows, each moved by its row's offset."""
    each = ((span, by) for spans, by in rows for span in spans)
    return _spans([(s.start + by, s.end + by, s.label, s.text, s.confidence) for s, by in each])


def _spans(values: Sequence[tuple[Any, ...]]) -> list[Span]:
    return spans_of(*zip(*values, strict=True)) if values else []
