"""A cell of a table of results, with where its values stand and how sure they are.

Cells are plain JSON values, so that any process and the page can be sent them.
"""

import math
from collections.abc import Sequence
from typing import TypedDict

from farfield.core.document import Document, Span
from farfield.formats.sheets import SEPARATOR

# A document's meta has its cells under this key, by their headings, if a stage has filled a record.
RECORD = "record"
# And under this key, by their labels, the values that a person has typed in place of theirs.
CORRECTED = "corrected_values"
# A cell with less confidence is marked for a person to check.
SURE = 0.8


class Value(TypedDict):
    """A value as it is written, and its span. Only what is printed has a `page` and a `box`."""

    value: str
    text: str
    start: int
    end: int
    confidence: float
    page: int | None
    box: list[float] | None


class Cell(TypedDict):
    """`confidence` is the chance that the cell is wholly right, even if it is empty."""

    value: str
    label: str
    confidence: float
    doubtful: bool
    note: str
    spans: list[Value]


def value_of(document: Document, span: Span, written: str) -> Value:
    """Return a span's value. Its box is around all that the span has on its first page."""
    boxes = document.layout.boxes(span.start, span.end) if document.layout else []
    sides = list(zip(*(box[1:] for box in boxes if box.page == boxes[0].page), strict=True))
    return {
        "value": written,
        "text": span.text,
        "start": int(span.start),
        "end": int(span.end),
        "confidence": round(1.0 if span.confidence is None else span.confidence, 4),
        "page": boxes[0].page if boxes else None,
        "box": [*map(min, sides[:2]), *map(max, sides[2:])] if boxes else None,
    }


def cell_of(label: str, values: Sequence[Value], complete: float = 1.0, note: str = "") -> Cell:
    """Return the cell of some values. `complete` is the chance that it lacks none."""
    surest: dict[str, float] = {}
    for each in values:
        surest[each["value"]] = max(surest.get(each["value"], 0.0), each["confidence"])
    confidence = round(complete * math.prod(surest.values()), 4)
    return {
        "value": SEPARATOR.join(surest),
        "label": label,
        "confidence": confidence,
        "doubtful": confidence < SURE or bool(note),
        "note": note,
        "spans": list(values),
    }


def record_of(document: Document) -> dict[str, Cell]:
    """Return the cells that a stage has filled, with the values that a person has typed instead."""
    typed = document.meta.get(CORRECTED, {})

    def corrected(cell: Cell, value: str) -> Cell:
        # Where there is one place, it is the reading of it that was wrong.
        places = cell["spans"] if value and len(cell["spans"]) == 1 else []
        values: list[Value] = [{**each, "value": value, "confidence": 1.0} for each in places]
        return {**cell_of(cell["label"], values), "value": value}

    return {
        heading: corrected(cell, str(typed[cell["label"]])) if cell["label"] in typed else cell
        for heading, cell in document.meta[RECORD].items()
    }
