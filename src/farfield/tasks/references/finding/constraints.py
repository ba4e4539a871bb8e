"""What the whole document says of a list, as labels that the finder's second decoding must keep.

A numbered list counts up without a gap, and has each number that the text cites. A list under
"In this series" that comes before a longer list of references is an advertisement, and so is each
part of a publisher's catalogue. Prose above a list's heading is no entry, nor is a meeting's place
after a semicolon. A number that completes a typed entry is no page number. A work that is named
alone in a section before the list is no entry, nor is a note that typed text has after the list.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import groupby, pairwise, takewhile

from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.features import Described
from farfield.tasks.references.finding.headings import LIST_KINDS
from farfield.tasks.references.patterns import YEAR

_FEWEST = 3  # entries that count up, to make a numbered list
_REACH = 80  # segments from an entry to the next, with a table between them
_LONGEST_ENTRY = 8  # segments
_SHORTEST_CITED = 20  # characters. A shorter line is more likely a heading or a page number
_SHORTEST_PARAGRAPH = 150  # characters
_CATALOGUE_GAP = 8  # segments between two parts of a catalogue, for prices and headings
_PROSE = 3  # the bin of the feature "prose" that titles seldom reach
_PLACE = re.compile(r"[^\d.,]{3,25}(?:, [^\d.,]{2,20}){1,2}\.?")
_OPEN_END = re.compile(r"(?:[,:–-]|\b(?:pp?|S|[Vv]ol|[Nn]o)\.)$")
_YEAR = re.compile(YEAR)
_BRACKETED = re.compile(r"(?<!\n)\[(\d[\d\s,–-]{0,200})\]")
_CALL = re.compile(r"(?<=\S)\[(\d{1,4})\]")
_RANGE = re.compile(r"(\d{1,4})(?:\s?[–-]\s?(\d{1,4}))?")


def required_labels(segments: Described, found: Sequence[str]) -> dict[int, str]:
    """Return the labels that some segments must have, given those of a first decoding."""
    required = dict.fromkeys(_advertised(segments, found), labels.OTHER_WORK)
    for at in _catalogued(segments, found):
        required[at] = labels.OTHER_WORK if found[at] in labels.IN_LIST else labels.HEADING
    required |= dict.fromkeys(_paragraphs(segments, found), labels.BODY)
    required |= dict.fromkeys(_places(segments, found), labels.REFERENCE_CONTINUED)
    required |= dict.fromkeys(_last_numbers(segments, found), labels.REFERENCE_CONTINUED)
    required |= dict.fromkeys(_strays(segments, found), labels.OTHER_WORK)
    required |= _typed_notes(segments, found)
    numbered = [
        at
        for at, label in enumerate(found)
        if label == labels.REFERENCE and segments.markers[at].number and at not in required
    ]
    cited = cache(lambda: _cited(segments, numbered[0]))
    for step in (1, -1):
        for first, end in _missed(segments, found, numbered, step, cited):
            required[first] = labels.REFERENCE
            for at in range(first + 1, end):
                if found[at] not in (found[first], labels.NOTE_CONTINUED):
                    break
                required[at] = labels.REFERENCE_CONTINUED
    return required


def _advertised(segments: Described, found: Sequence[str]) -> Iterator[int]:
    kinds = segments.columns["heading"]
    headings = (at for at, label in enumerate(found) if label == labels.LIST_HEADING)
    heading = next((at for at in headings if kinds[at] != "series"), 0)
    listed = found[heading:].count(labels.REFERENCE)
    for at in range(heading):
        if kinds[at] == "series" and found[at] not in labels.IN_LIST:
            block = list(takewhile(lambda x: found[x] in labels.IN_LIST, range(at + 1, heading)))
            if sum(found[each] == labels.REFERENCE for each in block) < listed:
                yield from block


def _catalogued(segments: Described, found: Sequence[str]) -> Iterator[int]:
    """The supposed entries of a publisher's catalogue, with their headings.

    A catalogue opens with a series' heading, and ends at running text or a heading of references.
    It is mostly other works, or else it counts down and follows a text with notes. Without notes,
    it may be a person's own publications.
    """
    kinds, end = segments.columns["heading"], 0
    first_note = found.index(labels.NOTE) if labels.NOTE in found else len(found)
    for start in (at for at, kind in enumerate(kinds) if kind == "series"):
        if start < end or found[start] in labels.IN_LIST:
            continue
        end, gap = start, 0
        while end < len(found) and gap <= _CATALOGUE_GAP and kinds[end] not in LIST_KINDS:
            gap = 0 if found[end] in (labels.OTHER_WORK, *labels.IN_LIST) else gap + 1
            end += 1
        listed = [at for at in range(start, end) if found[at] in labels.IN_LIST]
        others = [at for at in range(start, end) if found[at] == labels.OTHER_WORK]
        outnumbered = len(others) > len(listed) > 0 and others[0] < listed[0]
        if outnumbered or (start > first_note and _counts_down(segments, listed)):
            yield from listed
            yield from (at for at in range(start, listed[-1]) if found[at] == labels.LIST_HEADING)


def _counts_down(segments: Described, listed: list[int]) -> bool:
    numbers = [number for at in listed if (number := segments.markers[at].number)]
    steps = [before - after for before, after in pairwise(numbers)]
    return len(numbers) >= _FEWEST and 2 * steps.count(1) > len(steps)


def _paragraphs(segments: Described, found: Sequence[str]) -> Iterator[int]:
    """The runs of supposed entries, above a list's heading, that are mostly paragraphs of prose."""
    kinds, prose = segments.columns["heading"], segments.columns["prose"]
    end = max((at for at, kind in enumerate(kinds) if kind == "list"), default=0)
    for listed, group in groupby(range(end), lambda at: found[at] in labels.IN_LIST):
        run = list(group)
        if listed and not (run[0] and kinds[run[0] - 1] == "list"):
            like = sum(len(segments.texts[at]) for at in run if prose[at] >= _PROSE)
            whole = sum(len(segments.texts[at]) for at in run)
            entries = sum(found[at] == labels.REFERENCE for at in run)
            if 2 * like > whole > _SHORTEST_PARAGRAPH * entries:
                yield from run


