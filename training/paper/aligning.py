"""Label a document's lines, given the blocks that it was made from, by matching their letters.

Digits are left out, since numbers of sections, citations and lines are often not in the source.
"""

import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from functools import cache
from itertools import groupby

import numpy as np

from farfield.core.document import Document, Span
from farfield.tasks.paper import blocks, cues, lines
from farfield.tasks.paper.segments import PRINTED, Segments

from .articles import UNKNOWN, Article, Block, bare

_SHINGLE, _SURE, _NEAR = 12, 24, 150  # in letters
_IN_RUNS = (
    lines.AUTHORS,
    lines.AFFILIATION,
    lines.KEYWORDS,
    lines.TABLE,
    lines.FIGURE,
    lines.CONTENTS,
)
_END_MATTER = (
    blocks.ACKNOWLEDGEMENT,
    blocks.FUNDING,
    blocks.AVAILABILITY,
    blocks.STATEMENT,
    blocks.REFERENCES,
)


@cache
def _letters_of(character: str) -> str:
    return "".join(x for x in unicodedata.normalize("NFKD", character.casefold()) if x.isalpha())


def letters(text: str) -> str:
    return "".join(map(_letters_of, text))


def counted(text: str) -> np.ndarray:
    """Return how many letters come before each offset."""
    return np.cumsum([0, *map(len, map(_letters_of, text))])


def _shared(one: str, other: str) -> int:
    """The length of their common beginning."""
    return bisect_left(range(len(one)), True, key=lambda at: one[: at + 1] != other[: at + 1])


def matched(printed: str, source: str) -> np.ndarray:
    """Return where each letter of a printed text is in its source, or -1."""
    index = defaultdict(list)
    for at in range(len(source) - _SHINGLE + 1):
        index[source[at : at + _SHINGLE]].append(at)
    found, used = np.full(len(printed), -1), np.zeros(len(source) + 1, bool)
    at = last = done = 0
    while at <= len(printed) - _SHINGLE:
        best = (0.0, 0, 0)
        for place in index.get(printed[at : at + _SHINGLE], ())[:40]:
            length = _shared(printed[at : at + 600], source[place : place + 600])
            is_near = -10 <= place - last < _NEAR
            if is_near or length >= _SURE or not used[place]:
                best = max(best, (length * (1 - 0.5 * used[place]) + 10 * is_near, length, place))
        _, length, place = best
        if not length:
            at += 1
            continue
        back = 0
        while back < min(at - done, place) and printed[at - back - 1] == source[place - back - 1]:
            back += 1
        found[at - back : at + length] = np.arange(place - back, place + length)
        used[place - back : place + length] = True
        at = done = at + length
        last = place + length
    return found


class Source:
    """An article's letters end to end."""

    def __init__(self, article: Article) -> None:
        self.blocks = list(article.blocks)
        self.texts = [letters(bare(block.text)) for block in self.blocks]
        self.letters = "".join(self.texts)
        self.starts = np.cumsum([0, *map(len, self.texts)])


def zones_of(zones: Document, article: Article) -> tuple[list[Span], list[tuple[int, Block]]]:
    """Return the right spans of the lines' excerpt, and for each its block with that's number."""
    s: Segments = zones.meta[lines.SEGMENTS]
    source = Source(article)
    own = _by_letters(s, source)
    _without_strays(s, source, own)
    _add_title(s, source, own)
    if not any(block.zone == lines.AUTHORS for block in source.blocks):
        _add_authors(s, source, own, article)
    _fill(s, source, own)
    keys = []
    for at, number in enumerate(own):
        # An entry that the finder has missed is at least no prose.
        zone = source.blocks[number].zone.replace("reference", lines.FRONT)
        keys.append((zone, s.run[at] if zone == lines.FRONT else 0 if zone in _IN_RUNS else number))
    spans, owners = [], []
    for (zone, _), group in groupby(range(len(own)), keys.__getitem__):
        members = list(group)
        spans.append(
            Span(int(zones.tokens.starts[members[0]]), int(zones.tokens.ends[members[-1]]), zone)
        )
        owners.append((own[members[0]], source.blocks[own[members[0]]]))
    return spans, owners


