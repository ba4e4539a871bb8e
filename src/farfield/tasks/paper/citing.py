"""The entries that each citation marker may mean, and the features by which the linker chooses.

Style and links are decided together: each form of marker is judged by the links that all its
candidates would make, and that evidence is among the features of each. An exponent is then no
citation in a paper whose brackets reach the whole list, in its order.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from farfield.core.document import Document, Span
from farfield.core.spans import Link
from farfield.features.words import brief
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.linking import LINKERS, Choose
from farfield.pipeline.parts import LAYER, lifted
from farfield.tasks.paper import lines, markers
from farfield.tasks.paper.cues import plain
from farfield.tasks.paper.markers import Candidate
from farfield.tasks.paper.people import or_none, with_links
from farfield.tasks.paper.prose import PASSAGES, PROSE
from farfield.tasks.references.items.item import Item
from farfield.tasks.references.lists import ENTRIES, LIST, PARSED
from farfield.tasks.references.notes.works import listed_rows

# The linker's name, and what it finds a candidate to be: the citation of an entry; one that has
# another year or spelling than its entry; one of a work that is not listed; or no citation.
MARKER, KINDS = "marker", ("exact", "near", "unlisted", "none")
EXACT, NEAR, UNLISTED, NONE = (MARKER + LAYER + kind for kind in KINDS)

_CITING = (
    lines.ABSTRACT,
    lines.PARAGRAPH,
    lines.CAPTION,
    lines.TABLE,
    lines.FOOTNOTE,
    lines.BOX,
    lines.HEADING,
)
_WORD = re.compile(r"[^\W\d_]+|[&;()\[\]/]")
_DATED = re.compile(r"(?<![\d/.-])(1[5-9]\d\d|20\d\d)([a-z](?![a-z]))?(?!\d)")
_OTHERS = {"al", "etal", "colleagues", "coworkers", "workers", "others", "col", "cols", "др", "u"}
_AND = {"and", "&", "/", "und", "y", "e", "et", "и", "en"}
_FILLING = {*_OTHERS, *_AND, "(", "[", "s", "co", "his", "her", "van", "von", "de", "der", "jr"}
_SAME_NAMES = re.compile(
    r"(?:[,:] ?(?:pp?\. ?)?[\d–-]+)?[\s,;]*(?:(?:and|und|&) )?|\)(?:,|,? and) \("
)
_LEADS = re.compile(
    r"\b(?:(?P<counted>(?i:eqs?\.?|eqns?\.?|equations?|formulas?|inequality|conditions?|steps?"
    r"|compounds?|models?|cases?|items?|problem|system|figs?\.|figure|table|interval) )"
    r"|(?P<unit>[kcmnμµ]?m|ft|s|[Rrχx]|10|sp))\Z"
)
_NOTE = re.compile(r"^\d+")
_NAME_WORDS = 14  # before a year, among which a first author is looked for
_BEYOND = 40  # a number that exceeds the list's by more is no citation


def _bin(value: float, *edges: float) -> int:
    return bisect_right(edges, value)


def _words(text: str) -> list[str]:
    return _WORD.findall(plain(text).replace("ß", "ss").replace("ı", "i").replace("ø", "o"))


def _kind_of(lead: str) -> str:
    """What the text before a number ends in."""
    found = _LEADS.search(lead)
    return str(found.lastgroup) if found else "text"


class Work(NamedTuple):
    """An entry, as a citation by author and year would know it."""

    names: list[list[str]]  # the words of each family name
    is_cut: bool
    opening: list[str]  # its first words, in case its names were parsed wrongly
    year: str
    letter: str
    years: set[str]

    @classmethod
    def of(cls, item: Item, text: str) -> "Work":
        people = item.get("author") or item.get("editor") or []
        names = [_words(x.get("family") or x.get("literal", "")) for x in people[:8]]
        dated = _DATED.findall(text)
        year = str(item.get("issued", {}).get("date-parts", [[""]])[0][0])
        year, letter = next((x for x in dated if x[0] == year), (year, ""))
        opening = [word for word in _words(text[:90]) if word.isalpha()][:8]
        names = [own for name in names if (own := [x for x in name if x.isalpha()])]
        return cls(names, "et al" in text, opening, year, letter, {x for x, _ in dated})

    @property
    def keys(self) -> Iterator[tuple[str, str]]:
        """The words by which it may be cited, each with its kind."""
        first = self.names[0] if self.names else []
        yield from ((word, "part") for word in first[1:4] if len(word) > 3)
        yield from ((word, "opening") for word in self.opening[:1])
        if len(first) > 2:
            yield "".join(word[0] for word in first if len(word) > 3), "acronym"
        yield from ((word, "first") for word in {*first[:1], "".join(first)} if word)


class Offer(NamedTuple):
    """A candidate's options: the features of each entry, and of its being unlisted, at -1."""

    candidate: Candidate
    zone: str
    options: dict[int, list[str]]
    # For each option: where the marker begins, and whether it agrees with the entry.
    fits: dict[int, tuple[int, bool]]
    further: tuple[int, ...] = ()  # the other entries of a range


