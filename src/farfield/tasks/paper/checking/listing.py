"""The list alone: works that it has twice, and entries that are out of its order."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from typing import Any

from farfield.pipeline.exports import Finding
from farfield.tasks.paper.checking.manuscript import Entry, Manuscript, letters
from farfield.tasks.paper.cues import plain
from farfield.tasks.references.library import group_references

# A list has an order if this many of its entries are in it, and this share of them.
_FEWEST_IN_ORDER, _SHARE_IN_ORDER = 4, 0.8
# A numbered list may be alphabetical or in the order of citation, and a short one both by chance.
FEWEST_OF_NUMBERED = 7
_PARTICLES = re.compile(r"^(?:(?:v[ao]n|d[aeiou][lnrs]?|l[ae]|te[nr]?|[ae]l|the)[ -]|d['’])+", re.I)
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "å": "aa", "ø": "oe"})
_AFTER_Z = str.maketrans({"å": "zzza", "ä": "zzzb", "æ": "zzzb", "ö": "zzzc", "ø": "zzzc"})


def duplicates(paper: Manuscript) -> Iterator[Finding]:
    """Chapters that have a list each may share works, so only entries of one list count."""
    for own in paper.lists:
        firsts: dict[int, Entry] = {}
        for entry, work in zip(own, group_references(x.item for x in own), strict=True):
            first = firsts.setdefault(work, entry)
            # An organisation's works of two years, or 2004a and 2004b, may be two versions.
            length = 4 if entry.is_personal else 5
            is_other = first is not entry and (not entry.label or entry.label != first.label)
            if is_other and entry.year[:length] == first.year[:length]:
                other = first.title if first.label else f"the earlier entry {first.title}"
                yield Finding("duplicate", f"This is the same work as {other}.", entry.span)


def out_of_order(keys: Sequence[Any], fewest: int = _FEWEST_IN_ORDER) -> list[int]:
    """Return the places of the fewest keys without which the others rise, if nearly all do."""
    tails, places, before = list[Any](), list[int](), list[int]()
    for at, key in enumerate(keys):
        length = bisect_right(tails, key)
        before.append(places[length - 1] if length else -1)
        tails[length : length + 1], places[length : length + 1] = [key], [at]
    if len(tails) < max(fewest, _SHARE_IN_ORDER * len(keys)):
        return []
    kept, at = set(), places[-1]
    while at >= 0:
        kept.add(at)
        at = before[at]
    return [at for at in range(len(keys)) if at not in kept]


def misplaced(paper: Manuscript) -> Iterator[Finding]:
    for own in paper.lists:
        numbered = [entry for entry in own if entry.label.isdecimal() and entry.is_whole]
        if 2 * len(numbered) > len(own):
            yield from _misnumbered(numbered)
        if not paper.is_keyed:
            named = (x for x in own if x.is_whole and x.is_personal and not x.is_misnamed)
            yield from _misfiled([entry for entry in named if entry.year])


def _misnumbered(entries: list[Entry]) -> Iterator[Finding]:
    for at in _alone(out_of_order([int(entry.label) for entry in entries])):
        side, other = ("after", entries[at - 1]) if at else ("before", entries[1])
        message = f"Entry {entries[at].label} stands {side} entry {other.label}."
        yield Finding("order", message, entries[at].span)


def _misfiled(entries: list[Entry]) -> Iterator[Finding]:
    names = [entry.names[0] for entry in entries]
    keys, is_numbered = [entry.surname for entry in entries], any(x.label for x in entries)
    stray = out_of_order(keys, FEWEST_OF_NUMBERED if is_numbered else _FEWEST_IN_ORDER)
    kept = sorted(set(range(len(names))).difference(stray))
    for at in _alone(stray):
        place = bisect_right(kept, at)
        before, after = kept[max(place - 1, 0) : place], kept[place : place + 1]
        low = min((min(_filings(entries[x])) for x in before), default="")
        high = max((max(_filings(entries[x])) for x in after), default="\uffff")
        opening = letters(entries[at].text.split()[0])  # It may be the surname, misread.
        ways = _filings(entries[at]) | ({opening} if len(opening) > 3 else set())
        if not any(low <= way <= high for way in ways):
            later = bisect_right(kept, keys[at], key=keys.__getitem__)
            # The entry that is named is one that it has to pass.
            side, other = ("after", kept[later - 1]) if later > place else ("before", kept[later])
            message = f"The list is alphabetical, so {names[at]} belongs {side} {names[other]}."
            yield Finding("order", message, entries[at].span)


def _filings(entry: Entry) -> set[str]:
    """All that its first author may be filed under, by any custom and however it was parsed."""
    name = entry.names[0].lower()
    ways = [name, _PARTICLES.sub("", name), *name.split(), re.sub("^mc", "mac", name)]
    if given := entry.text[: max(entry.text.find(entry.names[0]), 0)].lower().split():
        # The last of these may be a particle or half the surname.
        if "." not in given[-1]:
            ways.append(given[-1] + name)
        if _PARTICLES.match(given[0] + " "):
            ways.append(given[0] + name)
    ways += [name.translate(_SPELT_OUT), name.translate(_AFTER_Z)]
    return {*map(letters, ways), plain(name).replace("’", "'"), name} - {""} or {""}


def _alone(places: list[int]) -> list[int]:
    """Three or more in a row are rather a column that was read too early, or a second list."""
    stray = set(places)
    return [
        at
        for at in places
        if not any(stray.issuperset(range(first, first + 3)) for first in range(at - 2, at + 1))
    ]