def _by_letters(s: Segments, source: Source) -> list[int]:
    texts = list(map(letters, s.texts))
    places, at, own = matched("".join(texts), source.letters), 0, []
    owners = np.where(places < 0, -1, source.starts.searchsorted(places, "right") - 1).tolist()
    for text in texts:
        counts = Counter(x for x in owners[at : at + len(text)] if x >= 0)
        at += len(text)
        number, count = counts.most_common(1)[0] if counts else (-1, 0)
        is_short = number >= 0 and source.blocks[number].zone in (lines.HEADING, lines.TITLE)
        if is_short and counts.total() > count + 8:  # a run-in heading that is not cut off
            number = counts.most_common(2)[1][0]
        own.append(number if counts.total() > (0.6 if is_short else 0.45) * len(text) else -1)
    # A short block may match too few letters, as a heading does that a number or a float parts.
    short = defaultdict(list)
    for number, text in enumerate(source.texts):
        if len(text) > 2 and source.blocks[number].zone != lines.TABLE:
            skipped = cues.opening_of(bare(source.blocks[number].text)).words
            for key in {text, letters(bare(source.blocks[number].text)[skipped:])}:
                short[key].append(number)
    taken = set(own)
    for at, (text, opening) in enumerate(zip(s.texts, s.openings, strict=True)):
        keys = letters(text), letters(text[opening.words :])
        free = [x for key in keys for x in short.get(key, ()) if x not in taken]
        if own[at] < 0 and free:
            following = next((x for x in own[at:] if x >= 0), len(source.blocks))
            number = min(free, key=lambda x: abs(following - x))
            if abs(following - number) < 8 or source.blocks[number].zone != lines.HEADING:
                own[at] = number
                taken.add(number)
    return own


def _without_strays(s: Segments, source: Source, own: list[int]) -> None:
    """Words of a block may be repeated elsewhere in another size, as a title's are in a head."""
    members = defaultdict(list)
    for at, number in enumerate(own):
        members[number].append(at)
    members.pop(-1, None)
    for number, places in members.items():
        zone = source.blocks[number].zone
        if zone == lines.TITLE:
            kept = []
        elif zone in (lines.PARAGRAPH, lines.ABSTRACT, lines.CAPTION, lines.HEADING):
            runs = [
                [at for _, at in run]
                for _, run in groupby(enumerate(places), lambda x: x[1] - x[0])
            ]
            longest = max(runs, key=lambda run: s.length[run].sum())
            size = s.size[max(longest, key=s.length.__getitem__)]
            alike = (
                run
                for run in runs
                if zone != lines.HEADING and np.abs(s.size[run] - size).min() < 0.7
            )
            kept = [*longest, *(at for run in alike for at in run)]
        else:
            continue
        for at in set(places) - set(kept):
            own[at] = -1


def _add_title(s: Segments, source: Source, own: list[int]) -> None:
    """Of the runs of lines that spell most of the title, the one in the largest type."""
    number = next((n for n, block in enumerate(source.blocks) if block.zone == lines.TITLE), None)
    title = "" if number is None else source.texts[number]
    title += "".join(letters(x.text) for x in source.blocks if x.role == "subtitle")
    is_covered = source.blocks[0].area == "cover" != source.blocks[number or 0].area
    texts = [letters(text) for text in s.texts[:150]]
    inside = [
        (text in title or text[1:-1] in title)
        if len(text) > 3
        else text[1:] and title.endswith(text)
        for text in texts
    ]
    inside, is_real = list(map(bool, inside)), source.blocks[0].style is None
    runs = [list(run) for is_in, run in groupby(range(len(texts)), inside.__getitem__) if is_in]
    runs = [run for run in runs if sum(len(texts[at]) for at in run) > 0.6 * len(title)]
    for at in max(
        runs,
        key=lambda run: (
            is_covered and s.page[run[0]] == 1,
            round(s.size[run].max()),
            run[0]
            * is_real
            * (len(runs) == 2 and s.page[runs[1][0]] == 1 and s.size[runs[1]].max() > 13),
        ),
        default=(),
    ):
        own[at] = number


def _add_authors(s: Segments, source: Source, own: list[int], article: Article) -> None:
    """JATS does not say how names are printed. Theirs are the first lines that mostly hold them."""
    words = {letters(word) for x in article.people for word in f"{x.given} {x.family}".split()}
    words |= {letters(word) for group in article.groups for word in group.split()}
    zones = [source.blocks[x].zone if x >= 0 else "" for x in own]
    first, look = zones.index(lines.TITLE) if lines.TITLE in zones else 0, None
    source.blocks.append(Block(lines.AUTHORS, ""))
    for at in range(first, min(first + 60, len(own))):
        text = letters(s.texts[at])
        covered = sum(len(word) for word in words if len(word) > 2 and word in text)
        is_large = s.size[at] > 0.88 * s.size[s.body]
        is_next = (
            is_large
            if look is None
            else own[at - 1] == len(source.blocks) - 1 or s.look[at] == look
        )
        if (
            zones[at] != lines.TITLE
            and is_next
            and covered > 0.4 * len(text)
            and "@" not in s.texts[at]
        ):
            own[at], look = len(source.blocks) - 1, s.look[at] if look is None else look
        elif look is not None and zones[at] in (lines.ABSTRACT, lines.PARAGRAPH):
            return


