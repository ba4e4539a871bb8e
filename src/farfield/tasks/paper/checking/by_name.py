"""Citations by author and year, against the list."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA
from rapidfuzz.process import extract

from farfield.pipeline.exports import Finding
from farfield.tasks.paper import citing, lines, markers
from farfield.tasks.paper.checking.manuscript import Entry, Manuscript, Marker, letters, times
from farfield.tasks.paper.markers import Candidate
from farfield.tasks.paper.prose import PASSAGES
from farfield.tasks.references.items.dates import parse_date

_YEAR = re.compile(r"(?<!\d)(?:1[5-9]|20)\d\d(?!\d)")
_SEVERAL = re.compile(
    r",? (?:et\.? ?al\b|u\. ?a\.|и др|(?:and|&) (?:colleagues|others|co-?workers)).*"
)
_SECOND = re.compile(r"(?:,? (?:and|&|und|y|e|et|и|en) | ?/ ?(?:.+/ ?)?)(.+)")
_SLASHED = re.compile(r"(?<![\w-])(?:(?:v[ao]n |de )?[^\W\d_a-z][\w'’-]+ ?/ ?){1,5}\Z")
_ADVERB = re.compile(r"(?:However|Moreover|Further(?:more)?|Thus|Also|Here|[A-Z][a-z]{4,}ly), ")
_SAME_NAMES = re.compile(r"[,;] ?|,? and |\)(?:,|,? and) \(|")
_MORE_NAMES = re.compile(r"(?<![\w-])(?:[^\W\d_a-z][\w-]+[,;] ){1,5}\Z")
_WORD = re.compile(r"[^\W\d_]{2,}(?:[-‐'’][^\W\d_]{2,})*")
_UNDATED = re.compile(r"([^\W\d_]{2,})(?![^\d.;]{0,30}(?:al\.)?[ ,(\[]{1,3}\d{4}|[^\W\d_])")
# The names before a citation's closing bracket are its own, unless another year follows at once.
_CLOSED = re.compile(r"(?s).*\d{4}[a-z]?[)\]](?![\s,;]*(?:and|&)?\s*[(\[]\Z)")
_WITH_INITIAL = re.compile(r"(?<![\w'’-])([\w'’-]++)(?=,? [A-Z][.,A-Z -])")
_OPENS = re.compile(r"(?m)(?:^|[.\d] )(?:\w+ )?\Z")
_SPECIES = re.compile(r"[A-Z][a-z]*\.? [a-z]{3,}([*_]?) \(?\Z")
# How far before a year its names may begin: in the text, and in an entry that was not cut out.
_IN_TEXT, _IN_ENTRY = 70, 500
# A work that is cited rightly elsewhere is taken to be meant only if the years are this near.
_YEARS_APART = 3

# The entries that are cited rightly, and where in the prose.
Rightly = dict[Entry, list[int]]


class Cited(NamedTuple):
    """Names and a year as they are printed, the year with its letter. `start` is in the prose."""

    names: str
    year: str
    start: int
    marker: Marker

    def __str__(self) -> str:
        return f"{self.names} ({self.year})"

    @property
    def leading(self) -> str:
        return _SECOND.sub("", _SEVERAL.sub("", self.names))

    @property
    def firsts(self) -> set[str]:
        """What the first surname may be. In "In Wales, Van Dam (2004)" not all words are names."""
        parts = (part.split() for part in re.split("[,;] ", self.leading))
        tails = (" ".join(words[at:]) for words in parts for at in range(len(words)))
        return {name for name in map(letters, tails) if name[1:]}

    @property
    def is_date(self) -> bool:
        """Whether its one name is a month's. A work by May that is listed is no such doubt."""
        month = (_WORD.findall(self.names) or [""])[-1]
        parts = (parse_date(f"{month} 2000") or {}).get("date-parts", [[]])[0]
        return len(parts) > 1 and self.names == self.leading

    def fits(self, entry: Entry) -> bool:
        """Whether the entry has as many authors, and the same last one if that is named."""
        if _SEVERAL.search(self.names):
            return len(entry.names) > 2 or "et al" in entry.text
        if (second := _SECOND.search(self.names)) and entry.names[1:]:
            return OSA.distance(letters(second[1]), letters(entry.names[-1])) < 3
        return not second and len(entry.names) == 1


