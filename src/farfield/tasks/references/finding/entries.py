"""From labelled lines to references and notes, one string each."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from farfield._kernels.arrays import Bools, Floats
from farfield.core.characters import CharacterTable, code_points
from farfield.formats.layout import Line, Ranges, tidy
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.features import Described
from farfield.tasks.references.finding.joining import Joiner
from farfield.tasks.references.finding.numbering import Marker, marker_of
from farfield.tasks.references.patterns import YEAR

# What publishers and databases print after a reference, for the reader to click on.
_BUTTON = (
    r"Cross ?[Rr]ef(?: Full Text)?|PubMed(?: Central| Abstract)?|Google Scholar|Medline|ADS|CAS"
    r"|(?:Publisher|Free) Full Text|PMC free article|View Article|Web of Science®?|Green Version"
    r"|Reference Source|Ref list|INSPIRE|SPIRES|NASA ADS"
)
_BUTTONS = re.compile(
    rf" ?\[(?:{_BUTTON})\]|(?<=[\d.)]) (?!ADS|CAS)(?:{_BUTTON})(?:[ |]+(?:{_BUTTON})){{0,6}}$"
)
_FIRST_PART = re.compile(r"(?:.{0,200}?[\s:])??\(?a\) ?")
_LATER_PART = re.compile(r"\(?[a-z]\) ?|(?:see also|and) ")
# Where a blank or a drawn rule repeats the names, the text begins with what follows them.
_NAMELESS = re.compile(rf"\(?{YEAR}[a-z]?\)?[\s.,:]|\((?:n\.d\.|in press|forthcoming)")
_DITTO = "———"
_EDGE = np.zeros((3, 1), bool)
_ALPHANUMERIC = CharacterTable(lambda character: 1 + character.isalnum(), np.uint8)
_SET = re.compile(b"\x01+")


@dataclass(frozen=True, slots=True)
class Entry:
    """One reference: as it stands in the list, and as the tagger is to see it."""

    source: str
    text: str
    label: str = ""  # "12" of "[12]"
    page: int = 0  # where it begins, from 1; 0 if the source has no pages
    italics: Ranges = ()  # of `text`
    bolds: Ranges = ()
    confidence: float = 1.0  # the chance that it is a reference, and begins and ends where it does


@dataclass(frozen=True, slots=True)
class Note:
    """A footnote or an endnote."""

    number: str  # as printed
    text: str  # without the number
    italics: Ranges = ()
    page: int = 0
    superscripts: Ranges = ()


@dataclass(frozen=True, eq=False)
class Labelled:
    """A document's segments with their labels, and the chance (T,) of each label at each."""

    segments: Described
    labels: list[str]
    chances: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class _Styled:
    """Text with flags (3, N) for the characters that are in italics, bold and raised."""

    text: str
    flags: Bools

    def __getitem__(self, part: slice) -> "_Styled":
        return _Styled(self.text[part], self.flags[:, part])

    def without(self, pattern: re.Pattern[str]) -> "_Styled":
        if not pattern.search(self.text):
            return self
        kept = np.ones(len(self.text), bool)
        for match in pattern.finditer(self.text):
            kept[match.start() : match.end()] = False
        return _Styled(pattern.sub("", self.text), self.flags[:, kept])

    def after(self, length: int) -> "_Styled":
        return self[len(self.text) - len(self.text[length:].lstrip()) :]

    def ranges(self, style: int, shift: int = 0) -> Ranges:
        runs = _SET.finditer(self.flags[style].tobytes())
        return tuple((run.start() + shift, run.end() + shift) for run in runs)


def entry_of(string: str) -> Entry:
    """One reference that is given by itself."""
    text = " ".join(tidy(string).split())
    marker = marker_of(text)
    if marker.form == "glued" or not text[len(marker.text) :]:
        marker = Marker()
    text = Joiner([]).join([text.removeprefix(marker.text)])
    return Entry(string, _BUTTONS.sub("", text).strip(), marker.label)


