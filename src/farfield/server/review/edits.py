"""From an edit, as the page sends it, to the next state of a review.

mark: `spans` are corrections, as [start, end, label], outermost first.
accept: all between `start` and `end` is right as it is shown.
type, split, join, insert, remove: act on the reference at the offset `at`.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from farfield.core.document import Document, Span
from farfield.core.labels import OUTSIDE
from farfield.errors import unknown
from farfield.server.errors import Refusal
from farfield.server.review import lists
from farfield.server.review.record import Review
from farfield.server.uploads import value_of
from farfield.tagger.correcting.spans import is_blank, merged, parent_of
from farfield.tasks.references.correcting import ITEM_TYPES
from farfield.tasks.references.items.types import TYPES
from farfield.training.gold import UNKNOWN

_LONGEST_LABEL = 40


def edited(review: Review, shown: Document, edit: dict[str, Any]) -> Review:
    """`shown` is the tagged document that the person saw."""
    action = value_of(edit, "do", str)
    if action == "mark":
        return _marked(review, [_span(review, each) for each in value_of(edit, "spans", list)])
    if action == "accept":
        return _accepted(
            review, shown, _offset(review, edit, "start"), _offset(review, edit, "end")
        )
    if review.kind == "references":
        at = _offset(review, edit, "at")
        if action == "type":
            if (kind := value_of(edit, "type", str)) not in ITEM_TYPES:
                raise Refusal(400, str(unknown("type", kind[:80], ITEM_TYPES)))
            return lists.with_types(review, {review.text.count("\n", 0, at): kind})
        if action == "insert":
            return lists.insert(review, at, value_of(edit, "text", str))
        if cut := {"split": lists.split, "join": lists.join, "remove": lists.remove}.get(action):
            return cut(review, at)
    raise Refusal(400, f"this document has no edit {action!r:.40}.")


def check_label(label: str) -> None:
    plain = label.isprintable() and label == label.strip() and "/" not in label
    if not plain or not 0 < len(label) <= _LONGEST_LABEL or label in (OUTSIDE, UNKNOWN):
        raise Refusal(
            400,
            f"{label!r:.60} cannot be a label. Use up to {_LONGEST_LABEL} characters without a "
            f"slash, and neither {OUTSIDE} nor {UNKNOWN}.",
        )


def _offset(review: Review, edit: dict[str, Any], key: str) -> int:
    if not 0 <= (at := value_of(edit, key, int)) <= len(review.text):
        raise Refusal(400, f"{key!r} lies outside the text.")
    return at


def _span(review: Review, given: object) -> Span:
    if not isinstance(given, list) or list(map(type, given)) != [int, int, str]:
        raise Refusal(400, "a span is [start, end, label].")
    span = review.span(*given)
    if not 0 <= span.start < span.end <= len(review.text) or span.text.isspace():
        raise Refusal(400, "select some words of the text first.")
    if review.kind == "references" and "\n" in span.text:
        raise Refusal(400, "a field lies within one reference. Join the two first.")
    known = (
        parent_of(span) in ("", *review.labels) if is_blank(span) else span.label in review.labels
    )
    if not known and review.kind != "text":
        raise Refusal(400, str(unknown("label", span.label[:80], review.labels)))
    if not known:
        check_label(span.label)
    return span


def _marked(review: Review, spans: Iterable[Span]) -> Review:
    corrections = tuple(merged([*review.corrections, *spans]))
    labels = dict.fromkeys((*review.labels, *(s.label for s in corrections if not is_blank(s))))
    return replace(review, corrections=corrections, labels=tuple(labels))


def _accepted(review: Review, shown: Document, start: int, end: int) -> Review:
    spans = [
        review.span(s.start, s.end, s.label) for s in shown.spans if start < s.end and s.start < end
    ]
    # Corrections go last, so that they still count as the most recent.
    accepted = replace(review, corrections=(*spans, *review.gaps(spans, start, end, OUTSIDE)))
    review = _marked(accepted, review.corrections)
    if review.kind != "references":
        return review
    lines = range(review.text.count("\n", 0, start), review.text.count("\n", 0, end) + 1)
    return lists.with_types(review, {n: shown.meta[TYPES][n] for n in lines}, accepted=True)