def _places(segments: Described, found: Sequence[str]) -> Iterator[int]:
    for at, (label, after) in enumerate(pairwise([*found, labels.BODY])):
        ends = label == labels.PART and after != labels.REFERENCE_CONTINUED
        if ends and _PLACE.fullmatch(segments.texts[at]):
            yield at


def _last_numbers(segments: Described, found: Sequence[str]) -> Iterator[int]:
    """The bare numbers of typed text without which an entry would end in a comma or the like."""
    if segments.layout is not None and segments.layout.medium != "text":
        return
    texts = segments.texts
    listed = [at for at, x in enumerate(found) if x in labels.IN_LIST and not texts[at].isdecimal()]
    for at, after in pairwise([*listed, len(found)]):
        is_last = at + 1 < after and (after == len(found) or found[after] == labels.REFERENCE)
        if is_last and texts[at + 1].isdecimal() and _OPEN_END.search(texts[at]):
            yield at + 1


def _strays(segments: Described, found: Sequence[str]) -> Iterator[int]:
    """The only supposed entry before the list, if it has no number and a section parts them.

    Late in the text, a heading such as "Data sources" makes it a list of its own.
    """
    kinds = segments.columns["heading"]
    headings = (at for at, label in enumerate(found) if label == labels.LIST_HEADING)
    heading = next((at for at in headings if kinds[at] == "list"), 0)
    if labels.REFERENCE not in found[heading:]:
        return
    last_section = next((at for at in range(heading, 0, -1) if found[at] == labels.HEADING), 0)
    listed = [at for at in range(heading) if found[at] in labels.IN_LIST]
    if not listed or listed[-1] >= last_section or segments.markers[listed[0]].number:
        return
    is_late = 2 * segments.places[listed[0]][0] > segments.places[heading][0]
    if is_late and kinds[listed[0] - 1] in LIST_KINDS:
        return
    if all(found[at] == labels.REFERENCE_CONTINUED for at in listed[1:]):
        yield from listed