@dataclass
class Citing:
    """A paper's prose and its list."""

    prose: Document
    labels: list[str]
    works: list[Work]
    rows: list[Span]

    @classmethod
    def of(cls, analysis: Analysis) -> "Citing":
        lists = analysis.of(LIST)
        entries = [entry for each in lists for entry in each.meta[ENTRIES]]
        items = [item for each in lists for item in each.meta[PARSED]()]
        works = [Work.of(item, entry.text) for item, entry in zip(items, entries, strict=True)]
        labels = [markers.key_of(entry.label) for entry in entries]
        return cls(analysis.of(PROSE)[0], labels, works, listed_rows(analysis))

    @cached_property
    def is_numbered(self) -> bool:
        return 2 * sum(map(str.isdecimal, self.labels)) > len(self.labels)

    @cached_property
    def _by_label(self) -> dict[str, list[int]]:
        """Of several works under one number, the first. A list without labels is counted."""
        found, last = defaultdict(list), ""
        for at, label in enumerate(self.labels):
            if not self.is_numbered:
                label = label if label and not label.isdecimal() else str(at + 1)
            elif not label and last.isdecimal() and str(int(last) + 1) not in self.labels:
                label = str(int(last) + 1)
            if label and label != last:
                found[label].append(at)
            last = label or last
        return found

    @cached_property
    def _notes(self) -> set[str]:
        """The numbers of the footnotes."""
        notes = (x for x in self.prose.meta[PASSAGES] if x.label == lines.FOOTNOTE)
        heads = (x.role or self.prose.text[x.start : x.start + 4] for x in notes)
        return {number for head in heads for number in _NOTE.findall(markers.key_of(head))}

    @cached_property
    def _by_name(self) -> dict[str, dict[int, str]]:
        found = defaultdict[str, dict[int, str]](dict)
        for at, work in enumerate(self.works):
            for word, kind in work.keys:
                found[word][at] = kind
        return found

    @cached_property
    def _by_year(self) -> dict[str, dict[str, list[int]]]:
        found = defaultdict[str, dict[str, list[int]]](dict)
        for at, work in enumerate(self.works):
            for name in work.names[:1]:
                found[work.year].setdefault(name[0], []).append(at)
        return found

    def offers(self) -> list[Offer]:
        """Return all candidates in their order, with the evidence for their forms."""
        text, numbers, found = self.prose.text, [], list[Offer]()
        keyed = any(label and not label.isdecimal() for label in self.labels)
        glued = (self.is_numbered or not keyed) and sum(map(text.count, "¹²³⁴⁵⁶⁷⁸⁹")) < max(
            len(self.works) / 4, 1
        )
        for passage in self.prose.meta[PASSAGES]:
            if passage.label in _CITING:
                place = passage.start, passage.end
                numbers += [(x, passage.label) for x in markers.numbers_in(text, *place, glued)]
                numbers += [(x, passage.label) for x in markers.keys_in(text, *place) if keyed]
                found += self._dated(markers.years_in(text, *place), passage.label)
        numbers.sort(key=lambda each: (each[0].form, each[0].start))
        for _, own in groupby(numbers, lambda each: each[0].form):
            found += self._numbered(list(own))
        found.sort(key=lambda offer: offer.candidate.start)
        evidence = self._evidence(found)
        for offer in found:
            for at, features in offer.options.items():
                features += evidence[offer.candidate.form, at < 0]
        return found

    def _evidence(self, offers: Sequence[Offer]) -> dict[tuple[str, bool], list[str]]:
        """How much of the list each form would reach, and whether in the list's order."""
        reached = {offer.candidate.form: dict[int, None]() for offer in offers}
        tried, missed = Counter[str](), Counter[str]()
        for candidate, zone, _, fits, further in offers:
            meant = [at for at, (_, agrees) in fits.items() if agrees][:1]
            if zone != lines.TABLE:
                reached[candidate.form].update(dict.fromkeys([*meant, *further]))
                tried[candidate.form] += 1
                missed[candidate.form] += not meant
        shares = {form: len(own) / max(len(self.works), 1) for form, own in reached.items()}
        found = {}
        for form, own in reached.items():
            lead = shares[form] - max((x for f, x in shares.items() if f != form), default=0)
            in_turn = sum(at - 1 == last for at, last in zip(own, [-1, *own], strict=False))
            facts = [
                f"lead {_bin(lead, -0.5, -0.2, -0.05, 0.05, 0.2, 0.5)}",
                f"{form} lead {_bin(lead, -0.2, 0, 0.2)}",
                f"{form} reach {_bin(shares[form], 0.1, 0.25, 0.5, 0.75)}",
                f"{form} numbered {self.is_numbered:d} listed {_bin(len(self.works), 1, 4)}",
                f"{form} in turn {_bin(in_turn / (len(own) + 2), 0.3, 0.6)}",
                f"{form} missed {_bin(missed[form] / (tried[form] + 1), 0.1, 0.4)}",
            ]
            found[form, False], found[form, True] = facts, [f"unlisted {x}" for x in facts]
        return found

    def _entry(self, label: str, candidate: Candidate) -> int:
        """Where chapters have a list each, a number means the next list's entry."""
        own = self._by_label.get(label) or [-1]
        if len(own) == 1 or self.prose.origin is None:
            return own[0]
        place = int(self.prose.origin.to_whole(candidate.start))
        return own[min(bisect_left(own, place, key=lambda at: self.rows[at].start), len(own) - 1)]

    def _numbered(self, candidates: list[tuple[Candidate, str]]) -> Iterator[Offer]:
        """The candidates of one form."""
        text, highest = self.prose.text, 0
        counts = Counter(key for candidate, _ in candidates for key in candidate.keys)
        most = max((int(key) for key in self._by_label if key.isdecimal()), default=200)
        for (start, end), own in groupby(candidates, lambda each: each[0].group):
            group = list(own)
            form, zone = group[0][0].form, group[0][1]
            keys = [key for candidate, _ in group for key in candidate.keys]
            numbers = list(map(int, keys)) if form != markers.KEY else []
            if numbers and not 0 < min(numbers) <= most + _BEYOND:
                continue
            lead = text[max(start - 24, 0) : start]
            word = (lead.split() or [""])[-1]
            listed = sum(key in self._by_label for key in keys)
            shared = [
                *(form, f"{form} in {zone}", f"{form} after {brief(lead[-2:])}"),
                f"{form} word {brief(word)[-4:]} {min(len(word), 4)}",
                f"{form} word {word.lower()}" if len(word) < 9 else f"{form} long word",
                f"after {_kind_of(lead)} {form == markers.RAISED:d}",
                f"{form} after {_kind_of(lead)} {keys[0] in ('2', '3'):d} {len(keys) > 1:d}",
                f"{form} before {brief(text[end : end + 2])}",
                f"{form} group {min(len(group), 3)} {min(len(keys), 3)} {listed > 0:d}",
                f"{form} rising {numbers == sorted(set(numbers)):d}",
                f"{form} spelt {brief(text[start:end].lower())[:7]}",
            ]
            for candidate, _ in group:
                first, *further = (self._entry(key, candidate) for key in candidate.keys)
                key = candidate.keys[0]
                number = int(key) if numbers else 0
                step = _bin(number - highest, -8, 1, 2, 5)
                features = [
                    *shared,
                    f"{form} step {step} {counts[key] == 1:d}",
                    f"{form} noted {key in self._notes:d}{self.is_numbered:d}",
                    f"{form} number {min(number, 4)} {_bin(counts[key], 2, 4)} {len(keys) > 1:d}",
                ]
                if step < 4 and numbers and zone == lines.PARAGRAPH:
                    highest = max(highest, int(candidate.keys[-1]))
                if first < 0:
                    beyond = f"beyond {_bin(number - most, 0, 2, 6)}"
                    features = [f"unlisted {x}" for x in (*features, beyond)]
                fits = {first: (candidate.start, first >= 0)}
                yield Offer(
                    candidate, zone, {first: features}, fits, tuple(x for x in further if x >= 0)
                )

    def _dated(self, candidates: Iterator[Candidate], zone: str) -> Iterator[Offer]:
        """The years of one passage. In "Tam 2004, 2006" the second has the names of the first."""
        text, names, found = self.prose.text, "", -1
        for candidate in candidates:
            low, high = candidate.group
            inherits = bool(names) and _SAME_NAMES.fullmatch(text, low, high) is not None
            if not inherits:
                names, found = text[low:high], markers.names_before(text, candidate)
                named = text[found : candidate.start]
            words = _words(names)[-_NAME_WORDS:]
            lead, end = names.rstrip()[-1:], text[candidate.end : candidate.end + 1]
            setting = f"{inherits:d}" + "".join("a" if x.isalnum() else x for x in (lead, end))
            shared = [f"year set {setting}", f"year in {zone}", f"year named {bool(named):d}"]
            options, fits = {}, {}
            for at, place, kind in self._meant(words, candidate.keys[0]):
                features, agrees = self._agreement(self.works[at], words, place, kind, candidate)
                options[at] = [*shared, *features]
                fits[at] = (
                    candidate.start if inherits else _start(text, candidate, words[place:], found),
                    agrees,
                )
            if own := _words(named):
                more = "al" in own, not _AND.isdisjoint(own), own[0] in self._by_name
                form = "".join(f"{x:d}" for x in more)
                ahead = brief(text[max(found - 2, 0) : found])
                facts = (
                    *shared,
                    f"form {form} {lead}",
                    f"after {ahead} {form[:2]}",
                    f"word {own[0]}",
                )
                options[-1] = [f"unlisted {x}" for x in facts]
                fits[-1] = (candidate.start if inherits else found, False)
            if options:
                yield Offer(candidate, zone, options, fits)

    def _meant(self, words: list[str], year: str) -> Iterator[tuple[int, int, str]]:
        """The entries whose first author is among some words, or nearly so in the same year."""
        found: dict[int, tuple[int, str]] = {}
        for place, word in enumerate(words):
            for key in word, "".join(words[place : place + 2]):
                for at, kind in self._by_name.get(key, {}).items():
                    if kind != "part" or at not in found:
                        found[at] = place, kind
        same_year = self._by_year.get(year, {})
        if same_year and not any(self.works[at].year == year for at in found):
            for place, word in list(enumerate(words))[-7:]:
                for name in get_close_matches(word, same_year, 2, 0.7) if len(word) > 2 else ():
                    found |= dict.fromkeys(same_year[name], (place, "alike"))
        return ((at, place, kind) for at, (place, kind) in found.items())

    def _agreement(
        self, work: Work, words: list[str], place: int, kind: str, candidate: Candidate
    ) -> tuple[list[str], bool]:
        year, letter = candidate.keys
        rest, known = words[place + 1 :], {word for name in work.names for word in name}
        known.update(work.opening)
        strange = [x for x in rest if x not in known and x not in _FILLING and len(x) > 1]
        parted = min(sum(x in ";)]" for x in rest), 1)
        if year == work.year or year in work.years:
            dated = "same" if year == work.year else "printed"
        elif year and work.year.isdecimal():
            dated = f"off {_bin(abs(int(year) - int(work.year)), 2, 4, 11)}"
        else:
            dated = f"undated {bool(year):d}"
        count = 3 if work.is_cut else min(len(work.names), 3)
        others = {word for name in work.names[1:] for word in name} - _FILLING
        cited = (
            "more"
            if not _OTHERS.isdisjoint(rest)
            else "two"
            if not _AND.isdisjoint(rest)
            else "one"
        )
        second = sum(x in others for x in rest)
        is_next = len(work.names) > 1 and work.names[1][0] in rest
        before = words[place - 1] if place else ""
        lettered = f"{letter == work.letter:d}{bool(letter):d}{bool(work.letter):d}"
        same = dated in ("same", "printed")
        features = [
            *(f"name {kind}", f"name {kind} {dated}", f"letter {lettered} {same:d}"),
            f"strange {min(len(strange), 5)} {parted} {same:d}",
            f"strange {min(len(strange), 2)} {cited} {kind == 'alike':d}",
            f"cited {cited} {count} {same:d}",
            f"second {cited} {min(second, 2)} {is_next:d}",
            f"led by {before if before in _FILLING or before == ';' else before in self._by_name}",
            f"short {min(len(words[place]), 3)} {kind}",
        ]
        return features, kind != "alike" and (same or not (year or work.year)) and lettered != "011"


