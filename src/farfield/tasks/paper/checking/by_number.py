"""Citations by number or by key, against the list."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import OSA

from farfield.pipeline.exports import Finding
from farfield.tasks.paper import lines, markers
from farfield.tasks.paper.checking.listing import FEWEST_OF_NUMBERED, out_of_order
from farfield.tasks.paper.checking.manuscript import Entry, Manuscript, Marker, letters, times
from farfield.tasks.paper.prose import RAISED_DIGITS

# Numbers with only the signs of a citation between them, however they were cut or spaced.
_NUMBER = r"(?<!\d)(?<!\d\.)\d{1,4}+(?!\.\d|\s?%|[⁺+])[a-z]?"
# A PDF's font may give its dash the code of nearly any other character.
_DASH = r"[ \n]*(?:[~‐‑‒–—−-]+|[e{]|[^\0-\xa0\d\s，、；］［])[ \n]*"
_TO = rf"(?:{_DASH}|[ \n]?[\])]{_DASH}[\[(]?[ \n]?)"
_RUN = re.compile(rf"{_NUMBER}(?>(?:[\s,;]{{1,3}}|{_TO}){_NUMBER}){{0,80}}+")
_ITEM = re.compile(rf"(\d+)[a-z]?(?:{_TO}(?=(\d+)))?")
_NAMED = re.compile(r"(?<![\w’'-])([A-Z][^\W\d_]{3,}) et\.? al\.?,? ?\Z")
_KEY = re.compile(r"[^\W\d_]+\+?\d{2,4}[a-z]?")
_NUMBERED_THING = re.compile(r"\b(?:eq(?:uation|n)?|formula|fig(?:ure)?|step)s?\.? ?\Z", re.I)
_INTERVAL = re.compile(
    r"\b(?:intervals?|ranges?|between|within|bounds?|limits|CI|IQR)(?: of)?\W*\Z"
)
_SPACED_WORD = re.compile(r"[^\W\d_]\w+[.,;:)”’\]]{0,3} \Z")
# What a raised number is the power of, and what no bracket of citations holds.
_MEASURES = re.compile(r"(?:^|[ ,])(?:0|[−-]\d+|\d+\.\d+) ?(?:,|$)")
_POWER = re.compile(r"(?:\b[kcmµμn]?m|\b[Rrχ]|\b10|[^\W\d_][⁻−])\Z")
_WORD_END = re.compile(r"(?:[^\W\d_]{4}|[A-Z]{3}|[^\W\d_][.,;:)”’\]]{1,3}) ?\Z")
_SET_OFF = re.compile(r"(?:[a-z]{3}|[^\W\d][.,;)] ?|[\[(])(?<!Fig. )\Z")
_NEAR_THE_END, _SURE = 10, 0.8
# The most text, between the first citations of its neighbours, in which a bare number counts.
_WINDOW = 3000


def findings(paper: Manuscript) -> Iterator[Finding]:
    listed = _by_label(paper)
    mistyped = _mistyped_keys(paper, listed)
    for key, (marker, label) in mistyped.items():
        yield Finding("mismatch", f"[{key}] is cited, but the list has [{label}].", marker.span)
    yield from _unlisted(paper, listed | {key: listed[x] for key, (_, x) in mistyped.items()})
    yield from _misnamed(paper)
    firsts: dict[str, Marker] = {}
    for marker in paper.citations:
        for key in marker.candidate.keys:
            firsts.setdefault(key, marker)
    mentioned = {*firsts, *_mentioned(paper), *(label for _, label in mistyped.values())}
    for label, own in listed.items():
        is_unread = label in mentioned or _stands_in_turn(paper, label, firsts)
        if not is_unread and paper.cited.isdisjoint(own) and own[0].is_whole:
            name = f"Entry {label}" if own[0].label else f"This entry, number {label} of the list,"
            yield Finding("uncited", f"{name} is never cited.", own[0].span)
    if paper.form != markers.KEY:
        yield from _out_of_turn(paper, listed)


def _by_label(paper: Manuscript) -> dict[str, list[Entry]]:
    """A list that prints no numbers is counted."""
    found = defaultdict[str, list[Entry]](list)
    is_labelled = 2 * sum(bool(entry.label) for entry in paper.entries) > len(paper.entries)
    for number, entry in enumerate(paper.entries, 1):
        if label := entry.label if is_labelled else str(number):
            found[label].append(entry)
    return dict(found)


def _mistyped_keys(
    paper: Manuscript, listed: dict[str, list[Entry]]
) -> dict[str, tuple[Marker, str]]:
    """Each key that is one edit from that of an entry which nothing cites, with that key."""
    cited = {x.candidate.keys[0]: x for x in paper.markers[::-1] if x.candidate.form == markers.KEY}
    free = [label for label in listed if label not in cited]
    return {
        key: (marker, label)
        for key, marker in cited.items()
        if key not in listed and _KEY.fullmatch(key)
        for label in free
        if OSA.distance(key, label) == 1
    }


def _unlisted(paper: Manuscript, listed: dict[str, list[Entry]]) -> Iterator[Finding]:
    missing = defaultdict[tuple[str, ...], list[Marker]](list)
    own_form = (marker for marker in paper.markers if marker.candidate.form == paper.form)
    for _, each in groupby(own_form, lambda marker: marker.candidate.group):
        group = list(each)
        for marker in group:
            keys = tuple(key for key in marker.candidate.keys if key not in listed)
            if keys and _is_plainly_cited(paper, marker, group):
                missing[keys].append(marker)
    last = max((int(label) for label in listed if label.isdecimal()), default=0)
    reported = set[str]()
    for keys, own in missing.items():
        if new := [x for x in keys if x not in reported and not _may_be_listed(paper, x, listed)]:
            reported.update(new)
            often = times(sum(len(each) for x, each in missing.items() if new[0] in x))
            if not new[0].isdecimal():
                message = f"[{new[0]}] is cited{often}, but the list has no such entry."
            else:
                what = f"Numbers {', '.join(new)} are" if new[1:] else f"Number {new[0]} is"
                lack = f"ends at {last}" if int(new[0]) > last else "has no such entry"
                message = f"{what} cited{often}, but the list {lack}."
            yield Finding("unlisted", message, own[0].span)


def _is_plainly_cited(paper: Manuscript, marker: Marker, group: list[Marker]) -> bool:
    """Whether it can hardly be an interval, an exponent, a count or the number of an equation."""
    candidate, text = marker.candidate, paper.prose.text
    start, end = candidate.group
    before, after = text[max(start - 20, 0) : start], text[end : end + 1]
    if marker.is_anchored:
        return marker.cites and not (marker.is_settled and len(candidate.keys) == 1)
    if candidate.form == markers.KEY:
        return bool(_KEY.fullmatch(candidate.keys[0]))
    if any("0" in each.candidate.keys for each in group):
        return False
    if candidate.form != markers.RAISED and _NUMBERED_THING.search(before):
        return False
    is_sure = marker.cites and (marker.span.confidence or 0) >= _SURE
    if marker.zone == lines.PARAGRAPH and candidate.form == markers.PARENTHESES:
        # A count stands in parentheses too, so it has to be near the list's numbers.
        is_near = int(candidate.keys[0]) <= len(paper.entries) + _NEAR_THE_END
        is_set_as_one = marker.cites or (_SPACED_WORD.search(before) and after in ".,;")
        return is_sure or (is_near and bool(is_set_as_one))
    if marker.zone != lines.PARAGRAPH or candidate.form not in (markers.BRACKETS, markers.RAISED):
        return is_sure and (marker.zone != lines.TABLE or candidate.form == markers.BRACKETS)
    if candidate.form == markers.BRACKETS:
        is_interval = len(group) == 2 and _INTERVAL.search(before)
        follows = not is_interval and (_SPACED_WORD.search(before) or _WORD_END.search(before))
        return marker.cites or (bool(follows) and not after.isalnum())
    # A power seldom has two figures, or a citation beside it.
    is_long = len(candidate.keys[0]) > 1
    if is_sure or (marker.cites and (is_long or any(each.entries for each in group))):
        return True
    ends_word = _WORD_END.search(before) or (is_long and before[-1:].islower())
    return bool(ends_word) and not after.isalnum()


def _may_be_listed(paper: Manuscript, key: str, listed: dict[str, list[Entry]]) -> bool:
    """Whether the label stands in another entry or outside the list, or an entry lacks its own."""
    label = re.escape(key)
    if not key.isdecimal():
        return bool(re.search(rf"\[{label}\]", paper.list.text))
    layout = paper.source.layout
    if layout and layout.medium == "printed" and not any(x.label for x in paper.entries):
        return True  # Its numbers were not read, and two entries may have been counted as one.
    number = int(key)
    before = max((int(x) for x in listed if x.isdecimal() and int(x) < number), default=0)
    after = min((int(x) for x in listed if x.isdecimal() and int(x) > number), default=0)
    last = listed.get(str(before), paper.entries[:1])[-1]
    start = last.span.start if before else max(last.span.start - _WINDOW, 0)
    end = listed[str(after)][0].span.start if after else len(paper.source.text)
    unlabelled = sum(not x.label and start <= x.span.start < end for x in paper.entries)
    if unlabelled >= number - before and any(entry.label for entry in paper.entries):
        return True
    printed = re.escape("".join(paper.printed_label(last).split()) or "1.")
    opening = rf"(?<!\S){re.sub(r'[0-9]+', label, printed)}\s*(?-i:[^\W\d_a-z]|[a-z]{{1,3}} [A-Z])"
    between = paper.source.text[start:end] if start < end else paper.source.text
    is_note = paper.form == markers.RAISED and re.search(
        rf"(?m)^{label}\.? [A-Z][a-z]", paper.source.text
    )
    return bool(is_note or re.search(opening, between))


def _mentioned(paper: Manuscript) -> Iterator[str]:
    """All that looks like one of the paper's markers, in any zone and whatever the linker said."""
    for text in paper.prose.text, paper.unjoined:
        if paper.form == markers.KEY:
            groups = markers.keys_in(text.replace("\n", " "), 0, len(text))
            yield from (each.keys[0] for each in groups)
            continue
        lowered = text.translate(markers.LOWERED)
        for run in _RUN.finditer(lowered):
            if _looks_cited(paper.form, text, *run.span()):
                yield from _numbers(run[0])


