"""The level between a section and its fields, which corpora seldom mark.

Inside the tagger a job's title is experience/entry/title. In documents it is experience/title.
"""

from collections.abc import Iterator
from dataclasses import replace

from farfield.core.document import Document, Span
from farfield.tagger.tagger import FINISHERS

ENTRY = "entry"
HEADING = "heading"


def with_entries(document: Document) -> Document:
    """Group each section's fields into entries, unless the section marks a level of its own."""
    spans = set(document.spans)
    for section in document.spans:
        inner = sorted(_inside(section, document), key=lambda span: span.start)
        headings = [span for span in inner if span.label == f"{section.label}/{HEADING}"]
        fields = [span for span in inner if span not in headings]
        label = f"{section.label}/{ENTRY}"
        if "/" in section.label or any(s.label == label or s.label.count("/") > 1 for s in fields):
            continue
        if any(span.label.endswith("/?") for span in fields):
            continue  # Where fields are unknown, so is where they repeat.
        starts = list(_entry_starts(document.text, section, fields))
        stops = [*starts, *(heading.start for heading in headings), section.end]
        for start in starts:
            end = min(stop for stop in stops if stop > start)
            spans.add(Span(start, start + len(document.text[start:end].rstrip()), label))
        spans -= set(fields)
        spans |= {replace(s, label=label + s.label.removeprefix(section.label)) for s in fields}
    return replace(document, spans=tuple(sorted(spans, key=lambda s: (s.start, -s.end, s.label))))


def _inside(outer: Span, document: Document) -> Iterator[Span]:
    for span in document.spans:
        if outer.start <= span.start < outer.end and span.label.startswith(f"{outer.label}/"):
            yield span


def _entry_starts(text: str, section: Span, fields: list[Span]) -> Iterator[int]:
    """An entry begins on a line that repeats a field, or has one after lines with none."""
    seen: set[str] = set()
    reached = section.start
    for field in fields:
        line = max(text.rfind("\n", 0, field.start) + 1, section.start)
        apart = len(text[reached:line].strip().splitlines()) > 2
        if not seen or (line >= reached and (field.label in seen or apart)):
            seen = set()
            yield field.start - len(text[line : field.start].lstrip())
        seen.add(field.label)
        reached = max(reached, field.end)


@FINISHERS("resume-without-entries@1")
def without_entries(document: Document) -> Document:
    def flat(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        kept = (span for span in spans if not span.label.endswith(f"/{ENTRY}"))
        return tuple(replace(span, label=span.label.replace(f"/{ENTRY}/", "/")) for span in kept)

    changes = (
        replace(c, before=flat(c.before), after=flat(c.after), evidence=flat(c.evidence))
        for c in document.changes
    )
    kept = tuple(change for change in changes if change.before or change.after)
    return replace(document, spans=flat(document.spans), changes=kept)
