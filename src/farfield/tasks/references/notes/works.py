"""From a document's notes to the works that they cite: two parts, and the links between them."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from farfield.core.document import Document, Span
from farfield.core.excerpts import Piece, outermost
from farfield.core.registry import component
from farfield.core.spans import Link
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.linking import LINKERS, Choose
from farfield.pipeline.parts import WHOLE, Part, RowLabels, lifted, lowered
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.entries import (
    NUMBER,
    PAGE,
    Entry,
    Labelled,
    marked_notes,
    notes_of,
)
from farfield.tasks.references.finding.headings import LIST_KINDS, heading_kind
from farfield.tasks.references.finding.stage import BODY
from farfield.tasks.references.items.item import Item
from farfield.tasks.references.lists import LIST, PARSED, ReferenceList, list_of
from farfield.tasks.references.notes.citations import Citation, citations_in
from farfield.tasks.references.notes.linking import Mention, Work, link

# The flag that asks for the works in the notes although there is a list.
WITH_NOTES = "notes"
# The linker's name, and what it finds a citation to be: a work's first, a later one, or neither.
CITATION, KINDS = "citation", ("work", "repeat", "none")
WORK, REPEAT, NONE = (f"{CITATION}>{kind}" for kind in KINDS)
# German and Italian notes raise the edition before or after the year: München ²1976.
RAISED_EDITION = re.compile(r"(?<=\d{4})[⁰¹²³⁴-⁹]{1,2}|[⁰¹²³⁴-⁹]{1,2}(?=\d{4})")
# The key, in the whole document's meta, of the names that each work's "idem" stands for.
_IDEM = "farfield idem"
_HEADINGS = 3  # segments above a list in which its heading and subheading stand


@component("notes@1")
@dataclass(frozen=True)
class Notes(Part):
    """Each footnote and endnote. A document whose list has a heading has them only on request."""

    @property
    def prefix(self) -> str:
        return "note>"

    def cut(self, analysis: Analysis) -> list[Document]:
        [body] = analysis.of(BODY)
        headed = any(span.label == labels.LIST_HEADING for span in body.spans)
        if headed and analysis.of(LIST) and not _wants_notes(analysis):
            return []
        found = Labelled.of(body)
        notes = [*(notes_of(found) if found else ()), *marked_notes(analysis.source)]
        return [note for note in notes if note.text]


NOTES = Notes()


def _wants_notes(analysis: Analysis) -> bool:
    """Whether the notes count beside a list: on request, or if the list may be a series' titles."""
    if WITH_NOTES in analysis.how.flags:
        return True
    spans = [span for body in analysis.of(BODY) for span in body.spans]
    first = next((at for at, span in enumerate(spans) if span.label in labels.IN_LIST), 0)
    kinds = {heading_kind(span.text) for span in spans[max(first - _HEADINGS, 0) : first]}
    headings = (span.text for span in spans if span.label == labels.LIST_HEADING)
    return "series" in kinds and not kinds.union(map(heading_kind, headings)) & {*LIST_KINDS}


@component("cited-works@1")
@dataclass(frozen=True)
class CitedWorks(ReferenceList):
    """The first full citation of each work that only the notes cite, as one list."""

    row_labels = RowLabels(WORK, None, NONE, labels.NOTE)

    @property
    def prefix(self) -> str:
        return "cited>"

    def cut(self, analysis: Analysis) -> list[Document]:
        whole = analysis.source
        works = sorted((s for s in whole.spans if s.label == WORK), key=lambda span: span.start)
        if not works or not analysis.of(NOTES):
            return []
        note_at, numbers = _note_finder(analysis.of(NOTES)), citing_notes(analysis)
        entries = [
            _entry(
                note, own, whole.meta.get(_IDEM, {}).get(work.start, ""), work, numbers[work.start]
            )
            for work, note in zip(works, map(note_at, works), strict=True)
            for own in lowered(note, [work])
        ]
        return [list_of(entries, whole)] if entries else []


CITED = CitedWorks()