def findings(paper: Manuscript) -> Iterator[Finding]:
    listed = _List(paper)
    doubtful, settled = defaultdict[tuple[str, str], list[Cited]](list), list[Cited]()
    for cited in _works(paper):
        if listed.has(cited):
            settled.append(cited)
        elif not cited.marker.is_settled and not cited.is_date:
            doubtful[letters(cited.leading.rpartition(" ")[2]), cited.year].append(cited)
    rightly: Rightly = {}
    for cited in settled:
        for meant in listed.meant(cited):
            rightly.setdefault(meant, []).append(cited.marker.candidate.start)
    yield from _inexact(listed, [cited for cited in settled if not cited.marker.is_settled])
    claimed, explained = set[Entry](), [*settled]
    for own in doubtful.values():
        cited, often = own[0], times(len(own))
        span = paper.placed(cited.start, cited.marker)
        if entry := listed.nearest(cited, rightly, len(own)):
            claimed.add(entry)
            if entry.surname in cited.firsts:
                lack = f"the nearest entry is of {entry.year}"
            else:
                lack = f"the list spells the name {entry.names[0]}"
            yield Finding("mismatch", f"{cited} is cited{often}, but {lack}.", span)
        elif entry := listed.incomplete(cited, rightly):
            claimed.add(entry)
            lack = f"the list has {entry.citation}" if entry.years else "its entry has no year"
            yield Finding("mismatch", f"{cited} is cited{often}, but {lack}.", span)
        elif aliases := listed.may_stand_for(cited, rightly):
            claimed.update(aliases)
        elif any(map(listed.is_plainly_cited, own)):
            message = f"{cited} is cited{often}, but the list has no such entry."
            yield Finding("unlisted", message, span)
        else:
            continue
        explained += own
    yield from _uncited(paper, explained, {*rightly, *claimed})


def _inexact(listed: "_List", citations: list[Cited]) -> Iterator[Finding]:
    """Citations whose first name and year are listed, but not their second name or their letter."""
    for cited in {str(cited): cited for cited in reversed(citations)}.values():
        own, lack = [entry for entry in listed.meant(cited) if cited.fits(entry)], ""
        second = _SECOND.search(_SEVERAL.sub("", cited.names))
        if len(own) > 1 and not cited.year[4:] and all(entry.year[4:] for entry in own):
            lack = f"the list has {', '.join(x.year for x in own[:-1])} and {own[-1].year}"
        elif own and second and all(_lacks(entry, letters(second[1])) for entry in own):
            lack = f"the list spells the last name {own[0].names[-1]}"
        if lack and cited.marker.cites:
            span = listed.paper.placed(cited.start, cited.marker)
            yield Finding("mismatch", f"{cited} is cited, but {lack}.", span)


def _lacks(entry: Entry, name: str) -> bool:
    """Whether an entry has no such author, though perhaps one with a further letter."""
    is_cut = name not in entry.words and any(letters(x)[:-1] == name for x in entry.names)
    return entry.is_personal and (is_cut or name not in letters(entry.text))


def _works(paper: Manuscript) -> Iterator[Cited]:
    """Each year that has names before it. In "Tam 2004, 2006" the second has those of the first."""
    text, names = paper.prose.text, ""
    for marker in paper.markers:
        candidate = marker.candidate
        if candidate.form != markers.YEAR:
            continue
        start = candidate.start
        if not _SAME_NAMES.fullmatch(text, *candidate.group) or text[start - 1 : start] == "\n":
            start = _names_before(text, candidate)
            names = re.sub(r"['’]s?$", "", text[start : candidate.start].strip(" ,(["))
        if names and candidate.keys[0]:
            yield Cited(names, "".join(candidate.keys), start, marker)


def _names_before(text: str, candidate: Candidate) -> int:
    """Also "Tam, Okoro, et al.", "Tam/Okoro" and "(Tam; Okoro", but not all "Wales, and Tam"."""
    low, high = candidate.group
    several = _SEVERAL.search(text, max(low, high - 20), high)
    if several and "al" not in several[0]:
        candidate = candidate._replace(group=(low, several.start()), start=several.start())
    if (start := markers.names_before(text, candidate)) == candidate.start:
        return high
    if joined := re.compile(r"[^,]+, and ").match(text, start, high):
        return joined.end()
    if several and (
        other := re.compile(r"[^,]+ and (?=[^a-z])").match(text, start, several.start())
    ):
        return other.end()
    reach = text, max(low, start - _IN_TEXT), start
    if slashed := _SLASHED.search(*reach):
        return slashed.start()
    if (more := _MORE_NAMES.search(*reach)) and (several or text[more.start() - 1] == "("):
        start = more.start()
    return adverb.end() if (adverb := _ADVERB.match(text, start, high - 3)) else start


