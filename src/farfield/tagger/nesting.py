"""Nested labels as a cascade: the text of an outer span is a document for an inner tagger."""

from collections.abc import Iterable

import numpy as np

from farfield.constraints.base import Constraint
from farfield.core.document import Change, Document, Origin, Span, Tokens
from farfield.core.labels import TagSet


def top_of(document: Document) -> tuple[Document, int]:
    """Return the document that the outermost tagger was given, and this one's offset in that."""
    if (origin := document.origin) is not None and origin.nested:
        return origin.whole, int(origin.firsts[0])
    return document, 0


def inside(document: Document, span: Span, spans: Iterable[Span] = ()) -> Document:
    """The text of a span as a document, with any given tokens and the `spans` that it holds."""
    moved = [
        Span(s.start - span.start, s.end - span.start, s.label.removeprefix(span.label + "/"))
        for s in spans
    ]
    text, tokens = document.text[span.start : span.end], document.tokens
    if tokens is not None:
        first, end = tokens.starts.searchsorted((span.start, span.end)).tolist()
        offsets = np.unique(tokens.offsets.clip(first, end)) - np.int32(first)
        starts, ends = tokens.starts[first:end] - span.start, tokens.ends[first:end] - span.start
        columns = tuple(column[first:end] for column in tokens.columns)
        tokens = Tokens(starts, np.minimum(ends, len(text)), offsets, columns)
    top, start = top_of(document)
    first, last = start + span.start, start + span.end
    starts, ends, firsts, lasts = np.array([[0], [len(text)], [first], [last]], np.int32)
    origin = Origin(top, starts, ends, firsts, lasts, nested=True)
    layout = top.layout and top.layout.between(first, last)
    return Document(
        text, tuple(moved), top.id, meta=top.meta, layout=layout, tokens=tokens, origin=origin
    )


def lifted(span: Span, outer: Span) -> Span:
    """An inner document's span as a span of the whole document."""
    confidence = None if span.confidence is None else span.confidence * (outer.confidence or 1.0)
    label = f"{outer.label}/{span.label}"
    return Span(span.start + outer.start, span.end + outer.start, label, span.text, confidence)


def lifted_change(change: Change, outer: Span) -> Change:
    before, after, evidence = (
        tuple(lifted(span, outer) for span in spans)
        for spans in (change.before, change.after, change.evidence)
    )
    return Change(before, after, change.rule, change.reason, evidence)


def route(
    constraints: Iterable[Constraint], parents: Iterable[str]
) -> dict[str | None, list[Constraint]]:
    """Give each constraint to the tagger whose labels it names; None is the outer one."""
    routed: dict[str | None, list[Constraint]] = {None: [], **{parent: [] for parent in parents}}
    for constraint in constraints:
        labels = constraint.named_labels
        parent = labels[0].split("/")[0] if labels else ""
        if parent in routed and all(label.startswith(f"{parent}/") for label in labels):
            routed[parent].append(constraint.inside(parent))
        else:
            routed[None].append(constraint)
    return routed


def check_labels(constraints: Iterable[Constraint], tags: TagSet) -> None:
    """Refuse a misspelt label before any work is done."""
    for constraint in constraints:
        for label in constraint.named_labels:
            tags.mask(label)
