"""A sheet as plain values for the page to draw: spans, classes, links, cells and findings."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from typing import Any

import numpy as np

from farfield.core.document import Span
from farfield.core.html import Palette
from farfield.core.labels import UNKNOWN
from farfield.pipeline.anchors import gaps, layer_of
from farfield.pipeline.cells import RECORD, Cell
from farfield.pipeline.parts import lifted, lowered_edges
from farfield.server.review import changes
from farfield.server.review.edits import labels_of, takes_any_label
from farfield.server.review.record import Review
from farfield.server.review.sheet import Sheet
from farfield.server.review.tabs import Tab, tabs_of

# Past this, a correction would no longer show at once.
MOST_CHARACTERS = 300_000
_MOST_ROWS = 300  # of a table, the most doubtful
_QUOTED = 200


def view_of(review: Review, sheet: Sheet, before: Sheet | None) -> dict[str, Any]:
    """With `before`, the state before an edit, the changes are what else that edit changed."""
    text, labels, palette = sheet.text, labels_of(review, sheet), Palette()
    export, tabs = sheet.pipeline and sheet.pipeline.export, shown_tabs(sheet)
    findings = export.findings(sheet.analysis) if export else ()
    layout = review.document.layout
    return {
        **{"id": review.id, "name": review.name, "model": review.model},
        **{"tab": sheet.tab.name, "about": sheet.tab.about},
        "tabs": {tab.name: tab.title or tab.name.capitalize() for tab in tabs},
        "text": text,
        "hues": [(label, palette.hue(label)) for label in labels],
        "anyLabel": takes_any_label(sheet),
        "spans": _spans(sheet, ""),
        "unreviewed": sorted(span.start for span in _unreviewed(sheet, labels)),
        "cuts": [(row.name, round(row.confidence, 3)) for row in sheet.rows],
        "classifiers": [
            {"layer": layer, "choices": choices, "spans": _spans(sheet, layer)}
            for layer, choices in sheet.tab.classes.items()
        ],
        "links": list(_links(sheet)) if sheet.tab.layer else None,
        "cells": cells_of(sheet),
        "findings": [(x.kind, x.message, x.span and _place(x.span)) for x in findings],
        "printed": bool(layout and layout.medium == "printed" and len(layout.pages)),
        "changes": changes.following(before, sheet) if before else changes.overruled(sheet),
        "changedTabs": [tab.name for tab in tabs if before and _differs(before, sheet, tab)],
    }


def shown_tabs(sheet: Sheet) -> list[Tab]:
    """Return the tabs that have something to show of this document."""

    def has_some(other: Sheet) -> bool:
        size = sum(len(each.document.text) for each in other.excerpts)
        return 0 < size <= MOST_CHARACTERS and bool(not other.tab.layer or other.spans())

    main, *others = tabs_of(sheet.pipeline)
    return [main, *(tab for tab in others if tab == sheet.tab or has_some(sheet.on(tab)))]


def cells_of(sheet: Sheet) -> dict[str, Any] | None:
    """Return the export's table, if it is one. Its spans are the whole document's."""
    export = sheet.pipeline and sheet.pipeline.export
    if not any(rows := export.cells(sheet.analysis) if export else []):
        return None
    known = {(span.start, span.end, span.label) for span in sheet.anchors.spans}
    # A class's cell has the label of its layer.
    known |= {(start, end, layer_of(label)) for start, end, label in known}
    is_reviewed = not any(_unreviewed(sheet, sheet.tab.labels))

    def described(cell: Cell) -> dict[str, Any]:
        spans = [(each["start"], each["end"]) for each in cell["spans"]]
        checked = all((*x, cell["label"]) in known for x in spans) if spans else is_reviewed
        return {**cell, "spans": spans, "doubtful": cell["doubtful"] and not checked}

    def sureness(number: int) -> float:
        return min((x["confidence"] for x in rows[number].values() if x["doubtful"]), default=1)

    chosen = nsmallest(_MOST_ROWS, range(len(rows)), sureness)
    return {
        "headings": list(rows[0]),
        "rows": [(n, list(map(described, rows[n].values()))) for n in sorted(chosen)],
        "left": len(rows) - len(chosen),
        "canBeTyped": RECORD in sheet.analysis.source.meta,
    }


def targets_of(sheet: Sheet) -> list[list[Any]]:
    """Return what a link can lead to: the rows of parts, or other spans like those in use."""
    analysis, rows = sheet.analysis, list[Span]()
    for part in dict.fromkeys(step.part for step in sheet.pipeline.steps) if sheet.pipeline else ():
        for each in analysis.of(part) if part.row_labels else ():
            assert part.row_labels
            rows += lifted(each, (Span(*row, part.row_labels.opens) for row in part.rows(each)))
    used = [link.target for own in sheet.links.values() for link in own]
    labels = {span.label for span in used}
    if labels and labels.isdisjoint(span.label for span in rows):
        rows = []
    labels -= {span.label for span in rows}
    spans = (span for span in analysis.document.spans if span.label in labels)
    found = {(span.start, span.label): span for span in (*rows, *spans, *used)}
    return [[_place(span), _quoted(span)] for _, span in sorted(found.items())]


def words_of(sheet: Sheet) -> dict[str, Any]:
    """Return each page's size, and each word as [start, end, page, left, top, right, bottom]."""
    if (layout := sheet.analysis.source.layout) is None:
        return {"pages": [], "words": []}
    words = layout.words[layout.words["bottom"] > layout.words["top"]]
    sides = (words[side].astype(float).round(1) for side in ("left", "top", "right", "bottom"))
    boxes = np.column_stack([layout.lines["page"][words["line"]], *sides])
    edges, found = (words["start"].astype(np.int64), words["end"].astype(np.int64)), []
    for each in sheet.excerpts:
        starts, ends = lowered_edges(each.document, *edges)
        own = np.column_stack([starts + each.base, ends + each.base, boxes])[starts < ends]
        found += own[own[:, 0].argsort()].tolist()
    return {"pages": layout.pages[["width", "height"]].tolist(), "words": found}


def _unreviewed(sheet: Sheet, labels: Sequence[str]) -> Iterator[Span]:
    return gaps(sheet.text, sheet.known(), Span(0, len(sheet.text), UNKNOWN), labels)


def _spans(sheet: Sheet, layer: str) -> list[tuple[Any, ...]]:
    known = {(span.start, span.end, span.label) for span in sheet.known(layer)}
    rows = []
    for span in sheet.spans(layer):
        key = (span.start, span.end, span.label)
        rows.append((*key, span.confidence and round(span.confidence, 3), key in known))
    return rows


def _links(sheet: Sheet) -> Iterator[Sequence[Any]]:
    for source, links in sheet.links.items():
        for link in links:
            chance = 1 if link.confidence is None else round(link.confidence, 3)
            yield _place(source), _place(link.target), _quoted(link.target), chance


def _place(span: Span) -> tuple[int, int, str]:
    return span.start, span.end, span.label


def _quoted(span: Span) -> str:
    return " ".join(span.text[:_QUOTED].split())


def _differs(before: Sheet, after: Sheet, tab: Tab) -> bool:
    if tab == after.tab:
        return False
    old, new = before.on(tab), after.on(tab)
    if tab.layer:
        return (old.spans(), old.links) != (new.spans(), new.links)
    return [x.document.spans for x in old.excerpts] != [x.document.spans for x in new.excerpts]