class _List:
    def __init__(self, paper: Manuscript) -> None:
        self.paper, self._by_year = paper, defaultdict[str, list[Entry]](list)
        for entry in paper.entries:
            for year in entry.years:
                self._by_year[year].append(entry)
        self._surnames = [entry.surname for entry in paper.entries]
        # As in German: "Nerdingers (2004) Modell".
        self._has_bare_genitives = paper.prose.text.count(" der ") > paper.prose.text.count(" the ")

    def _opened_by(self, cited: Cited) -> list[Entry]:
        """The entries of that year which begin with that name, however their names were parsed."""
        found, firsts = [], cited.firsts
        if self._has_bare_genitives:
            firsts |= {name.removesuffix("s") for name in firsts}
        low, last = cited.marker.candidate.group[0], letters(cited.names.rpartition(" and ")[2])
        lead = letters(self.paper.prose.text[max(low, cited.start - _IN_TEXT) : cited.start])
        for entry in self._by_year[cited.year[:4]]:
            opening = entry.opening if entry.is_personal else entry.words
            if len(entry.surname) > 3 and entry.surname in lead:
                # The names may be joined in a way that is not known, so that the last seems first.
                opening = opening | {*map(letters, entry.names)}
            # In "the Orvan and Tam (2004)" only the second is an author.
            is_alone = len(entry.names) == 1 and entry.surname == last
            if is_alone or not firsts.isdisjoint(opening):
                lettered = cited.year[4:] and entry.year[4:]
                found += [] if lettered and cited.year != entry.year else [entry]
        return found

    def meant(self, cited: Cited) -> list[Entry]:
        """The entries that it may mean. The linker has to choose one, even among equals."""
        found, named = self._opened_by(cited), letters(cited.names)
        found = [entry for entry in found if cited.fits(entry)] or found
        # "Tam, Okoro, et al." tells a work from another by Tam of that year.
        return [x for x in found if x.names[1:] and letters("".join(x.names[:2])) in named] or found

    def has(self, cited: Cited) -> bool:
        return bool(self._opened_by(cited)) or self._is_left_out(cited) or self._is_cut(cited)

    def _is_cut(self, cited: Cited) -> bool:
        """Whether its entry was ended among its names, so that the year went to the next."""
        text, year = self.paper.source.text, cited.year[:4]
        ends = (x.span.end for x in self.paper.entries if not x.years and x.surname in cited.firsts)
        return any(year in text[end : end + 2 * _IN_TEXT] for end in ends)

    def _is_left_out(self, cited: Cited) -> bool:
        """Whether an entry for it begins in the middle of another, or outside what was found."""
        text, entries = self.paper.source.text, self.paper.entries
        name = (cited.leading.split(",")[0].split() or [""])[-1]
        for start in self._openings[letters(name)]:
            at = bisect_right(entries, start, key=lambda entry: entry.span.start)
            inside = entries[at - 1].span if at else None
            if inside and start < inside.end and not _YEAR.search(text, inside.start, start):
                continue
            end = entries[at].span.start if at < len(entries) else len(text)
            if cited.year[:4] in text[start : min(end, start + _IN_ENTRY)]:
                return True
        return False

    @cached_property
    def _openings(self) -> defaultdict[str, list[int]]:
        """Where each surname stands with an initial, at the start of a line or after a stop."""
        text, found = self.paper.source.text, defaultdict[str, list[int]](list)
        for name in _WITH_INITIAL.finditer(text):
            if _OPENS.search(text, max(name.start() - 30, 0), name.start()):
                found[letters(name[1])].append(name.start())
        return found

    def nearest(self, cited: Cited, rightly: Rightly, count: int) -> Entry | None:
        """The entry that differs in its year alone, or by a letter or two of its first name."""
        found, firsts = [], cited.firsts
        alike = (
            extract(first, self._surnames, scorer=OSA.distance, score_cutoff=2, limit=None)
            for first in firsts
        )
        for at in {at for each in alike for _, _, at in each}:
            entry = self.paper.entries[at]
            if not (entry.names and entry.year):
                continue
            name = entry.surname
            edits = min(OSA.distance(first, name, score_cutoff=2) for first in firsts)
            apart = abs(int(entry.year[:4]) - int(cited.year[:4]))
            fits, is_free = cited.fits(entry), entry not in rightly
            if edits:
                most = 1 + (len(name) > 6 and fits) if len(name) > 3 else is_free and fits
                is_near = not apart and edits <= most and (fits or is_free or len(name) > 4)
            elif is_free:
                is_near = fits or apart <= 1
            else:
                is_slip = 0 < apart <= _YEARS_APART or OSA.distance(entry.year, cited.year) == 1
                # "Tam 2004, 2005" means two works.
                here = cited.marker.candidate.start
                is_beside = any(abs(place - here) < _IN_TEXT for place in rightly[entry])
                is_near = fits and count == 1 and bool(apart) and is_slip and not is_beside
            if is_near and (cited.marker.cites or self._is_set_as_one(cited)):
                found.append((not is_free, not fits, edits + apart, at))
        return self.paper.entries[min(found)[-1]] if found else None

    def incomplete(self, cited: Cited, rightly: Rightly) -> Entry | None:
        """An entry not cited otherwise that has the name in a later place, or first but no year."""
        firsts = cited.firsts if cited.marker.cites else set()
        later = (x for x in self._by_year[cited.year[:4]] if firsts & {*map(letters, x.names[1:3])})
        undated = (x for x in self.paper.entries if not x.years and x.surname in firsts)
        return next((x for x in (*later, *undated) if x not in rightly and x.is_personal), None)

    def may_stand_for(self, cited: Cited, rightly: Rightly) -> list[Entry]:
        """An organisation or a program goes by many names, so one of that year will do."""
        if _SEVERAL.search(cited.names):
            return []
        name = letters(cited.names)
        is_acronym = bool(re.search("[A-Z]{2}", cited.names))
        return [
            entry
            for entry in self._by_year[cited.year[:4]]
            if (not entry.is_personal and (is_acronym or entry not in rightly))
            or (entry not in rightly and len(name) > 3 and name in letters(entry.text))
        ]

    def is_plainly_cited(self, cited: Cited) -> bool:
        """Whether it can be nothing else, such as a date, a place or the author of a species."""
        prose, layout, marker = self.paper.prose, self.paper.prose.layout, cited.marker
        if marker.zone == lines.HEADING:
            return False
        if marker.span.label == citing.EXACT and not _SECOND.search(cited.names):
            return False
        if self._is_among_entries(marker.span.start) and marker.zone == lines.PARAGRAPH:
            return False
        species = _SPECIES.search(prose.text, max(cited.start - 40, 0), cited.start)
        if species and (species[1] or (layout and layout.ranges("italic", *species.span()))):
            return False
        if _SEVERAL.search(cited.names):
            return True
        name = _WORD.findall(cited.leading)[-1:] or [""]
        is_word = self._undated[name[0].lower()] > 0 or self._undated[name[0]] > 1
        return self._is_set_as_one(cited) and not is_word and bool(name[0])

    def _is_among_entries(self, offset: int) -> bool:
        """Whether it is in a gap of the list, and so in an entry that was not taken for one."""
        entries = self.paper.entries
        at = bisect_right(entries, offset, key=lambda entry: entry.span.start)
        return (
            0 < at < len(entries) and entries[at].span.start - entries[at - 1].span.end < _IN_ENTRY
        )

    def _is_set_as_one(self, cited: Cited) -> bool:
        """Whether its year is in brackets, alone or with the names."""
        text, candidate = self.paper.prose.text, cited.marker.candidate
        before = text[max(candidate.start - 400, 0) : candidate.start]
        is_inside = max(map(before.rfind, "([")) > max(map(before.rfind, ")]"))
        is_closed = re.match(r" ?(?:[;,:)\]]|and )", text[candidate.end : candidate.end + 5])
        return is_inside and bool(is_closed)

    @cached_property
    def _undated(self) -> Counter[str]:
        """How often each word is printed with no year after it."""
        return Counter(_UNDATED.findall(self.paper.prose.text))