def _typed_notes(segments: Described, found: Sequence[str]) -> dict[int, str]:
    """The notes that end a typed text after its list, as pandoc writes them.

    They count from "[1]" under no heading of a list, and the text calls each straight after a word.
    """
    if segments.layout is not None and segments.layout.medium != "text":
        return {}
    numbers = {at: x.number for at, x in enumerate(segments.markers) if x.form == "bracketed"}
    start = max((at for at, number in numbers.items() if number == 1), default=0)
    listed = [at for at in range(start) if found[at] == labels.REFERENCE]
    if not listed or labels.LIST_HEADING in found[listed[-1] :]:
        return {}
    if len(listed) < _FEWEST and labels.LIST_HEADING not in found[: listed[0]]:
        return {}
    firsts = {at: number for at, number in numbers.items() if at >= start}
    called = set(map(int, _CALL.findall("\n".join(segments.texts[:start]))))
    if not all(n == number and n in called for n, number in enumerate(firsts.values(), 1)):
        return {}
    # Where the list has such numbers too, the calls may be citations, and this a second list.
    spans = pairwise([*firsts, len(found)])
    dated = sum(any(map(_YEAR.search, segments.texts[first:end])) for first, end in spans)
    if listed[-1] in numbers and dated >= _FEWEST and 2 * dated > len(firsts):
        return {}
    rest = dict.fromkeys(range(start, len(found)), labels.NOTE_CONTINUED)
    return rest | dict.fromkeys(firsts, labels.NOTE)


def _cited(segments: Described, end: int) -> set[int]:
    """The numbers that the segments before a list cite, in brackets or raised."""
    texts = _BRACKETED.findall("\n".join(["", *segments.texts[:end]]))
    if segments.layout is not None and end:
        starts = [start for start, _ in segments.places]
        for start, stop in segments.layout.ranges("raised", 0, segments.places[end - 1][1]):
            at = max(bisect_right(starts, start) - 1, 0)
            if start > starts[at]:  # a number that opens a line is a note's own
                texts.append(segments.texts[at][start - starts[at] : stop - starts[at]])
    ranges = ((int(a), int(b or a)) for text in texts for a, b in _RANGE.findall(text))
    return {n for low, high in ranges if high - low < _REACH for n in range(low, high + 1)}


def _missed(
    segments: Described,
    found: Sequence[str],
    numbered: list[int],
    step: int,
    cited: Callable[[], set[int]],
) -> Iterator[tuple[int, int]]:
    """Where each entry begins and may end that counts on after those found, or before them."""
    places = [(segments.markers[at].form, segments.markers[at].number or 0) for at in numbered]
    known = set(places)
    for index, (at, (form, number)) in enumerate(zip(numbered, places, strict=True)):
        inside = 0 <= index + step < len(numbered)
        goal = places[index + step] if inside else None
        if goal == (form, number + step):
            continue
        if sum((form, number + n) in known for n in range(-_FEWEST, _FEWEST + 1)) < _FEWEST:
            continue
        bound = numbered[index + step] if inside else len(found) if step > 0 else -1
        chain = list(_counting_on(segments, at, bound, step))
        ends = _ends(sorted([at, *chain]), found, bound if step > 0 and inside else None)
        # Numbers that close a gap are entries. Others may be sections, or a page at a line's start.
        if goal != (form, number + step * (len(chain) + 1)):
            chain = list(takewhile(lambda x: _is_entry(segments, found, x, ends[x], cited), chain))  # noqa: B023
        yield from ((first, ends[first]) for first in chain)


def _counting_on(segments: Described, start: int, bound: int, step: int) -> Iterator[int]:
    form, _, number = segments.markers[last := start]
    for at in range(start + step, bound, step):
        if abs(at - last) > _REACH or not (number and number + step):
            return
        if segments.markers[at].form == form and segments.markers[at].number == number + step:
            last, number = at, number + step
            yield at


def _ends(firsts: list[int], found: Sequence[str], bound: int | None) -> dict[int, int]:
    """Where each entry may end. Only another work's lines are known to belong to the last one."""
    last = firsts[-1]
    end = bound or (len(found) if found[last] == labels.OTHER_WORK else last + 1)
    return {at: min(after, at + _LONGEST_ENTRY) for at, after in pairwise([*firsts, end])}


def _is_entry(
    segments: Described, found: Sequence[str], first: int, end: int, cited: Callable[[], set[int]]
) -> bool:
    if found[first] in (labels.HEADING, labels.NOTE, labels.INDEX):
        return False
    number = segments.markers[first].number or 0
    if len(segments.texts[first]) > _SHORTEST_CITED and number in cited():
        return True
    dated = _YEAR.search(" ".join(segments.texts[first : max(end, first + 2)]))
    return found[first] == labels.OTHER_WORK or bool(dated and len(segments.texts[first]) > 30)
