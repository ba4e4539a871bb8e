"""A sheet as the page shows it, in the report's markup."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from farfield.core.document import Change, Document, Span
from farfield.core.html import Mark, Palette, change_html, escaped, marked
from farfield.pipeline.anchors import gaps, last_name
from farfield.server.review.record import Review
from farfield.server.review.sheet import Sheet
from farfield.tagger.correcting import other_changes
from farfield.training.gold import UNKNOWN


def view_of(review: Review, sheet: Sheet, before: Sheet | None) -> dict[str, Any]:
    """With `before`, the state before an edit, the changes are what else that edit changed.

    A row's markup holds neither offsets nor confidences, so it differs only if its spans do.
    """
    text, spans, anchors = sheet.text, sheet.spans(), sheet.known()
    palette, known = Palette(), set(anchors)
    hues = {label: palette.hue(label) for label in review.labels}
    comparable = before if before is not None and before.text == text else None
    changes = sheet.changes() if before is None or comparable else []
    if comparable:
        tagged = Document(text, spans, changes=tuple(changes))
        changes = list(other_changes(comparable.spans(), tagged, anchors))
    unknown = gaps(text, anchors, Span(0, len(text), UNKNOWN), review.labels)
    unknown_starts = sorted(span.start for span in unknown)
    # Where no rows are cut, the spans that hold others are sections, and are drawn as blocks.
    sections = set() if sheet.rows else {label.rpartition("/")[0] for label in review.labels} - {""}

    @cache
    def attributes(label: str, checked: bool) -> str:
        classes = " ".join(
            ["known"] * checked + ["block"] * (label in sections and not review.own_labels)
        )
        return f'{palette.attributes(label)} class="{classes}"'

    rows: list[dict[str, Any]] = []
    for start, end, own in _rows(text, spans):
        row: dict[str, Any] = {
            "start": start,
            "end": end,
            "html": marked(
                text, start, end, [Mark(s, attributes(s.label, s in known)) for s in own]
            ),
            "spans": [
                [s.start, s.end, s.label, round(s.confidence or 0, 3), s in known] for s in own
            ],
            "done": bisect_right(unknown_starts, start - 1) == bisect_right(unknown_starts, end),
            "confidence": round(math.prod(s.confidence or 0 for s in own) if own else 0, 3),
        }
        rows.append(row)
    notes = [_change(change, palette) for change in changes]
    for number, (row, facts) in enumerate(zip(rows, sheet.rows, strict=False), 1):
        row["number"] = facts.name or str(number)
        row["confidence"] = round(row["confidence"] * facts.confidence, 3)
    if sheet.classifier:
        notes += _add_classes(rows, sheet.classifier.layer, sheet, comparable)
    return {
        **{key: vars(review)[key] for key in ("id", "name", "model", "version")},
        "text": text,
        "kind": "rows" if sheet.rows else "sections" if sections else "text",
        "ownLabels": review.own_labels,
        "hues": hues,
        "types": sheet.classifier.offered if sheet.classifier else (),
        "rows": rows,
        "changes": notes,
        "edited": before is not None,
    }


def _rows(text: str, spans: Sequence[Span]) -> Iterator[tuple[int, int, Sequence[Span]]]:
    """The text, cut at the line ends that no span crosses."""
    starts = [span.start for span in spans]
    reach = [0, *accumulate((span.end for span in spans), max)]
    breaks = (found.start() for found in re.finditer("\n", text))
    free = [at for at in breaks if reach[bisect_right(starts, at)] <= at]
    for low, high in pairwise([-1, *free, len(text)]):
        yield low + 1, high, spans[bisect_right(starts, low) : bisect_right(starts, high)]


def _change(change: Change, palette: Palette) -> dict[str, Any]:
    span = (change.after or change.before)[0]
    html = change_html(change, lambda span, _: palette.quoted(span))
    return {"start": span.start, "end": span.end, "label": span.label, "html": html}


def _add_classes(
    rows: Sequence[dict[str, Any]], layer: str, sheet: Sheet, before: Sheet | None
) -> Iterator[dict[str, Any]]:
    """Give each row its class, and yield the classes that changed."""
    now, old = (
        {s.start: last_name(s.label) for s in x.spans(layer)} for x in (sheet, before or sheet)
    )
    chances = {span.start: span.confidence or 0 for span in sheet.spans(layer)}
    starts = [row["start"] for row in rows]
    known = {bisect_right(starts, span.start) - 1 for span in sheet.known(layer)}
    for number, row in enumerate(rows):
        kind, was = now.get(row["start"], ""), old.get(row["start"], "")
        row |= {"type": kind, "typeKnown": number in known, "done": row["done"] and number in known}
        row["confidence"] = round(row["confidence"] * chances.get(row["start"], 0), 3)
        if number not in known and was != kind:
            html = (
                f"<p>Row {escaped(row['number'])}: {escaped(was)} → {escaped(kind)}</p>"
                "<p><b>type</b>: it follows from the row's spans, and from the other rows</p>"
            )
            yield {"start": row["start"], "end": row["end"], "html": html}
