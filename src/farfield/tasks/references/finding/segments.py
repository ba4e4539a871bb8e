"""The finder's tokens: lines, cut wherever a reference or a note could begin in mid-line.

A cut only gives the model a choice. Both sides may well get labels that join them again.
"""

import re
from collections.abc import Iterable, Iterator

import numpy as np

from farfield.core.document import Tokens
from farfield.features.tokenisers import TOKENISERS
from farfield.tasks.references.finding.headings import heading_kind
from farfield.tasks.references.patterns import UPPER, YEAR

_REACH = 1500  # characters from one number or letter of a series to the next
_NUMBER = re.compile(
    rf"(?:^[ \t]*+|(?<=[.;:)\]。．\d])[ \t])(?P<all>(?P<open>[\[(]?)(?P<n>\d{{1,3}})"
    rf"(?P<close>[\]).]?))(?=\s?(?:{UPPER}|[\u3040-\u9fff]))",
    re.M,
)
_LETTER = re.compile(rf"(?<![\w(])\(?([a-z])\)(?=\s?(?:{UPPER}|[a-z]+ {UPPER}))")
_SEMICOLON = re.compile(
    rf";(?<=[\d).];)\s{{1,20}}(?=(?:see also |and )?"
    rf"(?:{UPPER}(?:\.|[\w'’-]{{1,30}},?\s{{1,20}}{UPPER})|[Ii]bid))"
)
_YEAR = re.compile(YEAR)
_RUN_IN = re.compile(
    r"^[ \t]*+([^\W\d][\w ]{3,30})(?:[:：.\t][ \t]?(?=[\w\[(])| (?=\[1\]|1\. ))", re.M
)
_LINE = re.compile(r"\S(?:[^\n]*\S)?")


def cuts(text: str) -> dict[int, str]:
    """The places that could open something although no line need begin there, and why."""
    return dict(_cuts(text))


def _cuts(text: str) -> Iterator[tuple[int, str]]:
    latest: dict[str, tuple[int, int]] = {}
    for match in _NUMBER.finditer(text):
        form, number, at = match["open"] + match["close"], int(match["n"]), match.start("all")
        before, where = latest.get(form, (0, -_REACH))
        opens_line = match.start() == 0 or text[match.start() - 1] == "\n"
        follows = number == before + 1 and at - where < _REACH
        if opens_line or follows or number == 1:
            latest[form] = number, at
        if follows and not opens_line:
            yield at, "number"
    for match in _SEMICOLON.finditer(text):
        if _YEAR.search(text, max(0, match.start() - 60), match.start()):
            yield match.end(), "semicolon"
    before, where = 0, 0
    for match in _LETTER.finditer(text):
        if ord(match[1]) == before + 1 and match.start() - where < _REACH:
            yield match.start(), "letter"
        before, where = ord(match[1]), match.start()
    for match in _RUN_IN.finditer(text):
        if heading_kind(match[1]) == "list":
            yield match.end(), "heading"


@TOKENISERS("line-segments@1")
def line_segments(text: str) -> Tokens:
    """Each line that is not blank, in one or more pieces, all in one sequence."""
    return segments_of(text, cuts(text))


def segments_of(text: str, places: Iterable[int]) -> Tokens:
    pending = sorted(places, reverse=True)
    starts, ends = [], []
    for line in _LINE.finditer(text):
        starts.append(line.start())
        while pending and pending[-1] < line.end():
            if (cut := pending.pop()) > starts[-1]:
                ends.append(starts[-1] + len(text[starts[-1] : cut].rstrip()))
                starts.append(cut)
        ends.append(line.end())
    offsets = [0, len(starts)] if starts else [0]
    return Tokens(np.array(starts, np.int32), np.array(ends, np.int32), np.array(offsets, np.int32))
