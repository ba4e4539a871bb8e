"""One reference's spans, less the stretches that fixed syntax accounts for."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from farfield.core.document import Span
from farfield.tasks.references.cues import CUES, NAMES
from farfield.tasks.references.items.identifiers import Stretch, identifiers
from farfield.tasks.references.patterns import DITTO

_DASH = re.compile(rf"(?:[,;/ ]|and |& ){{0,4}}?{DITTO}")
_EDITS = re.compile(rf"[\s,.]{{0,3}}\(?{CUES.trailing['editor']}[.)]", re.I)
_CHAPTER = re.compile(
    r"(?:(?<=[,.;:)] )|\()"
    r"(?i:chap(?:ter|itre)|chapt?\.|ch\.|kap(?:itel|\.)|cap(?:ítulo|itolo|\.))"
    r" ?(\d{1,3}(?:\.\d{1,2})*(?:[-–]\d{1,3})?|[IVXL]{1,7})(?=[,.;)]|$| \(| pp?\.)"
)
_PROSE = ("title", "journal", "booktitle", "series", "publisher")


@dataclass(frozen=True, slots=True)
class Fields:
    text: str
    spans: dict[str, list[Span]]  # by label
    parts: list[Span]  # of names, in order
    shaped: dict[str, Any]  # CSL variables known by their shape
    dashes: int  # how many stand for earlier authors
    opening: str  # the label of the first field
    unread: int  # how many letters are in no field

    def all(self, label: str) -> list[str]:
        return [span.text for span in self.spans.get(label, ())]

    def first(self, *labels: str) -> str:
        """The first span of the first of these labels that has one; or ""."""
        return next((self.spans[x][0].text for x in labels if x in self.spans), "")


def read_fields(text: str, spans: Sequence[Span], disowned: Sequence[Stretch] = ()) -> Fields:
    """The fields of a reference, from its spans in order.

    A person has said that the `disowned` stretches are no identifiers, whatever their shape.
    """
    searched = text
    for start, end in disowned:
        searched = searched[:start] + " " * (end - start) + searched[end:]
    shaped, taken = identifiers(searched)
    if marked := next((s for s in spans if s.label == "doi" and s.confidence == 1), None):
        shaped.setdefault("DOI", marked.text)
    if chapter := _chapter(text, spans):
        shaped["chapter-number"] = chapter[1].replace("–", "-")
        taken.append(chapter.span())
    dashes = after_dashes = 0
    while (dash := _DASH.match(text, after_dashes)) and (dash.end() > after_dashes or not dashes):
        dashes, after_dashes = dashes + 1, dash.end()
    taken = sorted([*taken, (0, after_dashes)] if after_dashes else taken)
    parts = [span for span in spans if "/" in span.label and span.start >= after_dashes]
    outer = _merged(text, [span for span in spans if "/" not in span.label])
    outer = outer if any(map(str.isalnum, text)) else []
    found = list(_untaken(text, outer, taken)) if taken else outer
    by_label: dict[str, list[Span]] = {}
    for span in found:
        by_label.setdefault(span.label, []).append(span)
    opening = next((span.label for span in found if span.label != "number"), "")
    if dashes and _EDITS.match(text, after_dashes):
        opening = "editor"
    edges = [0, *(edge for span in outer for edge in (span.start, span.end)), len(text)]
    gaps = "".join(map(text.__getitem__, map(slice, edges[::2], edges[1::2])))
    return Fields(text, by_label, parts, shaped, dashes, opening, sum(map(str.isalnum, gaps)))


def _chapter(text: str, spans: Sequence[Span]) -> re.Match[str] | None:
    """Find "ch. 4". "Ch." is an initial too, and a journal's "Chemie", and titles name chapters."""
    for found in _CHAPTER.finditer(text):
        start, end = found.span()
        others = (
            span
            for span in spans
            if span.label in (*NAMES, "journal") or (span.label == "title" and span.end > end + 1)
        )
        if not any(span.start < end and start < span.end for span in others):
            return found
    return None


def _merged(text: str, spans: Sequence[Span]) -> list[Span]:
    """Join the neighbours that are one field, as "A title" and "Its subtitle" are."""
    runs: list[list[Span]] = []
    for span in spans:
        last = runs[-1][-1] if runs else None
        same = last and last.label == span.label in _PROSE
        if last and same and not any(map(str.isalnum, text[last.end : span.start])):
            runs[-1].append(span)
        else:
            runs.append([span])
    return [
        Span(a.start, rest[-1].end, a.label, text[a.start : rest[-1].end], a.confidence)
        if rest
        else a
        for a, *rest in runs
    ]


def _untaken(text: str, spans: Sequence[Span], taken: Sequence[Stretch]) -> Iterator[Span]:
    masked = list(text)
    for start, end in taken:
        masked[start:end] = "\0" * (end - start)
    free = "".join(masked)
    for span in spans:
        if free.find("\0", span.start, span.end) < 0:
            yield span
            continue
        for part in re.finditer("[^\0]+", free[span.start : span.end]):
            start, end = (span.start + part.start() + at for at in CUES.core(span.label, part[0]))
            if start < end:
                yield Span(start, end, span.label, text[start:end], span.confidence)
