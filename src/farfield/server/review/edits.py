"""From an edit, as the page sends it, to the next state of a review. Offsets are the sheet's.

mark: `spans` are corrections, as [start, end, label], outermost first.
accept: all between `start` and `end` is right as it is shown.
type, split, join, insert, remove: act on the row at the offset `at`.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from farfield.core.document import Span
from farfield.core.labels import OUTSIDE
from farfield.errors import unknown
from farfield.pipeline.analysis import Known
from farfield.pipeline.anchors import gaps, settled
from farfield.pipeline.parts import LAYER
from farfield.server.errors import Refusal
from farfield.server.review import rows
from farfield.server.review.record import Review
from farfield.server.review.sheet import Sheet
from farfield.server.uploads import value_of
from farfield.tagger.correcting.spans import is_blank, parent_of
from farfield.training.gold import UNKNOWN

_LONGEST_LABEL = 40


def edited(review: Review, sheet: Sheet, edit: dict[str, Any]) -> Review:
    """`sheet` is what the person saw."""
    action = value_of(edit, "do", str)
    if action == "mark":
        spans = [_span(review, sheet, each) for each in value_of(edit, "spans", list)]
        labels = dict.fromkeys((*review.labels, *(s.label for s in spans if not is_blank(s))))
        return _with(replace(review, labels=tuple(labels)), sheet.in_whole(spans))
    if action == "accept":
        start, end = _offset(sheet, edit, "start"), _offset(sheet, edit, "end")
        # Corrections go last, so that they still count as the most recent.
        accepted = Known(tuple(_accepted(review, sheet, start, end)), review.anchors.links)
        return _with(replace(review, anchors=accepted), review.anchors.spans)
    if sheet.rows:
        at = _offset(sheet, edit, "at")
        number = next(n for n, row in enumerate(sheet.rows) if at <= row.end)
        if action == "type" and (stage := sheet.classifier):
            if (kind := value_of(edit, "type", str)) not in stage.offered:
                raise Refusal(400, str(unknown("type", kind[:80], stage.offered)))
            row = sheet.rows[number]
            return _with(review, sheet.in_whole([Span(row.start, row.end, stage.layer + kind)]))
        if action == "insert":
            return _with(*rows.insert(review, sheet.rows[number], value_of(edit, "text", str)))
        if cut := {"split": rows.split, "join": rows.join, "remove": rows.remove}.get(action):
            return _with(review, cut(sheet, number, at))
    raise Refusal(400, f"this document has no edit {action!r:.40}.")


def check_label(label: str) -> None:
    plain = label.isprintable() and label == label.strip() and {"/", LAYER}.isdisjoint(label)
    if not plain or not 0 < len(label) <= _LONGEST_LABEL or label in (OUTSIDE, UNKNOWN):
        raise Refusal(
            400,
            f"{label!r:.60} cannot be a label. Use up to {_LONGEST_LABEL} characters without a "
            f"slash or {LAYER}, and neither {OUTSIDE} nor {UNKNOWN}.",
        )


def _with(review: Review, anchors: Iterable[Span]) -> Review:
    spans = settled([*review.anchors.spans, *anchors])
    return replace(review, anchors=Known(spans, review.anchors.links))


def _offset(sheet: Sheet, edit: dict[str, Any], key: str) -> int:
    if not 0 <= (at := value_of(edit, key, int)) <= len(sheet.text):
        raise Refusal(400, f"{key!r} lies outside the text.")
    return at


def _span(review: Review, sheet: Sheet, given: object) -> Span:
    if not isinstance(given, list) or list(map(type, given)) != [int, int, str]:
        raise Refusal(400, "a span is [start, end, label].")
    start, end, label = given
    span = Span(start, end, label, sheet.text[start:end])
    if not 0 <= start < end <= len(sheet.text) or span.text.isspace():
        raise Refusal(400, "select some words of the text first.")
    if sheet.rows and "\n" in span.text:
        raise Refusal(400, "a span lies within one row. Join the two first.")
    known = parent_of(span) in ("", *review.labels) if is_blank(span) else label in review.labels
    if not known and not review.own_labels:
        raise Refusal(400, str(unknown("label", label[:80], review.labels)))
    if not known:
        check_label(label)
    return span


def _accepted(review: Review, sheet: Sheet, start: int, end: int) -> list[Span]:
    spans = [span for span in sheet.spans() if start < span.end and span.start < end]
    blanks = gaps(sheet.text, spans, Span(start, end, OUTSIDE), review.labels)
    classes = sheet.spans(sheet.classifier.layer) if sheet.classifier else ()
    return sheet.in_whole(
        [*spans, *blanks, *(s for s in classes if start < s.end and s.start < end)]
    )
