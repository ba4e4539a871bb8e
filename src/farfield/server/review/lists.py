"""A reference list under review: a line is one reference, and edits can cut it anew."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from farfield.errors import FarfieldError
from farfield.server.errors import Refusal
from farfield.server.review.record import Review
from farfield.server.uploads import Upload
from farfield.tagger.tagger import Tagger
from farfield.tasks.references.features import ITALICS
from farfield.tasks.references.finding import Entry, entry_of, find
from farfield.tasks.references.items import list_of
from farfield.tasks.references.items.types import TYPES
from farfield.tasks.references.parser import parse_references

# The context has, for each line, what its Entry holds beside the text.
LINES = "lines"

Line = dict[str, Any]


def read_list(upload: Upload, tagger: Tagger | None) -> Review:
    content, name, encoding = upload.content, upload.name, upload.encoding
    entries = find(content, name, encoding).entries
    lines = list(map(_line, entries))
    if not entries:
        items = parse_references(
            content, model=tagger or "references", name=name, encoding=encoding
        )
        cited = [item["custom"] for item in items]
        entries = [replace(entry_of(x["source"]), page=x.get("page", 0)) for x in cited]
        lines = [
            _line(e) | {"notes": x.get("notes", [])} for e, x in zip(entries, cited, strict=True)
        ]
    if not entries:
        raise FarfieldError(f"{name}: found no references. Paste the list by itself.")
    listed = list_of(entries)
    meta = {ITALICS: listed.meta[ITALICS], TYPES: [None] * len(lines)}
    return Review(name=name, kind="references", text=listed.text, meta=meta, context={LINES: lines})


def entries_of(review: Review) -> list[Entry]:
    pairs = zip(review.text.split("\n"), review.context[LINES], strict=True)
    return [
        Entry(line["source"], text, line["label"], line["page"], confidence=line["confidence"])
        for text, line in pairs
    ]


def _line(entry: Entry) -> Line:
    confidence = round(float(entry.confidence), 4)
    return {
        "source": entry.source,
        "label": entry.label,
        "page": entry.page,
        "confidence": confidence,
    }


def _around(review: Review, at: int) -> tuple[int, int, int]:
    """The number, the start and the end of the line that holds an offset."""
    text = review.text
    end = text.find("\n", at)
    return text.count("\n", 0, at), text.rfind("\n", 0, at) + 1, len(text) if end < 0 else end


def with_types(review: Review, types: dict[int, str], *, accepted: bool = False) -> Review:
    """Set the types of some lines. To accept a line is to accept how it was cut, too."""
    known = [types.get(n, kind) for n, kind in enumerate(review.meta[TYPES])]
    lines = [
        line | {"confidence": 1.0} if accepted and n in types else line
        for n, line in enumerate(review.context[LINES])
    ]
    return replace(review, meta={**review.meta, TYPES: known}, context={LINES: lines})


def split(review: Review, at: int) -> Review:
    """Begin a new reference at an offset. A number printed there becomes its label."""
    number, start, end = _around(review, at)
    head, tail = review.text[start:at].rstrip(), review.text[at:end].strip()
    if not head or not tail:
        raise Refusal(400, "select the word with which the second reference begins.")
    old, entry = review.context[LINES][number], entry_of(tail)
    kept = entry.text if tail.endswith(entry.text) and entry.text else tail
    printed = old["source"].rpartition(tail[:20])[0].rstrip() or head
    lines = [
        old | {"source": printed, "confidence": 1.0},
        old | {"source": tail, "label": entry.label if kept != tail else "", "confidence": 1.0},
    ]
    gap = start + len(head), review.text.rindex(kept, start, end)
    return _spliced(review, *gap, "\n", slice(number, number + 1), lines)


def join(review: Review, at: int) -> Review:
    """Join the reference at an offset to the one before. What was taken for its label returns."""
    number, start, end = _around(review, at)
    if not number:
        raise Refusal(400, "the first reference has none before it. Select the second.")
    first, second = review.context[LINES][number - 1 : number + 1]
    label = second["source"].partition(review.text[start:end][:8])[0].strip()
    joint = f" {label} " if second["label"] and label.isprintable() and len(label) < 30 else " "
    line = first | {"source": f"{first['source']} {second['source']}", "confidence": 1.0}
    return _spliced(review, start - 1, start, joint, slice(number - 1, number + 1), [line])


def insert(review: Review, at: int, text: str) -> Review:
    """Add a reference after the one at an offset."""
    number, _, end = _around(review, at)
    entry = entry_of(text)
    if not (words := list_of([entry]).text):
        raise Refusal(400, "type or paste the reference to add.")
    return _spliced(review, end, end, "\n" + words, slice(number + 1, number + 1), [_line(entry)])


def remove(review: Review, at: int) -> Review:
    number, start, end = _around(review, at)
    if "\n" not in review.text:
        raise Refusal(400, "this is the only reference. Remove the document instead.")
    gap = (start - 1, end) if number else (0, end + 1)
    return _spliced(review, *gap, "", slice(number, number + 1), [])


def _spliced(
    review: Review, start: int, end: int, text: str, which: slice, lines: Sequence[Line]
) -> Review:
    """Replace a stretch of the text, and the lines that it touches. Spans across it are lost."""
    shift = len(text) - (end - start)

    def moved(first: int, last: int) -> list[tuple[int, int]]:
        if last <= start:
            return [(first, last)]
        return [(first + shift, last + shift)] if first >= end else []

    spans = tuple(
        replace(span, start=first, end=last)
        for span in review.corrections
        for first, last in moved(span.start, span.end)
    )
    italics = [place for pair in review.meta[ITALICS] for place in moved(*pair)]
    all_lines, types = list(review.context[LINES]), list(review.meta[TYPES])
    all_lines[which], types[which] = lines, [None] * len(lines)
    return replace(
        review,
        text=review.text[:start] + text + review.text[end:],
        corrections=spans,
        meta={**review.meta, ITALICS: italics, TYPES: types},
        context={LINES: all_lines},
    )
