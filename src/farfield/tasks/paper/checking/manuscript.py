"""What the checks look at: a paper's entries, its markers, and all the text that could cite."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from farfield.core.document import Document, Span
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.parts import lifted, lowered
from farfield.tasks.paper import citing, lines, markers
from farfield.tasks.paper.citing_years import DATED
from farfield.tasks.paper.cues import plain
from farfield.tasks.paper.markers import Candidate
from farfield.tasks.paper.prose import PASSAGES, PROSE, RAISED_DIGITS
from farfield.tasks.references.items.item import Item
from farfield.tasks.references.lists import ENTRIES, LIST, PARSED
from farfield.tasks.references.notes import works

_RAISED = str.maketrans("0123456789-–", RAISED_DIGITS + "⁻⁻")
_UNACCENTED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i"})
_LABEL = re.compile(r"(?:\[[^\[\]]*\]|\(?\d+)\W*\Z")
# An entry that the finder is less sure of may be two, or half of one, or no reference at all.
_SURELY_CUT = 0.7
_NAMES_WITHIN = 60  # characters
# Citations must reach this share of a list, unless it is so short that a share says nothing.
_LEAST_REACH, _FEW = 0.4, 8
# Entries that are further apart than this many characters are in two lists.
_BETWEEN_LISTS = 8000


def letters(text: str) -> str:
    """Return a name as it is compared: without case, accents, spaces or signs."""
    return "".join(filter(str.isalpha, plain(text).translate(_UNACCENTED)))


@dataclass(frozen=True, eq=False)
class Entry:
    """A listed reference. `span` is in the whole document, and `fields` in the list's excerpt."""

    span: Span
    label: str
    item: Item
    is_whole: bool
    row: Span
    fields: list[Span]

    @property
    def text(self) -> str:
        return self.row.text

    @cached_property
    def names(self) -> list[str]:
        people = self.item.get("author") or self.item.get("editor") or []
        return [each.get("family") or each.get("literal", "") for each in people]

    @cached_property
    def surname(self) -> str:
        """The letters of its first name."""
        return letters(self.names[0]) if self.names else ""

    @cached_property
    def is_personal(self) -> bool:
        people = self.item.get("author") or self.item.get("editor") or [{}]
        return "family" in people[0] and "given" in people[0]

    @cached_property
    def is_misnamed(self) -> bool:
        """Whether its names are from its middle, as where a dash stands for its author."""
        return bool(self.names) and self.text.find(self.names[0]) > _NAMES_WITHIN

    @cached_property
    def words(self) -> set[str]:
        return {*map(letters, re.split(r"[\s/.]", self.text)), *self.opening}

    @cached_property
    def opening(self) -> set[str]:
        """The ways in which its first author may be named, however the name was parsed."""
        first = self.names[0] if self.names else ""
        printed = re.split(r"[,;(]|\band\b|&", self.text[:60])[0].split()[:4]
        ways = [first, *re.split("[ -]", first), *accumulate(printed[:3]), *printed[:2]]
        return {way for way in map(letters, ways) if way[1:]}

    @cached_property
    def years(self) -> set[str]:
        return {year for year, _ in DATED.findall(self.text)}

    @cached_property
    def year(self) -> str:
        """With its letter, as in 2004a."""
        year = str(self.item.get("issued", {}).get("date-parts", [[""]])[0][0])
        return next((x + letter for x, letter in DATED.findall(self.text) if x == year), year)

    @property
    def title(self) -> str:
        """What a message calls it."""
        return f"entry {self.label}" if self.label else self.citation

    @property
    def citation(self) -> str:
        who = " and ".join(self.names) if len(self.names) < 3 else f"{self.names[0]} et al."
        return f"{who} ({self.year})" if who and self.year else f"“{self.text[:40].strip()}…”"


class Marker(NamedTuple):
    """A candidate in the prose, and what the linker made of it. `span` is in the whole document."""

    candidate: Candidate
    zone: str
    span: Span
    entries: list[Entry]
    is_anchored: bool

    @property
    def cites(self) -> bool:
        return self.span.label != citing.NONE

    @property
    def is_settled(self) -> bool:
        """Whether a person has said that it is no citation, or which entry it means."""
        return self.is_anchored and self.span.label in (citing.NONE, citing.EXACT)


