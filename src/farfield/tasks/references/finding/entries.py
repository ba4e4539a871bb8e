"""From labelled lines to references and notes, one string each."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

import numpy as np

from farfield.core.document import Document
from farfield.core.excerpts import Piece, excerpt, matched
from farfield.core.layout import Layout
from farfield.layout.joining import Joiner
from farfield.layout.lines import tidy
from farfield.layout.measures import lines_of
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.features import Described, description
from farfield.tasks.references.finding.numbering import Marker, marker_of
from farfield.tasks.references.patterns import YEAR

# What publishers and databases print after a reference, for the reader to click on.
_BUTTON = (
    r"Cross ?[Rr]ef(?: Full Text)?|PubMed(?: Central| Abstract)?|Google Scholar|Medline|ADS|CAS"
    r"|(?:Publisher|Free) Full Text|PMC free article|View Article|Web of Science®?|Green Version"
    r"|Reference Source|Ref list|INSPIRE|SPIRES|NASA ADS"
)
_BUTTONS = re.compile(
    rf" ?\[(?:{_BUTTON})\](?:\(http\S+\))?"
    rf"|(?<=[\d.)]) (?!ADS|CAS)(?:{_BUTTON})(?:[ |]+(?:{_BUTTON})){{0,6}}$"
)
_FIRST_PART = re.compile(r"(?:.{0,200}?[\s:])??\(?a\) ?")
_LATER_PART = re.compile(r"\(?[a-z]\) ?|(?:see also|and) ")
# Where a blank or a drawn rule repeats the names, the text begins with what follows them.
_NAMELESS = re.compile(rf"\(?{YEAR}[a-z]?\)?[\s.,:]|\((?:n\.d\.|in press|forthcoming)")
_DITTO = "———"
_WORDS = re.compile(r"[^\W_](?:.*[^\W_])?")
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# The keys, in a note's meta, of its printed number and of the page on which it begins.
NUMBER, PAGE = "number", "page"


@dataclass(frozen=True, slots=True)
class Entry:
    """One reference: as it stands in the list, and as the tagger is to see it."""

    source: str
    text: str
    label: str = ""  # "12" of "[12]"
    page: int = 0  # where it begins, from 1; 0 if the source has no pages
    confidence: float = 1.0  # the chance that it is a reference, and begins and ends where it does
    pieces: tuple[Piece, ...] = field(default=(), compare=False)  # `text`, out of the body
    notes: tuple[str, ...] = ()  # the printed numbers of those that cite it


@dataclass(frozen=True, eq=False)
class Labelled:
    """A body with a span for each of its segments, as the finder's stage leaves it."""

    body: Document
    segments: Described
    labels: list[str]

    @classmethod
    def of(cls, body: Document) -> "Labelled | None":
        if body.tokens is None:
            return None
        return cls(body, description(body, body.tokens), [span.label for span in body.spans])


class _Joined(NamedTuple):
    """Text made from a document's. Each stretch has its start, its end and its offset there."""

    text: str
    stretches: list[tuple[int, int, int]]

    @classmethod
    def of(cls, document: Document, places: Sequence[tuple[int, int]], text: str) -> "_Joined":
        stretches, at = [], 0
        for piece in matched(document.text, places, text):
            if isinstance(piece, str):
                at += len(piece)
            else:
                stretches.append((at, at := at + piece[1] - piece[0], piece[0]))
        return cls(text, stretches)

    def only(self, *kept: tuple[int, int]) -> "_Joined":
        """These parts of it, end to end."""
        if kept == ((0, len(self.text)),):
            return self
        found, at, index = [], 0, 0
        for low, high in kept:
            while index < len(self.stretches):
                start, end, offset = self.stretches[index]
                if (first := max(start, low)) < (last := min(end, high)):
                    found.append((at + first - low, at + last - low, offset + first - start))
                if end > high:
                    break
                index += 1
            at += high - low
        return _Joined("".join(self.text[low:high] for low, high in kept), found)

    def without(self, pattern: re.Pattern[str]) -> "_Joined":
        edges = [0, *(x for match in pattern.finditer(self.text) for x in match.span())]
        return self.only(*zip(edges[::2], [*edges[1::2], len(self.text)], strict=True))

    def after(self, length: int) -> "_Joined":
        return self.only((len(self.text) - len(self.text[length:].lstrip()), len(self.text)))

    def pieces(self) -> list[Piece]:
        found, at = list[Piece](), 0
        for start, end, offset in self.stretches:
            first = offset
            if start > at:
                found.append(self.text[at:start])
            elif found and found[-1][1] == offset:
                first = int(found.pop()[0])
            found.append((first, offset + end - start))
            at = end
        return [*found, self.text[at:]] if at < len(self.text) else found


def entry_of(string: str) -> Entry:
    """One reference that is given by itself."""
    text = " ".join(tidy(string).split())
    marker = marker_of(text)
    if marker.form == "glued" or not text[len(marker.text) :]:
        marker = Marker()
    text = Joiner([]).join([text.removeprefix(marker.text)])
    return Entry(string, _BUTTONS.sub("", text).strip(), marker.label)


