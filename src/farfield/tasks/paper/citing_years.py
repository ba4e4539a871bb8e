"""The entries that a year and the names before it may mean, each with its features."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property
from typing import NamedTuple

from rapidfuzz.distance import OSA, Indel

from farfield.features.words import brief
from farfield.tasks.paper import markers
from farfield.tasks.paper.cues import plain
from farfield.tasks.paper.markers import Candidate, Offer
from farfield.tasks.references.items.item import Item

_WORD = re.compile(r"[^\W\d_]+|[&;()\[\]/]")
DATED = re.compile(r"((?:1(?<![\d/.-].)[5-9]|2(?<![\d/.-].)0)\d\d)([a-z](?![a-z]))?(?!\d)")
OTHERS = {"al", "etal", "colleagues", "coworkers", "workers", "others", "col", "cols", "др", "u"}
AND = {"and", "&", "/", "und", "y", "e", "et", "и", "en"}
FILLING = {*OTHERS, *AND, "(", "[", "s", "co", "his", "her", "van", "von", "de", "der", "jr"}
_SAME_NAMES = re.compile(
    r"(?:[,:] ?(?:pp?\. ?)?[\d–-]+)?[\s,;]*(?:(?:and|und|&) )?|\)(?:,|,? and) \("
)
_NAME_WORDS = 14  # before a year, among which a first author is looked for


def words_of(text: str) -> list[str]:
    if text.isalpha() and text.isascii():
        return [text.lower()]
    return _WORD.findall(plain(text).replace("ß", "ss").replace("ı", "i").replace("ø", "o"))


class Work(NamedTuple):
    """An entry, as a citation by author and year would know it."""

    names: list[list[str]]  # the words of each family name
    is_cut: bool
    opening: list[str]  # its first words, in case its names were parsed wrongly
    year: str
    letter: str
    years: set[str]
    title: set[str]

    @classmethod
    def of(cls, item: Item, text: str) -> "Work":
        people = item.get("author") or item.get("editor") or []
        names = [words_of(x.get("family") or x.get("literal", "")) for x in people[:8]]
        dated = DATED.findall(text)
        year = str(item.get("issued", {}).get("date-parts", [[""]])[0][0])
        year, letter = next((x for x in dated if x[0] == year), (year, ""))
        opening = [word for word in words_of(text[:90]) if word.isalpha()][:8]
        names = [own for name in names if (own := [x for x in name if x.isalpha()])]
        title = {*words_of(item.get("title") or item.get("container-title", ""))}
        return cls(names, "et al" in text, opening, year, letter, {x for x, _ in dated}, title)

    @property
    def size(self) -> int:
        """How many authors it has, up to 3."""
        return 3 if self.is_cut else min(len(self.names), 3)

    @property
    def keys(self) -> Iterator[tuple[str, str]]:
        """The words by which it may be cited, each with its kind."""
        first = self.names[0] if self.names else []
        yield from ((word, "part") for word in first[1:4] if len(word) > 3)
        yield from ((word, "opening") for word in self.opening[:1])
        if len(first) > 2:
            yield "".join(word[0] for word in first if len(word) > 3), "acronym"
        yield from ((word, "first") for word in {*first[:1], "".join(first)} if word)


@dataclass
class Works:
    """A paper's prose, and the entries of its list."""

    text: str
    works: list[Work]

    @cached_property
    def by_name(self) -> dict[str, dict[int, str]]:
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

    def offers(self, candidates: Iterator[Candidate], zone: str) -> Iterator[Offer]:
        """The years of one passage. In "Tam 2004, 2006" the second has the names of the first."""
        text, names, found = self.text, "", -1
        for candidate in candidates:
            low, high = candidate.group
            inherits = bool(names) and _SAME_NAMES.fullmatch(text, low, high) is not None
            if not inherits:
                names, found = text[low:high], markers.names_before(text, candidate)
                named = text[found : candidate.start]
            words = words_of(names)[-_NAME_WORDS:]
            lead, end = names.rstrip()[-1:], text[candidate.end : candidate.end + 1]
            setting = f"{inherits:d}" + "".join("a" if x.isalnum() else x for x in (lead, end))
            shared = [f"year set {setting}", f"year in {zone}", f"year named {bool(named):d}"]
            options, fits = {}, {}
            for at, place, kind in self._meant(words, candidate.keys[0]):
                features, agrees = self.agreement(self.works[at], words, place, kind, candidate)
                options[at] = [*shared, *features]
                fits[at] = (
                    candidate.start if inherits else _start(text, candidate, words[place:], found),
                    agrees,
                )
            if own := words_of(named):
                more = "al" in own, not AND.isdisjoint(own), own[0] in self.by_name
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
                for at, kind in self.by_name.get(key, {}).items():
                    if kind != "part" or at not in found:
                        found[at] = place, kind
        same_year = self._by_year.get(year, {})
        if same_year and not any(self.works[at].year == year for at in found):
            for place, word in list(enumerate(words))[-7:]:
                # difflib is slow, and never finds two words more alike than this measure does.
                near = [x for x in same_year if Indel.normalized_similarity(word, x) > 0.69]
                for name in get_close_matches(word, near, 2, 0.7) if near and len(word) > 2 else ():
                    found |= dict.fromkeys(same_year[name], (place, "alike"))
        return ((at, place, kind) for at, (place, kind) in found.items())

    def agreement(
        self, work: Work, words: list[str], place: int, kind: str, candidate: Candidate
    ) -> tuple[list[str], bool]:
        year, letter = candidate.keys
        rest, known = words[place + 1 :], {word for name in work.names for word in name}
        known.update(work.opening)
        printed, rest = rest, [x if x in known else _respelt(x, work) for x in rest]
        strange = [x for x in rest if x not in known and x not in FILLING and len(x) > 1]
        parted = min(sum(x in ";)]" for x in rest), 1)
        if year == work.year or year in work.years:
            dated = "same" if year == work.year else "printed"
        elif year and work.year.isdecimal():
            dated = f"off {bisect_right((2, 4, 11), abs(int(year) - int(work.year)))}"
        else:
            dated = f"undated {bool(year):d}"
        others = {word for name in work.names[1:] for word in name} - FILLING
        cited = (
            "more" if not OTHERS.isdisjoint(rest) else "two" if not AND.isdisjoint(rest) else "one"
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
            f"cited {cited} {work.size} {same:d}",
            f"second {cited} {min(second, 2)} {is_next:d}",
            f"led by {before if before in FILLING or before == ';' else before in self.by_name}",
            f"short {min(len(words[place]), 3)} {kind}",
        ]
        is_spelt = kind != "alike" and rest == printed
        return features, is_spelt and (same or not (year or work.year)) and lettered != "011"


def _respelt(word: str, work: Work) -> str:
    """The name of a later author, if the word is one letter off it."""
    names = (x for name in work.names[1:] for x in name if len(word) > 4)
    return next((x for x in names if OSA.distance(word, x) == 1), word)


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
