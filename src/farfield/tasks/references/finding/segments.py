"""The finder's tokens: lines, cut wherever a reference or a note could begin in mid-line.

A cut only gives the model a choice. Both sides may well get labels that join them again.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from farfield.core.characters import line_bounds
from farfield.core.document import Tokens
from farfield.features.tokenisers import TOKENISERS
from farfield.tasks.references.finding.headings import whole_line_kind
from farfield.tasks.references.patterns import UPPER, YEAR

SEGMENTS = "line-segments@2"
_REACH = 1500  # characters from one number or letter of a series to the next
# These two begin with the rarest sign that they can, which makes searching several times as fast.
_NUMBER = re.compile(
    r"[\[(\d](?<![^ \t\n].)(?:(?<=\d)\d{0,2}|(?<!\d)\d{1,3})[\]).]?"
    rf"(?=\s?(?:{UPPER}|[\u3040-\u9fff]))"
)
_LETTER = re.compile(
    r"\)(?:(?<=(?<![\w(])[a-z]\))|(?<=(?<![\w(])\([a-z]\)))"
    rf"(?=\s?(?:{UPPER}|[a-z]+ {UPPER}))"
)
_AFTER_STOP = re.compile(r"(?<=[.;:)\]。．\d][ \t])")
_SEMICOLON = re.compile(
    rf";(?<=[\d).];)\s{{1,20}}(?=(?:see also |and )?"
    rf"(?:{UPPER}(?:\.|[\w'’-]{{1,30}},?\s{{1,20}}{UPPER})|[Ii]bid))"
)
_GROUP = re.compile(rf";(?<=[\d).];) (?={UPPER}[\w-]{{1,20}} (?:collab|consort|group|team))")
_YEAR = re.compile(YEAR)
_RUN_IN = re.compile(r"\n[ \t]*+([^\W\d][\w ]{3,30})(?:[:：.\t][ \t]?(?=[\w\[(])| (?=\[1\]|1\. ))")


def cuts(text: str) -> dict[int, str]:
    """The places that could open something although no line need begin there, and why."""
    return dict(_cuts(text))


def _cuts(text: str) -> Iterator[tuple[int, str]]:
    latest: dict[str, tuple[int, int]] = {}
    for match in _NUMBER.finditer(text):
        at = start = match.start()
        while start and text[start - 1] in " \t":
            start -= 1
        opens_line = start == 0 or text[start - 1] == "\n"
        if not (opens_line or _AFTER_STOP.match(text, at)):
            continue
        digits = match[0].strip("[(]).")
        form, number = match[0].replace(digits, ""), int(digits)
        before, where = latest.get(form, (0, -_REACH))
        follows = number == before + 1 and at - where < _REACH
        if opens_line or follows or number == 1:
            latest[form] = number, at
        if follows and not opens_line:
            yield at, "number"
    for match in _SEMICOLON.finditer(text):
        if _YEAR.search(text, max(0, match.start() - 60), match.start()):
            yield match.end(), "semicolon"
    for match in _GROUP.finditer(text):
        yield match.end(), "group"
    before, where = 0, 0
    for match in _LETTER.finditer(text):
        letter = ord(text[at := match.start() - 1])
        at -= text[at - 1 : at] == "("
        if letter == before + 1 and at - where < _REACH:
            yield at, "letter"
        before, where = letter, at
    for match in _RUN_IN.finditer("\n" + text):
        if not match[1][0].islower() and whole_line_kind(match[1]) == "list":
            yield match.end() - 1, "heading"


@TOKENISERS(SEGMENTS)
def line_segments(text: str) -> Tokens:
    """Each line that is not blank, in one or more pieces, all in one sequence."""
    return segments_of(text, cuts(text))


def segments_of(text: str, places: Iterable[int]) -> Tokens:
    (starts, ends), inner = line_bounds(text), sorted(set(places))
    rows, firsts, lasts = starts.searchsorted(inner) - 1, list[int](), []
    for cut, row in zip(inner, rows.tolist(), strict=True):
        if row >= 0 and cut < ends[row]:
            start = max([starts.item(row), *firsts[-1:]])
            lasts.append(start + len(text[start:cut].rstrip()))
            firsts.append(cut)
    if firsts:
        starts, ends = np.sort(np.append(starts, firsts)), np.sort(np.append(ends, lasts))
    offsets = [0, len(starts)] if len(starts) else [0]
    return Tokens(np.array(starts, np.int32), np.array(ends, np.int32), np.array(offsets, np.int32))
