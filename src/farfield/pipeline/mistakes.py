"""Where a model's spans differ from a person's."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from farfield.core.document import Document, Span
from farfield.core.labels import OUTSIDE
from farfield.pipeline.anchors import as_anchors, by_layer, last_name, layer_of
from farfield.pipeline.tagging import UNMARKED
from farfield.tagger.correcting.spans import Cover, is_blank

_CORE = re.compile(r"[^\W_](?:.*[^\W_])?", re.S)


class Verdict(NamedTuple):
    """An anchor's label and start, whether the model has it right, and its own labels there."""

    label: str
    start: int
    right: bool
    found: tuple[str, ...]


def verdicts(gold: Document, found: Iterable[Span], labels: Collection[str]) -> Iterator[Verdict]:
    """Judge each span and blank of a labelled document, by its letters and digits alone."""
    guesses, unmarked = by_layer(found), gold.meta.get(UNMARKED, ())
    for layer, anchors in by_layer(as_anchors(gold.text, gold.spans, labels)).items():
        cores = set(_cores(gold.text, guesses.get(layer, [])))
        cover = Cover(cores)
        for span in _cores(gold.text, anchors):
            there = tuple(x.label for x in cover.at(span.start, span.end, span.label.count("/")))
            right = all(x in unmarked for x in there) if is_blank(span) else span in cores
            yield Verdict(layer + span.label, span.start, right, there)


def mistaken(text: str, judged: Iterable[Verdict], least: int) -> set[str]:
    """Return the right labels of the mistakes that are made alike on at least so many lines.

    Where a blank is right, they are the labels that were found there.
    """
    lines: dict[Verdict, set[int]] = {}
    for each in judged:
        if not each.right:
            lines.setdefault(each._replace(start=0), set()).add(text.rfind("\n", 0, each.start))
    found: set[str] = set()
    for kind in (kind for kind, own in lines.items() if len(own) >= least):
        blank = last_name(kind.label) == OUTSIDE
        found |= {layer_of(kind.label) + x for x in kind.found} if blank else {kind.label}
    return found


def _cores(text: str, spans: Sequence[Span]) -> Iterator[Span]:
    for span in spans:
        if core := _CORE.search(text, span.start, span.end):
            yield Span(*core.span(), span.label)