def _looks_cited(form: str | None, text: str, start: int, end: int) -> bool:
    before, own, after = text[max(start - 40, 0) : start], text[start:end], text[end : end + 40]
    if re.search(r"[Rr]ef(?:erence)?s?\.?\s*[\[(]?\Z", before):
        return True
    if form == markers.BRACKETS:
        # A float or a page's end may stand between a bracket and its partner.
        opened = re.search(r"[\[［]([^\[\]]*)\Z", before)
        closed = re.match(r"([^\[\]]*)[\]］]", after)
        if opened and closed:
            return not before[-1].isalpha() and not _MEASURES.search(opened[1] + own + closed[1])
        return any(x and not x[1].strip(" ,\n") for x in (opened, closed))
    if form == markers.PARENTHESES:
        return bool(re.search(r"\([^()]*\Z", before) and re.match(r"\s?[);,]", after))
    # An isotope's number, or an affiliation's, opens its word.
    is_prefix = not before[-1:].strip() and after[:1].isalpha()
    if is_prefix or (len(own) == 1 and _POWER.search(before)):
        return False
    is_glued = re.search(r"[a-z]{3}[.,;)]?\Z|al\.,?\s?\Z", before) and not re.match(r"\w", after)
    return bool(is_glued) or any(digit in own for digit in RAISED_DIGITS)


