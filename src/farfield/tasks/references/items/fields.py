"""One reference's spans, brought to one convention and put right where shapes know best."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from farfield.core.document import Document, Span
from farfield.tasks.references.conventions import reconciled
from farfield.tasks.references.items.dates import month_of
from farfield.tasks.references.items.identifiers import identifiers
from farfield.tasks.references.items.phrases import phrases
from farfield.tasks.references.patterns import DITTO, UNDATED, YEAR

MEETING = re.compile(
    r"\bproc(?:\b|eedings)|conf(?:\b|[eé]renc)|symp(?:\b|osi)|workshop|congress?|meeting|colloqu"
    r"|tagung|kongress|\bactes\b|\bactas\b|\banais\b|advances in neural",
    re.I,
)
_DASH = re.compile(rf"(?:[,;/ ]|and |& )*?{DITTO}")
_YEAR_FIRST = re.compile(rf"\(?{YEAR}[a-z]?[).:,]")
_QUOTED = re.compile(r"\s?“[^“”]+,”(?= [A-Z])")
_JOINER = re.compile(r"[,;/ ]*(?:(?:and|und|et|with|&) )?")
_EDITS = re.compile(r"[\s,.]*\(?(?:eds?|editors?|hrsg|hgg?|éds?|dirs?|coords?)\b[.)]", re.I)
_TITLE_AND_JOURNAL = re.compile(
    r"(.{15,}?[?!]?)(?:(?<=[?!])|[.:]) ((?:[A-Z&]\S*(?: [a-z]{2,3})* ?){1,8}+)"
)
_TITLE_LIKE = ("booktitle", "journal", "series", "publisher", "institution", "tech", "note")
_NO_TITLE = re.compile(
    rf"{UNDATED}|\w\. ?[A-Z]\w*\.|^\W*(?i:available|retrieved|online|arxiv|preprint|p\w+ comm)"
    r"|(?i:\b(?:thesis|dissertation|press|university|verlag)\W*$)"
)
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
    known = dict(phrases(text))
    taken += known
    dashes = after_dashes = 0
    while (dash := _DASH.match(text, after_dashes)) and (dash.end() > after_dashes or not dashes):
        dashes, after_dashes = dashes + 1, dash.end()
    if dashes and (joiner := _JOINER.match(text, after_dashes)):
        taken.append((0, joiner.end()))
    free = text
    for start, end in taken:
        free = free[:start] + "\0" * (end - start) + free[end:]
    parts = [part for span in _merged(text, spans) for part in _untaken(span, free)]
    parts += chain.from_iterable(known.values())
    found = _with_month_in_date(reconciled(Document(text, tuple(parts))).spans, text)
    found = _with_journal(_with_author(_with_pages(_with_year(found))), text)
    opening = next((span.label for span in found if span.label != "number"), "")
    if dashes and _EDITS.match(text, after_dashes):
        opening = "editor"
    role = opening if opening in ("author", "editor") else ""
    # Some styles leave out repeated authors altogether, and go on with the year.
    if opening == "date" and _YEAR_FIRST.match(text) and all(s.label != "author" for s in found):
        dashes = 1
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
        start, end = span.start + part.start(), span.start + part.end()
        quoted = span.label == "title" and _QUOTED.match(free, max(0, start - 1), end)
        if quoted:
            # A comma inside the closing mark says that the title ends there.
            yield from (Span(start, quoted.end(), "title"), Span(quoted.end(), end, "note"))
        else:
            yield Span(start, end, span.label)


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


def _with_year(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """In a reference without a date, a volume that could be a year is one: "2021:1-8"."""
    if any(span.label == "date" for span in spans):
        return spans
    return tuple(
        replace(span, label="date")
        if span.label == "volume" and re.fullmatch(r"(?:19|20)\d\d", span.text)
        else span
        for span in spans
    )


def _with_pages(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """In a reference without pages, a second date that is a range is them: "1714-1747"."""
    dates = [span for span in spans if span.label == "date"]
    if len(dates) < 2 or any(span.label == "pages" for span in spans):
        return spans
    pages = dates[-1] if re.fullmatch(r"\d+ ?[-–] ?\d+", dates[-1].text) else None
    return tuple(replace(span, label="pages") if span is pages else span for span in spans)


def _with_author(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """An organisation that stands before the title, where nobody else does, is the author."""
    labels = [span.label for span in spans]
    if "author" in labels or "title" not in labels[1:]:
        return spans
    if labels[0] in ("institution", "publisher") or labels[:3] == ["title", "date", "title"]:
        return (replace(spans[0], label="author"), *spans[1:])
    return spans


def _with_journal(spans: tuple[Span, ...], text: str) -> tuple[Span, ...]:
    """A volume and pages are those of a journal. If none was found, it ends the title."""
    labels = [span.label for span in spans]
    if {"journal", "booktitle", "series", "publisher", "tech"} & set(labels):
        return spans
    if not {"title", "volume", "pages"} <= set(labels):
        return spans
    at = labels.index("title")
    if not (parts := _TITLE_AND_JOURNAL.fullmatch(spans[at].text[:1000])):
        return spans
    start, end = spans[at].start, spans[at].end
    title = Span(start, start + parts.end(1), "title", parts[1])
    journal = Span(start + parts.start(2), end, "journal", text[start + parts.start(2) : end])
    return (*spans[:at], title, journal, *spans[at + 1 :])


def with_title(fields: Fields, usual: bool) -> Fields:
    """Where a title is expected and none was found, it is what follows the names and the date.

    `usual` says that the list's other references have titles. An article that is cited by volume
    and page may have none even so.
    """
    labels = [span.label for span in fields.spans]
    candidates = [at for at, label in enumerate(labels) if label in _TITLE_LIKE]
    if "title" in labels or not candidates:
        return fields
    first, located = fields.spans[candidates[0]], bool({"volume", "pages"} & set(labels))
    containers = labels.count("journal") + labels.count("booktitle")
    if first.label == "booktitle":
        # A book that is cited whole is its own title.
        expected = containers > 1 or not ("pages" in labels or MEETING.search(first.text))
    else:
        expected = (usual or "URL" in fields.shaped) and (not located or containers > 1)
    if not expected or (first.label != "booktitle" and _NO_TITLE.search(first.text)):
        return fields
    start = first.start - 3 * (fields.text[: first.start].endswith("In ") and containers > 1)
    title = Span(start, first.end, "title", fields.text[start : first.end])
    return replace(fields, spans=tuple(title if span is first else span for span in fields.spans))
