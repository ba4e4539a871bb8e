"""A résumé's lines as cells: stretches of a line between wide gaps, in reading order.

A title and the dates that stand at the right of it are two cells, each with its own type and place.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from operator import attrgetter

import numpy as np

from farfield.core.document import Document
from farfield.core.layout import Ranges, values
from farfield.layout.lines import commonest_sizes
from farfield.layout.measures import CHARACTER, SIZE, Lines, medium_of
from farfield.tasks.resume.headings import BULLET

LINE_HEIGHT = 12.0  # of typed text
_TABLE_COLUMN = 150.0
_NESTED = 18.0
_SIDEBAR = 6  # the least paragraphs of a table's cell that is one
# Icon fonts draw from the private use area. So does Word for its bullets, at the codes left out.
_ICON = re.compile(
    r"(?![\uf02d\uf076\uf0a1\uf0a7\uf0a8\uf0b7\uf0d8\uf0fc])"
    r"[\ue000-\uf8ff\u260e\u260f\u2706\u2709\ufe0f\U0001f300-\U0001faff]"
)
_BETWEEN_TABS = re.compile(r"[^\t ](?:[^\t]*[^\t ])?")


@dataclass(frozen=True, slots=True)
class Cell:
    """Lengths are in points. A paragraph, once joined, is one cell from `top` to `bottom`."""

    text: str
    start: int  # in its document
    left: float = 0.0
    right: float = 0.0  # 0 where the text is not wrapped yet, as in DOCX
    top: float = 0.0  # its first baseline
    bottom: float = 0.0  # its last
    page: int = 0  # 0 unless it was printed
    size: float = SIZE
    level: int = 0  # of a heading in DOCX or Markdown, from 1
    depth: int = 0  # in a list in DOCX or Markdown, from 1
    beside: bool = False  # stands on the line of the cell before it
    sidebar: bool = False
    bolds: Ranges = ()
    italics: Ranges = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    def style_at(self, offset: int) -> str:
        """Return "b" for bold and "i" for italic, at one character."""
        bold = self.bolds and any(a <= offset < b for a, b in self.bolds)
        italic = self.italics and any(a <= offset < b for a, b in self.italics)
        return ("b" if bold else "") + ("i" if italic else "")


def typed_cells(document: Document, lines: Lines) -> list[Cell]:
    """Return the cells of text, Markdown or DOCX, whose order is that of the source."""
    cells, y, is_typed = [], 0.0, medium_of(document) == "text"
    places = [(x if x[0] else None) for x in lines.table[["table", "row", "cell"]].tolist()]
    lengths = Counter(places)
    longest: Counter[tuple[int, int] | None] = Counter()
    for place, length in lengths.items():
        if place:
            longest[place[:2]] = max(longest[place[:2]], length)
    facts = lines.table[["indent", "size", "heading", "depth"]].tolist()
    for (first, last), (before, place), (indent, size, level, depth) in zip(
        lines.places(), pairwise([None, *places]), facts, strict=True
    ):
        row, last_row = (x and x[:2] for x in (place, before))
        beside = bool(row and row == last_row and place != before and lengths[before] == 1)
        y += 0 if beside else LINE_HEIGHT * (1 + (row != last_row and longest[last_row] != 1))
        if is_typed:
            y += LINE_HEIGHT * _blank_lines_before(document.text, first)
        left = indent + _TABLE_COLUMN * (place[2] - 1 if place else 0)
        if not indent:
            left += _NESTED * depth
        found = _places(text := document.text[first:last], [])
        right = indent + CHARACTER * len(text) if is_typed and len(found) == 1 else 0.0
        sidebar = _SIDEBAR <= lengths[place] < longest[row]
        for number, (start, end) in enumerate(found):
            x = left + CHARACTER * start + (_TABLE_COLUMN if number else 0)
            looks = size or SIZE, level, depth, beside or number > 0, sidebar
            cells.append(Cell(text[start:end], first + start, x, right, y, y, 0, *looks))
    return cells


def _blank_lines_before(text: str, at: int) -> int:
    count = 0
    while text.endswith("\n\n", 0, at - count):
        count += 1
    return count


def printed_cells(document: Document, lines: Lines) -> Iterator[tuple[int, int, list[Cell]]]:
    """Yield the page, the column and the cells of each printed line."""
    facts = lines.table[["page", "column", "right", "baseline"]].tolist()
    rows = zip(facts, _runs(document, lines), strict=True)
    for page, group in groupby(rows, lambda both: both[0][0]):
        own = list(group)
        starts = Counter(round(run.left) for _, runs in own for run in runs)
        # Where a row of several runs begins is surely a column, so it counts twice.
        starts.update(round(runs[0].left) for _, runs in own if runs[1:])
        ends = Counter(round(right) for (_, _, right, _), _ in own)
        for (_, column, _, baseline), runs in own:
            cells = _printed(document.text, runs, starts, ends)
            yield (
                page,
                column,
                [replace(x, page=page, top=baseline, bottom=baseline) for x in cells],
            )


def _runs(document: Document, lines: Lines) -> list[list[Cell]]:
    """For each line, the stretches of it that are printed apart."""
    assert document.layout is not None
    words, found = document.layout.words, []
    opens = words["apart"] | (np.diff(words["line"], prepend=-1) != 0)
    firsts = np.flatnonzero(opens)
    starts, ends = words["start"][firsts], words["end"][np.roll(firsts, -1) - 1]
    lefts, rights = (
        values(words["left"][firsts]),
        values(np.maximum.reduceat(words["right"], firsts)),
    )
    sizes = commonest_sizes(words, opens.cumsum() - 1, len(firsts)).tolist()
    runs = [
        Cell(document.text[start:end], start, left, right, size=size or SIZE)
        for start, end, left, right, size in zip(
            starts.tolist(), ends.tolist(), lefts, rights, sizes, strict=True
        )
    ]
    for first, end in zip(*map(starts.searchsorted, (lines.starts, lines.ends)), strict=True):
        found.append(runs[first:end])
    return found


def _printed(
    text: str, runs: list[Cell], starts: Counter[int], ends: Counter[int]
) -> Iterator[Cell]:
    """A narrow gap parts two cells too if other text of the page begins or ends in line with it."""
    if not runs:
        return
    base, line = runs[0].start, text[runs[0].start : runs[-1].end]
    cuts = [
        after.start - base
        for before, after in pairwise(runs)
        if starts[round(after.left)] > 2
        or abs(after.size - before.size) > 1
        or (len(runs) == 2 and ends[round(after.right)] > 2)
        if before.end < after.start and before.text[1:]
    ]
    for start, end in _places(line, cuts):
        first = bisect_right(runs, base + start, key=attrgetter("end"))
        own = runs[first : bisect_left(runs, base + end, key=attrgetter("start"))]
        size = max(own, key=lambda run: len(run.text)).size
        yield Cell(line[start:end], base + start, own[0].left, own[-1].right, size=size)


def _places(text: str, cuts: list[int]) -> list[tuple[int, int]]:
    """Where the cells of a line are. Icons part them as tabs do, and a bullet keeps its item."""
    marked = list(_ICON.sub("\t", text))
    for cut in cuts:
        marked[cut - 1] = "\t"
    places = [found.span() for found in _BETWEEN_TABS.finditer("".join(marked))]
    if places[1:] and BULLET.fullmatch(text, places[0][0], places[1][0]):
        places[:2] = [(places[0][0], places[1][1])]
    return [(a, b) for a, b in places if any(map(str.isalnum, text[a:b]))]