def entries_of(found: Labelled, joiner: Joiner) -> list[Entry]:
    segments = found.segments
    groups = _groups(found.labels, labels.IN_LIST, labels.REFERENCE_CONTINUED)
    is_part = [found.labels[group[0]] == labels.PART for group in groups] + [False]
    markers = _list_markers(segments, groups, is_part)
    texts = [_joined(segments, group, joiner) for group in groups]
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
        text = text.without(_BUTTONS)
        text = text[: len(text.text.rstrip("; " if is_part[at + 1] else " "))]
        ditto = f"{_DITTO} " * bool(entries and named and not label and _NAMELESS.match(text.text))
        if any(map(str.isalnum, text.text)):
            entry = Entry(
                texts[at].text,
                ditto + text.text,
                label,
                _page(segments, group),
                text.ranges(0, len(ditto)),
                text.ranges(1, len(ditto)),
                _confidence(found, group),
            )
            entries.append(entry)
    return entries


def notes_of(found: Labelled, joiner: Joiner) -> Iterator[Note]:
    for group in _groups(found.labels, labels.IN_NOTES, labels.NOTE_CONTINUED):
        opened = found.labels[group[0]] == labels.NOTE
        marker = found.segments.markers[group[0]] if opened else Marker()
        text = _joined(found.segments, group, joiner).after(len(marker.text))
        page = _page(found.segments, group)
        yield Note(marker.label or marker.text, text.text, text.ranges(0), page, text.ranges(2))


def word_notes(lines: Sequence[Line]) -> Iterator[Note]:
    """The notes that a DOCX marks as such."""
    for (number, _), group in groupby(lines, key=lambda line: (line.note, line.margin)):
        parts = [(line.text, line, 0) for line in group]
        text = _styled(" ".join(" ".join(part[0] for part in parts).split()), parts)
        yield Note(number, text.text, text.ranges(0), 0, text.ranges(2))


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


def _joined(segments: Described, group: list[int], joiner: Joiner) -> _Styled:
    parts = [(segments.texts[at], *segments.places[at]) for at in group]
    return _styled(joiner.join([part[0] for part in parts]), parts)


def _styled(text: str, parts: Sequence[tuple[str, Line, int]]) -> _Styled:
    """Carry styles over from the parts of lines that the text was joined from.

    Joining drops spaces and hyphens, so characters are matched by counting letters and digits.
    """
    flags = np.zeros((3, len(text)), bool)
    if not any(line.italics or line.bolds or line.superscripts for _, line, _ in parts):
        return _Styled(text, flags)
    given = []
    for part, line, offset in parts:
        own = np.zeros((3, len(part)), bool)
        for style, ranges in enumerate((line.italics, line.bolds, line.superscripts)):
            first = max(bisect_left(ranges, (offset, 0)) - 1, 0)
            for start, end in ranges[first : bisect_left(ranges, (offset + len(part), 0))]:
                own[style, max(start - offset, 0) : max(end - offset, 0)] = True
        given.append(own[:, _is_alphanumeric(part)])
    places = _is_alphanumeric(text)
    # What lies between two letters has a style if both do.
    padded, counts = np.hstack([_EDGE, *given, _EDGE]), places.cumsum()
    return _Styled(text, padded[:, counts] & padded[:, counts + ~places])


def _is_alphanumeric(text: str) -> Bools:
    return np.asarray(_ALPHANUMERIC.of(code_points(text)) > 1)


def _page(segments: Described, group: list[int]) -> int:
    paged = segments.medium == "pdf" or segments.lines[-1].page > 1
    return segments.places[group[0]][0].page if paged else 0


def _confidence(found: Labelled, group: list[int]) -> float:
    """The chance of its least sure line, times the chance that the next does not continue it."""
    least = min(found.chances[found.labels[at]][at] for at in group)
    goes_on = found.chances.get(labels.REFERENCE_CONTINUED, np.zeros(0))[group[-1] + 1 :][:1]
    return float(min(1.0, least) * max(0.0, 1 - goes_on.sum()))
