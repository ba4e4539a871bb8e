"""One reference's spans, brought to one convention and put right where shapes know best."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from farfield.core.document import Document, Span
from farfield.tasks.references.conventions import reconciled
from farfield.tasks.references.items.dates import month_of
from farfield.tasks.references.items.identifiers import identifiers
from farfield.tasks.references.patterns import DITTO, YEAR

_DASH = re.compile(rf"(?:[,;/ ]|and |& )*?{DITTO}")
_JOINER = re.compile(r"[,;/ ]*(?:(?:and|und|et|with|&) )?")
_EDITS = re.compile(r"[\s,.]*\(?(?:eds?|editors?|hrsg|hgg?|éds?|dirs?|coords?)\b[.)]", re.I)
_PROSE = ("title", "journal", "booktitle", "author", "editor", "series", "publisher")


@dataclass(frozen=True, slots=True)
class Fields:
    text: str
    spans: tuple[Span, ...]
    shaped: dict[str, Any]  # CSL fields known by their shape
    free: str  # the text with those blanked out
    dashes: int  # how many stand for earlier authors
    opening_role: str  # "author" or "editor" if the reference opens with such names

    def all(self, label: str) -> list[str]:
        return [span.text for span in self.spans if span.label == label]

    def first(self, *labels: str) -> str:
        """The first span of the first of these labels that has one; or ""."""
        return next((text for label in labels for text in self.all(label)), "")


def read_fields(text: str, spans: Sequence[Span]) -> Fields:
    shaped, taken = identifiers(text)
    dashes = after_dashes = 0
    while (dash := _DASH.match(text, after_dashes)) and (dash.end() > after_dashes or not dashes):
        dashes, after_dashes = dashes + 1, dash.end()
    if dashes and (joiner := _JOINER.match(text, after_dashes)):
        taken.append((0, joiner.end()))
    free = text
    for start, end in taken:
        free = free[:start] + "\0" * (end - start) + free[end:]
    parts = [part for span in _merged(text, spans) for part in _untaken(span, free)]
    found = _with_month_in_date(reconciled(Document(text, tuple(parts))).spans, text)
    opening = next((span.label for span in found if span.label != "number"), "")
    if dashes and _EDITS.match(text, after_dashes):
        opening = "editor"
    role = opening if opening in ("author", "editor") else ""
    return Fields(text, found, shaped, free, dashes, role)


def _merged(text: str, spans: Sequence[Span]) -> list[Span]:
    """Join the neighbours that are one field, as "A title" and "Its subtitle" are."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        last = merged[-1] if merged else None
        if (
            last
            and last.label == span.label in _PROSE
            and not any(map(str.isalnum, text[last.end : span.start]))
        ):
            merged[-1] = Span(last.start, span.end, span.label)
        else:
            merged.append(span)
    return merged


def _untaken(span: Span, free: str) -> Iterator[Span]:
    for part in re.finditer("[^\0]+", free[span.start : span.end]):
        yield Span(span.start + part.start(), span.start + part.end(), span.label)


def _with_month_in_date(spans: tuple[Span, ...], text: str) -> tuple[Span, ...]:
    """Give a date the month that the journal before it has swallowed: "Rev Appl. avril 2016"."""
    result = list(spans)
    for at in range(1, len(spans)):
        before, date = spans[at - 1], spans[at]
        last = re.search(r"[.,] (\w{3,10})\.?$", before.text[-15:])
        if (
            last
            and (before.label, date.label) == ("journal", "date")
            and month_of(last[1])
            and (len(last[1]) > 3 or last[1].islower())
            and re.fullmatch(YEAR, date.text)
            and date.start - before.end == 1
        ):
            end = before.end - len(last[0])
            result[at - 1] = replace(before, end=end, text=text[before.start : end])
            result[at] = replace(date, start=end + 2, text=text[end + 2 : date.end])
    return tuple(result)