class Manuscript:
    def __init__(self, analysis: Analysis) -> None:
        self.source, [self.prose] = analysis.source, analysis.of(PROSE)
        self.list = next(iter(analysis.of(LIST)), Document(""))
        self.entries = list(self._entries(works.listed_rows(analysis)))
        by_end = sorted(self.entries, key=lambda entry: entry.span.end)
        ends = [entry.span.end for entry in by_end]
        self._meant = defaultdict[Span, list[Entry]](list)
        for link in self.source.links:
            at = bisect_right(ends, link.target.start)
            if at < len(ends) and by_end[at].span.start < link.target.end:
                self._meant[link.source].append(by_end[at])
        self.cited = {entry for own in self._meant.values() for entry in own}
        self.markers = list(self._markers({*analysis.known.spans}))
        zones = [span for each in analysis.of(lines.LINES) for span in lifted(each, each.spans)]
        self._bylines = [
            span
            for span in zones
            if span.label in (lines.AUTHORS, lines.AFFILIATION) and (span.confidence or 0) > 0.9
        ]
        self.lists = _lists(
            self.entries, sorted(x.start for x in zones if x.label == lines.HEADING)
        )
        # Beside a list that is cited, one that is not is for further reading.
        reach = [sum(entry in self.reached for entry in own) / len(own) for own in self.lists]
        if max(reach, default=0) >= _LEAST_REACH:
            pairs = zip(self.lists, reach, strict=True)
            self.lists = [own for own, share in pairs if share >= _LEAST_REACH or len(own) < 3]
            self.entries = [entry for own in self.lists for entry in own]

    def _entries(self, spans: list[Span]) -> Iterator[Entry]:
        if not spans:
            return
        rows = [Span(a, b, "", self.list.text[a:b]) for a, b in LIST.rows(self.list)]
        starts, fields = [row.start for row in rows], [list[Span]() for _ in rows]
        for span in sorted(self.list.spans, key=lambda span: span.start):
            fields[bisect_right(starts, span.start) - 1].append(span)
        each = spans, self.list.meta[ENTRIES], self.list.meta[PARSED](), rows, fields
        for span, cut, item, row, own in zip(*each, strict=True):
            label = markers.key_of(cut.label)
            yield Entry(span, label, item, cut.confidence >= _SURELY_CUT, row, own)

    def _markers(self, anchored: set[Span]) -> Iterator[Marker]:
        """Pair the linker's spans with the candidates that end in them."""
        kinds = citing.EXACT, citing.NEAR, citing.UNLISTED, citing.NONE
        spans = [span for span in self.source.spans if span.label in kinds]
        numbered = (replace(span, label=str(at)) for at, span in enumerate(spans))
        text, by_end = self.prose.text, defaultdict[int, list[Span]](list)
        for own in sorted(lowered(self.prose, numbered), key=lambda span: -span.start):
            by_end[own.end].append(spans[int(own.label)])
        for passage in self.prose.meta[PASSAGES]:
            place = text, passage.start, passage.end
            # Keys come first, since each ends in what might be a number or a year.
            found = list(markers.keys_in(*place)) if self.is_keyed else []
            found += *markers.numbers_in(*place, True), *markers.years_in(*place)
            for candidate in found:
                # "Tam (2004)" takes in its closing bracket.
                if ending := by_end[candidate.end] or by_end[candidate.end + 1]:
                    span = ending.pop()
                    # A page in a work that the sentence names has its brackets, and is no number.
                    if candidate.form != markers.PARENTHESES or not span.text.startswith("("):
                        meant = self._meant[span]
                        yield Marker(candidate, passage.label, span, meant, span in anchored)

    @cached_property
    def is_keyed(self) -> bool:
        keys = [entry.label for entry in self.entries if not entry.label.isdecimal()]
        return 2 * sum(map(bool, keys)) > len(self.entries)

    @cached_property
    def form(self) -> str | None:
        """The form of marker that reaches the most entries."""
        reached = defaultdict[str, set[object]](set)
        # Raised numbers over a list without numbers are those of notes.
        of_notes = "" if any(entry.label for entry in self.entries) else markers.RAISED
        for marker in self.markers:
            if marker.cites and marker.candidate.form != of_notes:
                reached[marker.candidate.form].update(marker.entries or [None])
        return max(reached, key=lambda form: len(reached[form]), default=None)

    @cached_property
    def citations(self) -> list[Marker]:
        """The markers of that form which cite, in their order."""
        own = (x for x in self.markers if x.cites and x.candidate.form == self.form)
        return sorted(own, key=lambda marker: marker.candidate.start)

    @cached_property
    def reached(self) -> set[Entry]:
        """The entries that those markers cite."""
        return {entry for marker in self.citations for entry in marker.entries}

    @cached_property
    def unjoined(self) -> str:
        """The whole text, whatever its zones, with the entries and the authors blanked out."""
        text, layout = list(self.source.text), self.source.layout
        for start, end in layout.ranges("raised") if layout else ():
            text[start:end] = self.source.text[start:end].translate(_RAISED)
        places = [(span.start, span.end) for span in self._bylines]
        for entry in self.entries:
            places.append((entry.span.start - len(self.printed_label(entry)), entry.span.end))
        for start, end in places:
            text[start:end] = " " * (end - start)
        return "".join(text)

    def printed_label(self, entry: Entry) -> str:
        """Return an entry's label with its signs, and the space after it."""
        start = entry.span.start
        found = entry.label and _LABEL.search(self.source.text, max(start - 20, 0), start)
        return found[0] if found else ""

    def placed(self, start: int, marker: Marker) -> Span:
        """Return what is from an offset of the prose to a marker's end, in the whole document."""
        end = marker.candidate.end
        end += self.prose.text.startswith(")", end) and "(" in self.prose.text[start:end]
        return lifted(self.prose, [Span(start, end, marker.span.label)])[0]

    @property
    def is_read(self) -> bool:
        """Whether the citations reach enough of the list to show that their style was read."""
        is_few = len(self.entries) <= _FEW and len(self.citations) > 1
        is_reached = len(self.reached) >= _LEAST_REACH * len(self.entries)
        return bool(self.entries and self.form) and (is_reached or is_few)


def _lists(entries: list[Entry], headings: list[int]) -> list[list[Entry]]:
    """A list ends where the numbers begin again, or a page's worth of text follows.

    It ends at a heading too, unless its numbers go on.
    """
    found = [[entry] for entry in entries[:1]]
    for last, entry in pairwise(entries):
        is_far = entry.span.start - last.span.end > _BETWEEN_LISTS
        is_headed = bisect_right(headings, last.span.end) < bisect_right(headings, entry.span.start)
        begins = entry.label == "1" != last.label and found[-1][0].label == "1"
        if is_far or begins or (is_headed and not (entry.label and last.label)):
            found.append([])
        found[-1].append(entry)
    return found


def times(count: int) -> str:
    """Return the words for how often a work is cited, if that is more than once."""
    return {1: "", 2: " twice"}.get(count, f" {count} times")
