"""A tagged document as the page shows it, in the report's markup."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise
from typing import Any

from farfield.core.document import Change, Document, Span
from farfield.core.html import Mark, Palette, change_html, escaped, marked
from farfield.server.review import lists
from farfield.server.review.record import Review
from farfield.tagger.correcting import other_changes
from farfield.tasks.references.correcting import ITEM_TYPES
from farfield.tasks.references.items.model import TYPE_CHANCES
from farfield.tasks.references.items.types import TYPES


def view_of(review: Review, tagged: Document, before: Document | None) -> dict[str, Any]:
    """With `before`, the state before an edit, the changes are what else that edit changed.

    A row's markup holds neither offsets nor confidences, so it differs only if its spans do.
    """
    palette, known = Palette(), set(review.corrections)
    hues = {label: palette.hue(label) for label in review.labels}
    same_text = before is not None and before.text == tagged.text
    changes = tagged.changes if before is None else ()
    if before is not None and same_text:
        changes = tuple(other_changes(before.spans, tagged, review.corrections))
    unknown = list(review.gaps(review.corrections, 0, len(review.text), "?"))
    unknown_starts = sorted(span.start for span in unknown)
    parents = {label.rpartition("/")[0] for label in review.labels}

    @cache
    def attributes(label: str, checked: bool) -> str:
        block = review.kind == "resume" and label in parents
        classes = " ".join(["known"] * checked + ["block"] * block)
        return f'{palette.attributes(label)} class="{classes}"'

    rows = []
    for start, end, spans in _rows(tagged):
        marks = [Mark(s, attributes(s.label, s in known)) for s in spans]
        row = {
            "start": start,
            "end": end,
            "html": marked(tagged.text, start, end, marks),
            "spans": [
                [s.start, s.end, s.label, round(s.confidence or 0, 3), s in known] for s in spans
            ],
            "done": bisect_right(unknown_starts, start - 1) == bisect_right(unknown_starts, end),
            "confidence": round(math.prod(s.confidence or 0 for s in spans) if spans else 0, 3),
        }
        rows.append(row)
    notes = [_change(change, palette) for change in changes]
    if review.kind == "references":
        notes += _add_types(rows, review, tagged, before if same_text else None)
    return {
        **{key: vars(review)[key] for key in ("id", "name", "model", "kind", "version", "text")},
        "hues": hues,
        "types": ITEM_TYPES if review.kind == "references" else (),
        "rows": rows,
        "changes": notes,
        "edited": before is not None,
    }


def _rows(tagged: Document) -> Iterator[tuple[int, int, list[Span]]]:
    """The text, cut at the line ends that no span crosses."""
    starts = [span.start for span in tagged.spans]
    reach = [0, *accumulate((span.end for span in tagged.spans), max)]
    breaks = (found.start() for found in re.finditer("\n", tagged.text))
    free = [at for at in breaks if reach[bisect_right(starts, at)] <= at]
    for low, high in pairwise([-1, *free, len(tagged.text)]):
        own = tagged.spans[bisect_right(starts, low) : bisect_right(starts, high)]
        yield low + 1, high, list(own)


def _change(change: Change, palette: Palette) -> dict[str, Any]:
    span = (change.after or change.before)[0]
    html = change_html(change, lambda span, _: palette.quoted(span))
    return {"start": span.start, "end": span.end, "label": span.label, "html": html}


def _add_types(
    rows: Sequence[dict[str, Any]], review: Review, tagged: Document, before: Document | None
) -> Iterator[dict[str, Any]]:
    """Give each reference its number and its type, and yield the types that changed."""
    for n, (row, line) in enumerate(zip(rows, review.context[lists.LINES], strict=True)):
        kind, known = tagged.meta[TYPES][n], review.meta[TYPES][n] is not None
        chance = row["confidence"] * tagged.meta[TYPE_CHANCES][n] * line["confidence"]
        row |= {"type": kind, "typeKnown": known, "confidence": round(chance, 3)}
        row |= {"number": line["label"] or str(n + 1), "done": row["done"] and known}
        if before and not known and (old := before.meta[TYPES][n]) != kind:
            html = (
                f"<p>Reference {escaped(row['number'])}: {escaped(old)} → {escaped(kind)}</p>"
                "<p><b>type</b>: it follows from the fields, and from the other references</p>"
            )
            yield {"start": row["start"], "end": row["end"], "html": html}
