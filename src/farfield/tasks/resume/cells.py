"""A résumé's lines as cells: stretches of a line between wide gaps, in reading order.

A title and the dates that stand at the right of it are two cells, each with its own type and place.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from farfield.formats.layout import Line, Ranges
from farfield.tasks.resume.headings import BULLET

# Text has no type, so it is measured as if it were typed in these points.
CHARACTER, LINE, SIZE = 5.0, 12.0, 10.0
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
    left: float = 0.0
    right: float = 0.0  # 0 where the text is not wrapped yet, as in DOCX
    top: float = 0.0  # its first baseline
    bottom: float = 0.0  # its last
    page: int = 0  # 0 unless it was printed
    size: float = SIZE
    bolds: Ranges = ()
    italics: Ranges = ()
    level: int = 0  # of a heading in DOCX or Markdown, from 1
    depth: int = 0  # in a list in DOCX or Markdown, from 1
    beside: bool = False  # stands on the line of the cell before it
    sidebar: bool = False
    links: tuple[str, ...] = ()

    def style_at(self, offset: int) -> str:
        """Return "b" for bold and "i" for italic, at one character."""
        ranges = ("b", self.bolds), ("i", self.italics)
        return "".join(name for name, some in ranges if any(a <= offset < b for a, b in some))

    def part(self, start: int, end: int) -> "Cell":
        """Return a stretch of the text, with its styles."""

        def cut(ranges: Ranges) -> Ranges:
            inside = ((max(a, start), min(b, end)) for a, b in ranges)
            return tuple((a - start, b - start) for a, b in inside if a < b)

        return replace(
            self, text=self.text[start:end], bolds=cut(self.bolds), italics=cut(self.italics)
        )

    def then(self, others: Sequence[tuple[str, "Cell"]]) -> "Cell":
        """Return this cell with others after it, each behind the text that joins it on."""
        texts, bolds, italics, links, at = [], [], [], list[str](), 0
        for joint, cell in [("", self), *others]:
            at += len(joint)
            bolds += [(a + at, b + at) for a, b in cell.bolds]
            italics += [(a + at, b + at) for a, b in cell.italics]
            texts += [joint, cell.text]
            links += cell.links
            at += len(cell.text)
        last = others[-1][1] if others else self
        return replace(
            self,
            text="".join(texts),
            bolds=tuple(bolds[:_MOST_RANGES]),
            italics=tuple(italics[:_MOST_RANGES]),
            links=tuple(dict.fromkeys(links)),
            bottom=last.bottom if last.page == self.page else self.bottom,
        )


# Only the beginning of a cell can hold fields, and looking up a style takes a step for each range.
_MOST_RANGES = 24


def typed_cells(lines: Sequence[Line]) -> list[Cell]:
    """Return the cells of text, Markdown or DOCX, whose order is that of the source."""
    cells, y = [], 0.0
    lengths = Counter(line.cell for line in lines)
    longest: Counter[tuple[int, int] | None] = Counter()
    for place, length in lengths.items():
        if place:
            longest[place[:2]] = max(longest[place[:2]], length)
    for before, line in pairwise([Line(""), *lines]):
        row, last_row = (x.cell and x.cell[:2] for x in (line, before))
        beside = bool(row and row == last_row and line.cell != before.cell)
        beside &= lengths[before.cell] == 1
        y += 0 if beside else LINE * (1 + (row != last_row and longest[last_row] != 1))
        left = line.left * CHARACTER + line.indent + _TABLE_COLUMN * (line.cell or (0, 0, 0))[2]
        left += _NESTED * line.list_depth * (not line.indent)
        right = line.right * CHARACTER
        sidebar = _SIDEBAR <= lengths[line.cell] < longest[row]
        whole = replace(_cell_of(line), top=y, bottom=y, beside=beside, sidebar=sidebar)
        places = _places(line.text, [])
        for number, (start, end) in enumerate(places):
            cells.append(
                replace(
                    whole.part(start, end),
                    left=left + CHARACTER * start + _TABLE_COLUMN * bool(number),
                    right=right if len(places) == 1 else 0.0,
                    beside=beside or number > 0,
                    links=() if number else line.links,
                )
            )
    return cells


def printed_cells(lines: Sequence[Line]) -> Iterator[tuple[Line, list[Cell]]]:
    """Yield each line of a PDF with its cells."""
    for _, group in groupby(lines, lambda line: line.page):
        page = list(group)
        starts = Counter(round(x) for line in page for x in {line.left, *(r[1] for r in line.runs)})
        ends = Counter(round(line.right) for line in page)
        for line in page:
            yield line, list(_printed(line, starts, ends))


def _printed(line: Line, starts: Counter[int], ends: Counter[int]) -> Iterator[Cell]:
    """A narrow gap parts two cells too if other text of the page begins or ends in line with it."""
    runs, at = [], 0
    for text, left, right, size in line.runs or [(line.text, line.left, line.right, line.size)]:
        if text and (found := line.text.find(text, at)) >= 0:
            runs.append((found, at := found + len(text), left, right, size))
    cuts = [
        after[0]
        for before, after in pairwise(runs)
        if starts[round(after[2])] > 2
        or abs(after[4] - before[4]) > 1
        or (len(runs) == 2 and ends[round(after[3])] > 2)
        if line.text[before[1] : after[0]] and line.text[before[0] : before[1]][1:]
    ]
    whole, first = replace(_cell_of(line), top=line.baseline, bottom=line.baseline), 0
    for number, (start, end) in enumerate(_places(line.text, cuts)):
        while first + 1 < len(runs) and runs[first][1] <= start:
            first += 1
        last = first
        while last + 1 < len(runs) and runs[last + 1][0] < end:
            last += 1
        own = runs[first : last + 1] or [(start, end, line.left, line.right, line.size)]
        yield replace(
            whole.part(start, end),
            left=own[0][2],
            right=own[-1][3],
            size=max(own, key=lambda run: run[1] - run[0])[4],
            links=() if number else line.links,
        )


def _cell_of(line: Line) -> Cell:
    return Cell(
        line.text,
        page=line.page,
        size=line.size or SIZE,
        bolds=line.bolds[:_MOST_RANGES],
        italics=line.italics[:_MOST_RANGES],
        level=line.heading_level or int(line.heading),
        depth=line.list_depth,
    )


def _places(text: str, cuts: list[int]) -> list[tuple[int, int]]:
    """Where the cells of a line are. Icons part them as tabs do, and a bullet keeps its item."""
    marked = list(_ICON.sub("\t", text))
    for cut in cuts:
        marked[cut - 1] = "\t"
    places = [found.span() for found in _BETWEEN_TABS.finditer("".join(marked))]
    if places[1:] and BULLET.fullmatch(text, places[0][0], places[1][0]):
        places[:2] = [(places[0][0], places[1][1])]
    return [(a, b) for a, b in places if any(map(str.isalnum, text[a:b]))]
