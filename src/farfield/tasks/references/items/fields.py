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
# Slow to compile, and seldom needed.
_EDITS = rf"(?i)[\s,.]{{0,3}}\(?{CUES.trailing['editor']}[.)]"
_CHAPTER = re.compile(
    r"(?:(?<=[,.;:)] )|\()"
    r"(?i:chap(?:ter|itre)|chapt?\.|ch\.|kap(?:itel|\.)|cap(?:ítulo|itolo|\.))"
    r" ?(\d{1,3}(?:\.\d{1,2})*(?:[-–]\d{1,3})?|[IVXL]{1,7})(?=[,.;)]|$| \(| pp?\.)"
)
_SIGN_OF_CHAPTER = re.compile(r"[CcKk](?<=[ (].)(?i:h|ap)\w{0,6}\.? ?[\dIVXL]")
_LETTER, _FREE = re.compile(r"[^\W_]"), re.compile("[^\0]+")
_PROSE = ("title", "journal", "booktitle", "series", "publisher")


@dataclass(slots=True)
class Fields:
    text: str
    spans: dict[str, list[Span]]  # by label
    parts: list[Span]  # of names, in order
    shaped: dict[str, Any]  # CSL variables known by their shape
    dashes: int  # how many stand for earlier authors
    opening: str  # the label of the first field
    unread: int  # how many letters are in no field

    def all(self, label: str) -> list[str]:
        return [span.text for span in self.spans[label]] if label in self.spans else []

    def first(self, *labels: str) -> str:
        """The first span of the first of these labels that has one; or ""."""
        for label in labels:
            if label in self.spans:
                return self.spans[label][0].text
        return ""


def read_fields(text: str, spans: Sequence[Span], disowned: Sequence[Stretch] = ()) -> Fields:
    """The fields of a reference, from its spans in order.

    A person has said that the `disowned` stretches are no identifiers, whatever their shape.
    """
    searched = text
    for start, end in disowned:
        searched = searched[:start] + " " * (end - start) + searched[end:]
    shaped, taken = identifiers(searched)
    parts: list[Span] = []
    outer: list[Span] = []
    for span in spans:
        if "/" in (label := span.label):
            parts.append(span)
        elif label in _PROSE and outer and _goes_on(text, last := outer[-1], span):
            outer[-1] = Span(
                last.start, span.end, label, text[last.start : span.end], last.confidence
            )
        else:
            outer.append(span)
            if label == "doi" and span.confidence == 1:
                shaped.setdefault("DOI", span.text)
    if _SIGN_OF_CHAPTER.search(text) and (chapter := _chapter(text, spans)):
        shaped["chapter-number"] = chapter[1].replace("–", "-")
        taken.append(chapter.span())
    dashes = after_dashes = 0
    while (dash := _DASH.match(text, after_dashes)) and (dash.end() > after_dashes or not dashes):
        dashes, after_dashes = dashes + 1, dash.end()
    if after_dashes:
        taken.append((0, after_dashes))
        parts = [span for span in parts if span.start >= after_dashes]
    outer = outer if _LETTER.search(text) else []
    by_label: dict[str, list[Span]] = {}
    opening = ""
    for span in _untaken(text, outer, taken) if taken else outer:
        by_label.setdefault(span.label, []).append(span)
        if not opening and span.label != "number":
            opening = span.label
    if dashes and re.compile(_EDITS).match(text, after_dashes):
        opening = "editor"
    gaps, at = "", 0
    for span in outer:
        gaps, at = gaps + text[at : span.start], span.end
    unread = len(_LETTER.findall(gaps + text[at:]))
    return Fields(text, by_label, parts, shaped, dashes, opening, unread)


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


def _goes_on(text: str, last: Span, span: Span) -> bool:
    """Whether two neighbours are one field, as "A title" and "Its subtitle" are."""
    return last.label == span.label and not _LETTER.search(text, last.end, span.start)


def _untaken(text: str, spans: Sequence[Span], taken: Sequence[Stretch]) -> Iterator[Span]:
    free = text
    for start, end in taken:
        free = free[:start] + "\0" * (end - start) + free[end:]
    for span in spans:
        if "\0" not in (own := free[span.start : span.end]):
            yield span
            continue
        for part in _FREE.finditer(own):
            start, end = (span.start + part.start() + at for at in CUES.core(span.label, part[0]))
            if start < end:
                yield Span(start, end, span.label, text[start:end], span.confidence)