def _numbers(run: str) -> Iterator[str]:
    for item in _ITEM.finditer(run):
        low, high = int(item[1]), int(item[2] or 0)
        yield from map(
            str, range(low, high if 0 < high - low <= markers.LONGEST_RANGE else low + 1)
        )


def _stands_in_turn(paper: Manuscript, label: str, firsts: dict[str, Marker]) -> bool:
    """Whether the number is printed, set off in any way, where its first citation would be."""
    if not label.isdecimal():
        return False
    number = int(label)
    before, after = (
        next(
            (firsts[key] for step in (1, 2, 3) if (key := str(number + way * step)) in firsts), None
        )
        for way in (-1, 1)
    )
    if not before or not after or not 0 <= after.span.start - before.span.start <= _WINDOW:
        return False
    text = paper.unjoined[before.span.start : after.span.end].translate(markers.LOWERED)
    runs = (
        x for x in _RUN.finditer(text) if _SET_OFF.search(text, max(x.start() - 5, 0), x.start())
    )
    return any(label in _numbers(run[0]) for run in runs)


def _misnamed(paper: Manuscript) -> Iterator[Finding]:
    """As in "Okora et al. [3]", where the first author of that entry is Okoro."""
    seen = set[tuple[str, Entry]]()
    for _, each in groupby(paper.citations, lambda marker: marker.candidate.group):
        group = list(each)
        start, entries = group[0].candidate.group[0], [x for one in group for x in one.entries]
        named = _NAMED.search(paper.prose.text, max(start - 40, 0), start)
        if not named or len(entries) != 1 or not entries[0].is_personal:
            continue
        [entry], name = entries, letters(named[1])
        is_near = OSA.distance(name, entry.surname) == 1 and len(name) > 4
        if is_near and name not in letters(entry.text) and (name, entry) not in seen:
            seen.add((name, entry))
            message = f"The text names {named[1]}, but {entry.title} has {entry.names[0]}."
            yield Finding("mismatch", message, paper.placed(named.start(), group[0]))


def _out_of_turn(paper: Manuscript, listed: dict[str, list[Entry]]) -> Iterator[Finding]:
    """In a list that is numbered by first citation, a work that the text cites before its turn.

    One that seems to come late may have been cited in time by a marker that was not read.
    """
    firsts: dict[int, Marker] = {}
    for marker in (x for x in paper.citations if x.zone == lines.PARAGRAPH):
        numbers = [int(key) for key in marker.candidate.keys if key in listed]
        firsts |= {number: marker for number in numbers if number not in firsts}
    # A table may cite a work first, in a cell that the linker is not sure of.
    others = (x for x in paper.markers if x.zone != lines.PARAGRAPH)
    alike = (x.candidate for x in others if x.candidate.form == paper.form)
    elsewhere = {int(key) for candidate in alike for key in candidate.keys if key in listed}
    numbers = sorted(firsts.keys() - elsewhere, key=lambda x: (firsts[x].candidate.group, x))
    for at in out_of_order(numbers, FEWEST_OF_NUMBERED):
        number, marker = numbers[at], firsts[numbers[at]]
        if (later := numbers[at + 1 : at + 2]) and later[0] < number:
            message = (
                f"Entry {number} is first cited before entry {later[0]}, though the list is "
                "numbered in the order of citation."
            )
            yield Finding("order", message, marker.span)
