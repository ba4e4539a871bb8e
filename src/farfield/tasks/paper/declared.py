"""The zones that a file itself gives its lines, by their styles and its tables."""

import re
from collections.abc import Iterator
from itertools import groupby

import numpy as np

from farfield.tasks.paper import cues
from farfield.tasks.paper.lines import ABSTRACT, CAPTION, FRONT, TABLE
from farfield.tasks.paper.segments import PRINTED, Segments, Zone

_LABELS = cues.cue_numbers("abstract", "summary")
_BESIDE_ABSTRACT = cues.cue_numbers("keywords", "classes")
_OPEN_THE_BODY = cues.cue_numbers("introduction", "main")
_FLOATS = cues.cue_numbers("table", "figure")
_EQUATION_NUMBER = re.compile(r"(?m)^\([\w.]{1,6}\)\Z")
# A table that has a longer cell may only lay out running text.
_LONGEST_CELL = 300


def declared_zones(s: Segments) -> Iterator[Zone]:
    if s.medium == PRINTED:
        return
    kinds, firsts = s.lines["kind"], np.flatnonzero(s.opens_line & ~s.lines["continues"])
    for first, end in zip(firsts.tolist(), [*firsts[1:].tolist(), len(kinds)], strict=True):
        if kinds[first] == "abstract":
            yield from _abstract(s, first, end)
        elif kinds[first] == "caption":
            yield Zone(CAPTION, first, end)
        elif kinds[first] == "date":
            yield Zone(FRONT, first, end)
    yield from _tables(s)


def _abstract(s: Segments, first: int, end: int) -> Iterator[Zone]:
    """Authors give the abstract's style to its heading and to the keywords too."""
    if s.announced[first] in _LABELS and len(s.texts[first]) <= s.openings[first].end:
        first += 1
    end = next((at for at in range(first, end) if s.announced[at] in _BESIDE_ABSTRACT), end)
    if first < end:
        yield Zone(ABSTRACT, first, end)


def _tables(s: Segments) -> Iterator[Zone]:
    """The tables of data. Others arrange a title page, number equations, or frame a text."""
    numbers = np.where(s.lines["kind"] == "table", -1, s.lines["table"])
    if not numbers.any():
        return
    is_caption = np.isin(s.cue, _FLOATS) & (s.standing == cues.NUMBERED)
    is_caption |= s.lines["kind"] == "caption"
    is_named = (s.standing == cues.WHOLE_LINE) & np.isin(s.cue, _OPEN_THE_BODY)
    is_marked = (s.lines["heading"] > 0) & (s.announced == 0) & (s.is_prose.cumsum() > s.is_prose)
    in_body, end = ((is_named | is_marked) & (numbers == 0)).cumsum() > 0, 0
    # A caption may stand in a row of its table.
    for number, own in groupby((numbers * ~is_caption).tolist()):
        first, end = end, end + len(list(own))
        has_caption = first and is_caption[first - 1]
        if number and (has_caption or in_body[first]) and (number < 0 or _is_grid(s, first, end)):
            yield Zone(TABLE, first, end)


def _is_grid(s: Segments, first: int, end: int) -> bool:
    texts, rows = s.texts[first:end], s.lines["row"][first:end].tolist()
    # A row of two cells is one segment if its first is short.
    has_columns = s.lines["cell"][first:end].max() > 1 or any("\n" in text for text in texts)
    lasts = dict(zip(rows, texts, strict=True)).values()
    has_formulas = all(map(_EQUATION_NUMBER.search, lasts))
    is_short = max(map(len, texts)) < _LONGEST_CELL
    return len(lasts) > 1 and has_columns and is_short and not has_formulas
