"""Nested labels as a cascade: the text of an outer span is a document for an inner tagger."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any

import numpy as np

from farfield.constraints.base import Constraint
from farfield.core.document import Change, Document, Span, Tokens
from farfield.core.labels import TagSet
from farfield.tagger.gold import outer_spans

log = logging.getLogger("farfield")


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
    return Document(text, tuple(moved), document.id, meta=document.meta, tokens=tokens)


def inner_examples(documents: Iterable[Document]) -> dict[str, list[Document]]:
    """For each outer label that has labels inside it, the documents to learn those from."""
    documents = [document for document in documents if document.spans]
    outers = [outer_spans(document) for document in documents]
    nested = [set(d.spans) - set(outer) for d, outer in zip(documents, outers, strict=True)]
    parents = sorted({span.label.split("/")[0] for spans in nested for span in spans})
    examples: dict[str, list[Document]] = {parent: [] for parent in parents}
    strays = []
    for document, outer, left in zip(documents, outers, nested, strict=True):
        for span in outer:
            if span.label in examples:
                held = [
                    s
                    for s in left
                    if span.start <= s.start and s.end <= span.end
                    if s.label.startswith(span.label + "/")
                ]
                held.sort(key=lambda s: (s.start, -s.end, s.label))
                examples[span.label].append(inside(document, span, held))
                left.difference_update(held)
        strays += [(document, span) for span in left]
    if strays:
        document, span = strays[0]
        log.warning(
            f"{len(strays)} inner spans lie in no span of their outer label; they are left out. "
            f"The first is {span.label} at {span.start} in {document.name}."
        )
    return {label: found for label, found in examples.items() if any(d.spans for d in found)}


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


def route(constraints: Sequence[Any], parents: Iterable[str]) -> dict[str | None, list[Constraint]]:
    """Give each constraint to the tagger whose labels it names; None is the outer one."""
    routed: dict[str | None, list[Constraint]] = {None: [], **{parent: [] for parent in parents}}
    for constraint in constraints:
        named, labels = _label_fields(constraint), _labels_named(constraint)
        parent = labels[0].split("/")[0] if labels else None
        if parent in routed and labels and all(x.startswith(f"{parent}/") for x in labels):
            changes: dict[str, Any] = {name: _below(value) for name, value in named.items()}
            if isinstance(within := getattr(constraint, "within", None), str):
                below = within.replace(f"span:{parent}/", "span:", 1)
                changes["within"] = None if within == f"span:{parent}" else below
            routed[parent].append(replace(constraint, **changes))
        else:
            routed[None].append(constraint)
    return routed


def check_labels(constraints: Sequence[object], tags: TagSet) -> None:
    """Refuse a misspelt label before any work is done."""
    for constraint in constraints:
        for label in _labels_named(constraint):
            tags.mask(label)


def _labels_named(constraint: Any) -> list[str]:
    values = _label_fields(constraint).values()
    return [label for value in values for label in ([value] if isinstance(value, str) else value)]


def _label_fields(constraint: Any) -> dict[str, Any]:
    """By convention, a constraint names labels in its fields that end in "label" or "labels"."""
    names = [f.name for f in fields(constraint)] if is_dataclass(constraint) else []
    found = {n: getattr(constraint, n) for n in names if n.endswith(("label", "labels"))}
    return {name: value for name, value in found.items() if value}


def _below(labels: str | Sequence[str]) -> str | tuple[str, ...]:
    if isinstance(labels, str):
        return labels.split("/", 1)[1]
    return tuple(label.split("/", 1)[1] for label in labels)
