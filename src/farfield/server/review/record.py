"""A document under review, and its line in the corrections file."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from farfield.core.document import Span
from farfield.tagger.correcting.spans import in_order, is_blank, parent_of
from farfield.training.gold import UNKNOWN

KEY = "review"
_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")


@dataclass(frozen=True, kw_only=True)
class Review:
    """A text and what a person has said about it. `version` counts its edits.

    model: the name of a model given at start, or of a set of labels that has none.
    taught: the file, beside the corrections, of the model that now stands in for it.
    corrections: oldest first. meta: what training reads beside the text.
    context: what else its kind needs to write the result, such as each reference's number.
    """

    id: str = ""
    name: str
    kind: str
    text: str
    model: str = ""
    taught: str | None = None
    labels: tuple[str, ...] = ()
    version: int = 0
    corrections: tuple[Span, ...] = ()
    meta: Mapping[str, Any] = field(default_factory=dict)
    context: Mapping[str, Any] = field(default_factory=dict)

    def span(self, start: int, end: int, label: str) -> Span:
        return Span(start, end, label, self.text[start:end])

    def gaps(self, spans: Sequence[Span], start: int, end: int, label: str) -> Iterator[Span]:
        """Spans with this label over all of a stretch that `spans` leave, at each level.

        Where it is `?`, the gaps inside a span `a` have `a/?`.
        """
        parents = {each.rpartition("/")[0] for each in self.labels}
        by_parent: dict[str, list[Span]] = {}
        for span in in_order(spans):
            by_parent.setdefault(parent_of(span), []).append(span)
        for outer in (Span(start, end, ""), *(s for s in spans if s.label in parents)):
            inner = by_parent.get(outer.label, [])
            own = [(s.start, s.end) for s in inner if outer.start < s.end and s.start < outer.end]
            at, name = outer.start, f"{outer.label}/{label}".lstrip("/")
            for first, last in [*own, (outer.end, outer.end)]:
                for line in _TRIMMED_LINE.finditer(self.text, at, first):
                    yield self.span(*line.span(), name)
                at = max(at, last)

    def training_spans(self, corrections: Sequence[Span]) -> tuple[Span, ...]:
        """These corrections as training reads them: whatever they do not cover is unknown."""
        unknown = self.gaps(corrections, 0, len(self.text), UNKNOWN)
        return in_order([*(span for span in corrections if not is_blank(span)), *unknown])


def record_of(review: Review) -> dict[str, Any]:
    spans = [
        {"start": span.start, "end": span.end, "label": span.label}
        for span in review.training_spans(review.corrections)
    ]
    own = {key: value for key, value in vars(review).items() if key not in ("id", "text", "meta")}
    own["corrections"] = [[span.start, span.end, span.label] for span in review.corrections]
    return {"id": review.id, "text": review.text, "spans": spans, **review.meta, KEY: own}


def review_of(record: Mapping[str, Any]) -> Review:
    own, text = dict(record[KEY]), record["text"]
    own["corrections"] = tuple(Span(a, b, label, text[a:b]) for a, b, label in own["corrections"])
    own["labels"] = tuple(own["labels"])
    meta = {key: value for key, value in record.items() if key not in ("id", "text", "spans", KEY)}
    return Review(id=record["id"], text=text, meta=meta, **own)
