"""Labelled stretches of a text, the links between them, and the changes that tagging made."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import Any


@dataclass(frozen=True, slots=True, init=False)
class Span:
    """A labelled stretch of a document's text.

    Args:
        start: The offset of its first character, in code points.
        end: The offset after its last.
        label: Its label. `a/b` is a label inside `a`, and `?` marks text that nobody has labelled.
        text: Its words, which the Document fills in.
        confidence: For a predicted span, the probability that it is right.

    >>> ff.Document("Ask Dana.", [ff.Span(4, 8, "PER")]).spans[0].text
    'Dana'
    """

    start: int
    end: int
    label: str
    text: str = field(default="", compare=False)
    confidence: float | None = field(default=None, compare=False)

    def __init__(
        self, start: int, end: int, label: str, text: str = "", confidence: float | None = None
    ) -> None:
        # A frozen dataclass's own takes twice as long.
        _START(self, start)
        _END(self, end)
        _LABEL(self, label)
        _TEXT(self, text)
        _CONFIDENCE(self, confidence)

    def __reduce__(self) -> tuple[Any, ...]:
        # A dataclass's own way takes four times as long, and workers are sent many spans.
        return Span, (self.start, self.end, self.label, self.text, self.confidence)


_SETTERS = [vars(Span)[name].__set__ for name in Span.__slots__]
_START, _END, _LABEL, _TEXT, _CONFIDENCE = _SETTERS


def spans_of(starts: Sequence[int], *columns: Iterable[Any]) -> list[Span]:
    """Spans from a column for each field, in half the time that calling Span takes."""
    spans = list(map(object.__new__, repeat(Span, len(starts))))
    for setter, column in zip(_SETTERS, (starts, *columns), strict=True):
        deque(map(setter, spans, column), 0)
    return spans


@dataclass(frozen=True, slots=True)
class Change:
    """A place where the whole document overruled the local model, and why.

    Args:
        before: The local model's spans there.
        after: The spans that took their place.
        rule: The name of the constraint or the stage that decided.
        reason: Why, as a sentence.
        evidence: The spans elsewhere that it relied on.

    >>> place, person = ff.Span(0, 5, "LOC"), ff.Span(0, 5, "PER")
    >>> ff.Change((place,), (person,), "Consistency", "it is PER elsewhere").after[0].label
    'PER'
    """

    before: tuple[Span, ...]
    after: tuple[Span, ...]
    rule: str
    reason: str
    evidence: tuple[Span, ...] = ()


@dataclass(frozen=True, slots=True)
class Link:
    """A labelled link from one span of a document to another, as from a citation to its reference.

    Args:
        source: The span that refers.
        target: The span that it refers to.
        label: The kind of link.
        confidence: For a predicted link, the probability that it is right.

    >>> link = ff.Link(ff.Span(6, 8, "pronoun"), ff.Span(0, 4, "PER"), "is")
    >>> ff.Document("Omar? He left.", links=[link]).links[0].target.text
    'Omar'
    """

    source: Span
    target: Span
    label: str = ""
    confidence: float | None = field(default=None, compare=False)


def span_record(span: Span) -> dict[str, Any]:
    found = {"start": int(span.start), "end": int(span.end), "label": span.label, "text": span.text}
    if span.confidence is not None:
        found["confidence"] = round(float(span.confidence), 4)
    return found


def change_record(change: Change) -> dict[str, Any]:
    return {
        "before": list(map(span_record, change.before)),
        "after": list(map(span_record, change.after)),
        "rule": change.rule,
        "reason": change.reason,
        "evidence": list(map(span_record, change.evidence)),
    }


def link_record(link: Link) -> dict[str, Any]:
    found: dict[str, Any] = {"source": span_record(link.source), "target": span_record(link.target)}
    found["label"] = link.label
    if link.confidence is not None:
        found["confidence"] = round(float(link.confidence), 4)
    return found
