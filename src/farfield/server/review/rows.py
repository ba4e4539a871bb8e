"""Splitting, joining, adding and removing rows, as anchors for the stage that cuts them."""

from dataclasses import replace

from farfield.core.document import Document, Span
from farfield.core.excerpts import excerpt
from farfield.core.spans import Link
from farfield.pipeline.analysis import Known
from farfield.pipeline.parts import RowLabels
from farfield.server.errors import Refusal
from farfield.server.review.record import Review
from farfield.server.review.sheet import Row, Sheet

Stretches = list[tuple[int, int]]


def split(review: Review, sheet: Sheet, number: int, at: int) -> tuple[Review, list[Span]]:
    """Begin a new row at an offset. What was said of both halves, such as a class, is the first's.

    Return the review, and the new anchors.
    """
    row = sheet.rows[number]
    head, tail = row.stretches(row.start, at), row.stretches(at, row.end)
    if not (sheet.text[row.start : at].strip() and head and tail):
        raise Refusal(400, "select the word with which the second row begins.")
    text, cut = review.document.text, tail[0][0]
    end = len(text[: head[-1][1]].rstrip())

    def shortened(span: Span) -> Span:
        if span.label.startswith(row.shown.prefix) and span.start < end and cut < span.end:
            return replace(span, end=end, text=text[span.start : end])
        return span

    spans, links, kept = review.anchors
    anchors = Known(tuple(map(shortened, spans)), links, tuple(map(shortened, kept)))
    halves = [*_one_row(sheet, row, head), *_one_row(sheet, row, tail)]
    return replace(review, anchors=anchors), halves


def join(sheet: Sheet, number: int) -> list[Span]:
    """Join a row to the one before."""
    first, second = sheet.rows[number - 1], sheet.rows[number]
    if not number or first.shown.part != second.shown.part:
        raise Refusal(400, "this row has none before it to join. Select the next.")
    return _one_row(sheet, first, [*_all(first), *_all(second)])


def remove(sheet: Sheet, number: int) -> list[Span]:
    if len(sheet.rows) == 1:
        raise Refusal(400, "this is the only row. Remove the document instead.")
    row = sheet.rows[number]
    return [replace(span, label=_labels(row).dropped) for span in _one_row(sheet, row, _all(row))]


def insert(review: Review, sheet: Sheet, number: int, text: str) -> tuple[Review, list[Span]]:
    """Add a line to the document after a row's last. Return the review, and the new anchors."""
    if not any(map(str.isalnum, text := " ".join(text.split()))):
        raise Refusal(400, "type or paste the row to add.")
    old, row = review.document, sheet.rows[number]
    at = (old.text + "\n").index("\n", _all(row)[-1][1])
    longer = excerpt(old, [(0, at), f"\n{text}", (at, len(old.text))])
    document = Document(longer.text, id=old.id, meta=old.meta, layout=longer.layout)
    shift = len(text) + 1

    def moved(span: Span) -> Span:
        start = span.start + shift if span.start >= at else span.start
        end = span.end + shift if span.end > at else span.end
        return Span(start, end, span.label, document.text[start:end], span.confidence)

    spans, links, kept = review.anchors
    links = tuple(Link(moved(x.source), moved(x.target), x.label) for x in links)
    anchors = Known(tuple(map(moved, spans)), links, tuple(map(moved, kept)))
    labels = _labels(row)
    added = [Span(at + 1, at + 1 + len(text), x, text) for x in (labels.inside, labels.opens) if x]
    # The next row must not be taken for the rest of the new one.
    after = (x for x in sheet.rows[number + 1 : number + 2] if x.shown is row.shown)
    added += [moved(span) for each in after for span in _one_row(sheet, each, _all(each))]
    return replace(review, document=document, anchors=anchors), added


def _labels(row: Row) -> RowLabels:
    assert row.shown.part.row_labels
    return row.shown.part.row_labels


def _all(row: Row) -> Stretches:
    return row.stretches(row.start, row.end)


def _one_row(sheet: Sheet, row: Row, stretches: Stretches) -> list[Span]:
    """The anchors that make one row of these stretches: one for each line that they are on."""
    text, labels = sheet.analysis.source.text, _labels(row)
    lines = stretches[:1]
    for start, end in stretches[1:]:
        if labels.continues and "\n" in text[lines[-1][1] : start]:
            lines.append((start, end))
        else:
            lines[-1] = lines[-1][0], end
    return [
        Span(
            start,
            end,
            labels.continues if n and labels.continues else labels.opens,
            text[start:end],
        )
        for n, (start, end) in enumerate(lines)
    ]