def _uncited(paper: Manuscript, explained: list[Cited], cited: set[Entry]) -> Iterator[Finding]:
    """An entry counts as cited if its name is before its year anywhere that is not explained."""
    leads, known = defaultdict[str, list[str]](list), {each.marker.span for each in explained}
    cited |= {
        x for own in paper.markers if own.is_settled or own.span not in known for x in own.entries
    }
    in_prose = {each.marker.candidate.start for each in explained}
    in_whole = {end for span in known for end in range(span.end - 6, span.end)}
    for text, skipped in (paper.prose.text, in_prose), (paper.unjoined, in_whole):
        for year in _YEAR.finditer(text):
            if year.start() not in skipped:
                lead = text[max(year.start() - _IN_TEXT, 0) : year.start()]
                leads[year[0]].append(letters(_CLOSED.sub("", lead)))
    # A note that cites in full has the title between the name and the year.
    in_notes = 3 * sum(x.zone == lines.FOOTNOTE for x in paper.citations) > len(paper.citations)
    notes = (x for x in paper.prose.meta[PASSAGES] if in_notes and x.label == lines.FOOTNOTE)
    noted = letters(" ".join(paper.prose.text[x.start : x.end] for x in notes))
    for entry in paper.entries:
        if entry not in cited and entry.is_whole and entry.year and not entry.is_misnamed:
            # A work without an author is cited by its first words, or else in ways unknown.
            named = entry.names[0] if entry.names else entry.text[:_IN_TEXT]
            words = [word for word in map(letters, named.split()) if len(word) > 3]
            words = words or [entry.surname]
            places = [noted, *(lead for year in entry.years for lead in leads[year])]
            if not any(word in place for word in words for place in places):
                yield Finding(
                    "uncited", f"{entry.citation} is listed, but never cited.", entry.span
                )