def _fill(s: Segments, source: Source, own: list[int]) -> None:
    """Give a block to each segment that matched none."""

    def new(zone: str, role: str = "") -> int:
        source.blocks.append(Block(zone, "", role))
        return len(source.blocks) - 1

    found, contact = list(own), -1
    zones = [source.blocks[x].zone if x >= 0 else "" for x in own]
    text = [at for at, zone in enumerate(zones) if zone == lines.PARAGRAPH] or [0]
    front, table, figure, formula, unknown = map(
        new, (lines.FRONT, lines.TABLE, lines.FIGURE, lines.FORMULA, UNKNOWN)
    )
    runs = Counter(number for number, _ in groupby(own))
    listed = s.follows_list.cumsum() > 0
    for at, number in enumerate(found):
        cue = cues.CUES[s.cue[at]] if s.standing[at] != cues.IN_TEXT else ""
        contact = s.run[at] if cues.CUES[s.cue[at]] == "contact" else contact
        is_real = number >= 0 and source.blocks[number].style is None
        if zones[at] == lines.AFFILIATION and contact == s.run[at] and is_real and runs[number] > 1:
            # A correspondent's address repeats an affiliation, but not its label.
            goes_on = at and own[at - 1] == number
            own[at] = number if goes_on or s.texts[at][0].isdigit() else front
        if zones[at] == UNKNOWN and not s.page[at]:  # JATS calls much a footnote
            own[at] = front
        elif (
            zones[at] == lines.TABLE and at and s.run[at] - s.run[at - 1] <= (not s.opens_line[at])
        ):
            own[at] = (
                own[at - 1]
                if source.blocks[own[at - 1]].zone == lines.CAPTION
                and source.blocks[number].style is None
                else number
            )
        if number >= 0:
            continue
        low = next((n for n in range(at, -1, -1) if found[n] >= 0), at)
        high = next((n for n in range(at, len(found)) if found[n] >= 0), at)
        before, after = source.blocks[found[low]], source.blocks[found[high]]
        between = {block.zone for block in source.blocks[max(found[low], 0) : found[high] + 1][:4]}
        goes_on = at and s.run[at] == s.run[at - 1] and own[at - 1] >= 0
        is_tail = (
            goes_on
            and found[at - 1] >= 0
            and (len(letters(s.texts[at])) < 25 or found[low] == found[high])
        )
        if (
            s.size[at] < 0.85 * s.size[s.body]
            and s.page[at] < 2
            and at < text[-1]
            and own[at - 1] == front
        ):
            own[at] = front
        elif (
            cue in _END_MATTER
            and (s.size[at] > 0.85 * s.size[s.body] or s.page[at] > 1)
            and s.standing[at] == cues.WHOLE_LINE
            and at > text[0]
            and (s.page[at] or s.medium != PRINTED)
        ):
            own[at] = new(lines.HEADING, cue)
        elif (
            high == at + 1
            and after.zone in (lines.CAPTION, lines.HEADING)
            and s.length[at] < 16
            and (
                cue in ("figure", "table", "chapter", "appendix")
                or not s.opens_line[high]
                or s.standing[at] == cues.NUMBERED
            )
        ):
            own[at] = found[high]
        elif lines.FORMULA in between and not (
            is_tail and s.texts[at - 1][-1] not in ".,:" and "=" not in s.texts[at]
        ):
            own[at] = formula
        elif is_tail and not (cue and at < text[0]):
            own[at] = own[at - 1]
        elif (lines.TABLE in (before.zone, after.zone) or before.role == "table") and cue not in (
            "citation",
            "licence",
        ):
            own[at] = table
        elif (
            found[low] == found[high]
            and high == low + 2
            and before.zone != lines.FRONT
            and s.length[at] < 8
        ):
            own[at] = found[low]
        elif (
            at < text[0]
            or (s.page[at] == 0 and s.medium == PRINTED)
            or (listed[at] and at > text[-1])
            or cue in ("citation", "licence")
        ):
            own[at] = front
        elif lines.FIGURE in (before.zone, after.zone) or (
            after.role == "figure" and not s.is_prose[at]
        ):
            own[at] = figure
        else:
            own[at] = unknown