@LINKERS("note-citations@1")
def linked(analysis: Analysis, choose: Choose) -> Analysis:
    """Link each citation in the notes to a listed reference, or to its work's first citation."""
    if not (notes := analysis.of(NOTES)):
        return analysis
    citations = [citation for at, note in enumerate(notes) for citation in citations_in(note, at)]
    # What stands in the whole document for each citation's work, if it is the first.
    places = {each: _place(notes[each.note], each) for each in citations}
    listed = [_as_citation(item) for each in analysis.of(LIST) for item in each.meta[PARSED]()]
    places |= dict(zip(listed, listed_rows(analysis), strict=True))
    chances: dict[Citation, float | None] = {}

    def choose_work(mention: Mention, options: Mapping[Work | None, list[str]]) -> Work | None:
        targets = {places[work.first.citation] if work else None: work for work in options}
        features = {place: options[work] for place, work in targets.items()}
        if found := choose(replace(places[mention.citation], label=REPEAT), features):
            chances[mention.citation] = found.confidence
        return targets[found.target] if found else None

    works = link(citations, [note.meta[NUMBER] for note in notes], choose_work, listed)
    # A few lines with no heading do not make a paper that cites in its notes one with a list.
    if not _wants_notes(analysis) and len(works) <= 2 * len(listed):
        return analysis
    spans = {each: replace(places[each], label=NONE) for each in citations}
    links, idem = [], {}
    for work in works:
        first, target = work.first.citation, places[work.first.citation]
        if first in spans:
            spans[first] = target
            if first.parts[0].label == "idem":
                idem[target.start] = work.first.author
        for later in (mention.citation for mention in work.mentions if mention is not work.first):
            spans[later] = replace(spans[later], label=REPEAT)
            links.append(Link(spans[later], target, CITATION, chances.get(later)))
    whole = analysis.source
    meta = {**whole.meta, _IDEM: idem} if idem else whole.meta
    found = replace(whole, spans=tuple(spans.values()), links=tuple(links), meta=meta)
    return analysis.with_part(WHOLE, [found])


def listed_rows(analysis: Analysis) -> list[Span]:
    """Return each listed reference as a span of the whole document."""
    lists = ((x, [Span(*row, labels.REFERENCE) for row in LIST.rows(x)]) for x in analysis.of(LIST))
    return [span for each, rows in lists for span in lifted(each, rows)]


def citing_notes(analysis: Analysis) -> dict[int, tuple[str, ...]]:
    """Return the printed numbers of the notes that cite each work, by where the work begins."""
    whole, note_at = analysis.source, _note_finder(analysis.of(NOTES))
    pairs = [(span, span) for span in whole.spans if span.label == WORK]
    pairs += [(each.source, each.target) for each in whole.links]
    found: dict[int, dict[str, None]] = {}
    for source, target in sorted(pairs, key=lambda pair: pair[0].start):
        found.setdefault(target.start, {})[note_at(source).meta[NUMBER]] = None
    return {start: tuple(filter(None, numbers)) for start, numbers in found.items()}


def _note_finder(notes: Sequence[Document]) -> Callable[[Span], Document]:
    starts = sorted((int(outermost(note, 0)[1]), number) for number, note in enumerate(notes))
    return lambda span: notes[starts[bisect_right(starts, (span.start, len(notes))) - 1][1]]


def _place(note: Document, citation: Citation) -> Span:
    own = Span(citation.start, citation.end, WORK, confidence=citation.confidence)
    return lifted(note, [own])[0]


def _as_citation(item: Item) -> Citation:
    people = item.get("author") or item.get("editor") or []
    year = item.get("issued", {}).get("date-parts", [[""]])[0][0]
    imprint = [year, *(item.get(key, "") for key in ("container-title", "volume", "publisher"))]
    texts = {
        "author": " ".join(str(part) for name in people for part in name.values()),
        "title": item.get("title", ""),
        "imprint": " ".join(map(str, imprint)),
    }
    return Citation(-1, tuple(Span(0, 0, label, text) for label, text in texts.items()))


def _entry(note: Document, own: Span, names: str, work: Span, numbers: tuple[str, ...]) -> Entry:
    """A work's first full citation, with the names that "idem" stands for written out."""
    idem = next((s for s in note.spans if s.start == own.start and s.label == "idem"), None)
    names, start = (
        (names, own.start + len(idem.text.rstrip(",:"))) if names and idem else ("", own.start)
    )
    editions = [
        at for found in RAISED_EDITION.finditer(note.text, start, own.end) for at in found.span()
    ]
    edges = [start, *editions, own.end]
    kept = list(zip(edges[::2], edges[1::2], strict=True))
    return Entry(
        own.text,
        names + "".join(note.text[a:b] for a, b in kept),
        page=note.meta[PAGE],
        confidence=work.confidence or 0.0,
        pieces=(names, *(piece for a, b in kept for piece in _pieces(note, a, b))),
        notes=numbers,
    )


def _pieces(note: Document, start: int, end: int) -> Iterator[Piece]:
    """Some of a note's text, as pieces of the whole document."""
    places = outermost(note, np.arange(start, end))[1]
    cuts = np.flatnonzero(np.diff(places, prepend=-2) != 1).tolist()
    for a, b in pairwise([*cuts, end - start]):
        yield int(places[a]), int(places[a]) + b - a, note.text[start + a : start + b]