def entries_of(found: Labelled) -> list[Entry]:
    segments, joiner = found.segments, found.segments.joiner
    groups = _groups(found.labels, labels.IN_LIST, labels.REFERENCE_CONTINUED)
    is_part = [found.labels[group[0]] == labels.PART for group in groups] + [False]
    markers = _list_markers(segments, groups, is_part)
    texts = [_joined(found, group, joiner) for group in groups]
    bare = [text.after(len(marker.text)) for text, marker in zip(texts, markers, strict=True)]
    # A list that has its dates first leaves out no names.
    named = 4 * sum(not _NAMELESS.match(each.text) for each in bare) > len(bare)
    entries: list[Entry] = []
    label = ""
    for at, (group, text) in enumerate(zip(groups, bare, strict=True)):
        label = label if is_part[at] else markers[at].label
        lead = _LATER_PART if is_part[at] else _FIRST_PART if is_part[at + 1] else None
        if lead and (match := lead.match(text.text)):
            text = text.after(match.end())
        if "[" in text.text or text.text[-1:] not in ".0123456789":
            text = text.without(_BUTTONS)
        text = text.only((0, len(text.text.rstrip("; " if is_part[at + 1] else " "))))
        ditto = (
            f"{_DITTO} " if entries and named and not label and _NAMELESS.match(text.text) else ""
        )
        if any(map(str.isalnum, text.text)):
            entry = Entry(
                texts[at].text,
                ditto + text.text,
                label,
                _page(segments, group),
                min(found.body.spans[at].confidence or 0.0 for at in group),
                (ditto, *text.pieces()),
            )
            entries.append(entry)
    return entries


def notes_of(found: Labelled) -> Iterator[Document]:
    joiner = found.segments.joiner
    for group in _groups(found.labels, labels.IN_NOTES, labels.NOTE_CONTINUED):
        opened = found.labels[group[0]] == labels.NOTE
        marker = found.segments.markers[group[0]] if opened else Marker()
        text = _joined(found, group, joiner).after(len(marker.text))
        yield _note(marker.label or marker.text, text, found.body, _page(found.segments, group))


def marked_notes(document: Document) -> Iterator[Document]:
    """The notes that a file such as a DOCX marks as such. They are no part of its body."""
    if document.layout is None or (document.layout.lines["note"] == "").all():
        return
    lines = lines_of(document)
    rows = zip(lines.table[["note", "role"]].tolist(), lines.places(), strict=True)
    for (number, _), group in groupby(rows, lambda row: row[0]):
        if number:
            places = [place for _, place in group]
            words = " ".join(document.text[start:end] for start, end in places).split()
            text = _Joined.of(document, places, " ".join(words))
            yield _note(number, text, document, 0)


def _note(number: str, text: _Joined, document: Document, page: int) -> Document:
    """A note without its number, and with raised figures as the characters for those."""
    note, italics = excerpt(document, text.pieces(), with_layout=False), []
    spelt = note.text
    if document.layout is not None and len(document.layout.words):
        places = np.full(len(spelt), -1)
        for start, end, offset in text.stretches:
            places[start:end] = np.arange(offset, offset + end - start)
        words = document.layout.words_at(places)
        if raised := (words["raised"] & (places >= 0)).nonzero()[0].tolist():
            characters = list(spelt)
            for at in raised:
                characters[at] = characters[at].translate(_RAISED)
            spelt = "".join(characters)
        if words["italic"].any():
            # Typesetters slant the signs beside a title either way, so only its letters count.
            pairs = zip(note.text, words["italic"].tolist(), strict=True)
            slanted = "".join([c if italic or not c.isalnum() else "\n" for c, italic in pairs])
            italics = [found.span() for found in _WORDS.finditer(slanted)]
    meta, layout = {NUMBER: number, PAGE: page}, Layout.of_italics(spelt, italics)
    return Document(spelt, id=note.id, meta=meta, layout=layout, origin=note.origin)


def _groups(tags: list[str], family: Sequence[str], continued: str) -> list[list[int]]:
    """The segments of each entry or note. One may go on after whatever interrupts it."""
    groups: list[list[int]] = []
    for at, tag in enumerate(tags):
        if tag == continued and groups:
            groups[-1].append(at)
        elif tag in family:
            groups.append([at])
    return groups


def _list_markers(
    segments: Described, groups: list[list[int]], is_part: list[bool]
) -> list[Marker]:
    """Each entry's marker, unless it is rare in the list: then it is "3M" or a dash for a name."""
    markers = [
        Marker() if part else segments.markers[own[0]]
        for own, part in zip(groups, is_part, strict=False)
    ]
    forms, whole = Counter(marker.form for marker in markers), len(groups) - sum(is_part)
    return [
        marker
        if 2 * forms[marker.form] >= whole + (marker.text in "-–—")
        or marker.form == "bracketed"
        or (marker.number and forms[marker.form] > 1)
        else Marker()
        for marker in markers
    ]


def _joined(found: Labelled, group: list[int], joiner: Joiner) -> _Joined:
    texts, places = found.segments.texts, found.segments.places
    text = joiner.join([texts[at] for at in group])
    return _Joined.of(found.body, [places[at] for at in group], text)


def _page(segments: Described, group: list[int]) -> int:
    lines = segments.geometry
    paged = lines.medium == "pdf" or lines.page[-1] > 1
    return int(lines.page[segments.rows[group[0]]]) if paged else 0