def _start(text: str, candidate: Candidate, words: list[str], named: int) -> int:
    """Where these last words before a year begin. A particle before the first goes with it."""
    found = list(_WORD.finditer(text, *candidate.group))
    start = found[max(len(found) - len(words), 0)].start()
    if (
        len(words) > 3
        and sum(word[0].islower() and len(word[0]) > 3 for word in found[-len(words) :]) > 1
    ):
        return candidate.start  # "Tam found in an early study (2004)"
    return named if named < start and text[named:start].islower() else start


@LINKERS("paper-citations@1")
def linked(analysis: Analysis, choose: Choose) -> Analysis:
    """Offer each candidate its entries, no entry, and that it cites a work which is not listed."""
    citing = Citing.of(analysis)
    prose, offers = citing.prose, citing.offers()
    places = [Span(offer.candidate.start, offer.candidate.end, UNLISTED) for offer in offers]
    found, targets = list[Span](), []
    for offer, own in zip(offers, lifted(prose, places), strict=True):
        meant = {citing.rows[at] if at >= 0 else own: at for at in offer.options}
        link = choose(own, or_none(meant, map(offer.options.__getitem__, meant.values())))
        at = meant[link.target] if link else -1
        start, agrees = offer.fits[at] if link else (offer.candidate.start, False)
        end = offer.candidate.end
        # "Tam (2004)" takes in its closing bracket.
        end += (
            link is not None and prose.text[end : end + 1] == ")" and "(" in prose.text[start:end]
        )
        label = NONE if not link else UNLISTED if at < 0 else EXACT if agrees else NEAR
        start = max(start, found[-1].end if found else 0)
        found.append(
            Span(min(start, end - 1), end, label, confidence=link.confidence if link else None)
        )
        targets.append([x for x in (at, *offer.further) if x >= 0] if link else [])
    spans = lifted(prose, found)
    links = [
        Link(span, citing.rows[at], MARKER, span.confidence)
        for span, own_targets in zip(spans, targets, strict=True)
        for at in own_targets
    ]
    return with_links(analysis, spans, links)
