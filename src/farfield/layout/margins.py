"""Tell a page's furniture from its body: running heads and feet, page and line numbers."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import filterfalse, pairwise
from operator import attrgetter

from farfield.layout.page import Page, Run, rows

_DEPTH = 5  # rows at the top or bottom that can be furniture
_ZONE = 0.2  # the share of the page's height that they lie in
_DIGITS = 6  # of a page's or a line's number, at the most
_STEPS = (1, 5)  # from one printed line number to the next
_LABEL_GAP = 3  # ems from an entry's number to its text, at the most
_OPENING = 0.75  # the share of a list's entries that begin with no small letter, at the least
_NUMBER = re.compile(rf"\d{{1,{_DIGITS}}}")
_PAGE_NUMBER = re.compile(
    r"(?:(?:page|seite|p[aá]gina|p\.)\s*)?[-–—(]?\s*(?:\d{1,3}|[ivx]{1,5})\s*[-–—)]?"
    r"(?:\s*(?:of|von|de|sur|di|/)\s*\d{1,4})?",
    re.I,
)

_Row = list[Run]


def find_margins(pages: Sequence[Page]) -> list[set[Run]]:
    """For each page, the runs that are not part of its body."""
    outside = list(map(_outside, pages))
    numbers = _line_numbers(pages, outside), _numbers_aside(pages, outside)
    margins = list(map(set.union, *numbers))
    edges = []
    for index, page in enumerate(pages):
        found = rows(filterfalse(margins[index].__contains__, page.runs))
        edges += [_Edge(page, found, top=True), _Edge(page, found[::-1], top=False)]
    seen: defaultdict[tuple[str, bool], list[tuple[int, float]]] = defaultdict(list)
    for edge in edges:
        for row, keys in zip(edge.rows, edge.keys, strict=True):
            for key in keys:
                seen[key, edge.top].append((edge.page.number, row[0].baseline))
    depths = [edge.repeated_depth(seen) for edge in edges]
    levels = Counter(
        (edge.top, round(row[0].baseline))
        for edge, depth in zip(edges, depths, strict=True)
        for row in edge.rows[:depth]
    )
    for index, (edge, depth) in enumerate(zip(edges, depths, strict=True)):
        for row in edge.rows[: depth or edge.lone_depth(levels)]:
            margins[index // 2].update(row)
    return margins


class _Edge:
    """The outermost rows at the top or the bottom of a page, from the outside in."""

    def __init__(self, page: Page, inward: list[_Row], *, top: bool) -> None:
        self.page, self.top, self._inward = page, top, inward
        self.rows = [
            row
            for row in inward[:_DEPTH]
            if (row[0].baseline if top else page.height - row[0].baseline) < _ZONE * page.height
        ]
        self.keys = [list(head_keys(_text(row), page.number)) for row in self.rows]

    def repeated_depth(self, seen: dict[tuple[str, bool], list[tuple[int, float]]]) -> int:
        """How many rows stand apart from the body and mostly recur at this height."""
        depth = repeats = 0
        for number, row in enumerate(self.rows, 1):
            recurs = any(
                page != self.page.number and abs(baseline - row[0].baseline) < 4
                for key in self.keys[number - 1]
                for page, baseline in seen[key, self.top]
            )
            repeats += recurs
            if recurs and (repeats == number or (2 * repeats >= number and self._apart(number))):
                depth = number
        return depth

    def lone_depth(self, levels: Counter[tuple[bool, int]]) -> int:
        """1 for a page number, or for a head that is set where other pages have theirs."""
        if not self.rows or not self._apart(1):
            return 0
        level = round(self.rows[0][0].baseline)
        usual = sum(levels[self.top, level + step] for step in (-1, 0, 1)) >= 2
        return int(usual or bool(_PAGE_NUMBER.fullmatch(_text(self.rows[0]))))

    def _apart(self, depth: int) -> bool:
        if depth == len(self._inward):
            return True
        outer, inner = self._inward[depth - 1][0], self._inward[depth][0]
        return abs(outer.baseline - inner.baseline) > 1.7 * min(outer.size, inner.size)


def _text(row: _Row) -> str:
    return " ".join(run.text for run in row)


def head_keys(text: str, page: int) -> Iterator[str]:
    """What a running head has in common with its fellows: all but a number that counts pages."""
    text = text[:300]
    yield text.replace(" ", "")
    for number in _NUMBER.finditer(text):
        # The page number changes sides from page to page.
        rest = (text[: number.start()] + text[number.end() :]).replace(" ", "")
        yield f"{rest}\n{int(number[0]) - page}"


def _numbers_aside(pages: Sequence[Page], outside: list[list[Run]]) -> list[set[Run]]:
    """Page numbers that are set beside the text, not above or below it."""
    spots = [
        {run: (int(run.text) - page.number, round(run.baseline)) for run in own}
        for page, own in zip(pages, outside, strict=True)
    ]
    counts = Counter(spot for found in spots for spot in set(found.values()))
    least = max(2, 0.4 * len(pages))
    return [{run for run, spot in found.items() if counts[spot] >= least} for found in spots]


def _line_numbers(pages: Sequence[Page], outside: list[list[Run]]) -> list[set[Run]]:
    """A manuscript's line numbers: they count up evenly, outside the text, on most pages."""
    found = list(map(_counting, pages, outside))
    if 2 * sum(map(bool, found)) < len(pages) and sum(map(bool, found)) < 3:
        return [set() for _ in pages]
    # A list's numbers stand before whole items, line numbers in the middle of sentences too.
    beside = [
        next((run.text for run in row if run not in numbers), "A")
        for page, numbers in zip(pages, found, strict=True)
        for row in rows(page.runs)
        if numbers.intersection(row)
    ]
    if sum(text[0].islower() for text in beside) <= 0.12 * len(beside):
        return [set() for _ in pages]
    found = [own - _list_numbers(page, own) for page, own in zip(pages, found, strict=True)]
    places = {round(x) for numbers in found for run in numbers for x in (run.left, run.right)}
    for at, (page, own) in enumerate(zip(pages, outside, strict=True)):
        if not found[at]:
            placed = {run for run in own if places & {round(run.left), round(run.right)}}
            found[at] = placed - _list_numbers(page, placed)
    return found


def _list_numbers(page: Page, numbers: set[Run]) -> set[Run]:
    """Those beside a page's line numbers that open entries or notes, in a column of their own."""
    columns: list[list[Run]] = []
    for run in sorted(numbers, key=attrgetter("left")):
        if not columns or run.left > columns[-1][-1].right:
            columns.append([])
        columns[-1].append(run)
    if len(columns) < 2:
        return set()
    main = max(columns, key=lambda column: (_lines_counted(column), len(column)))
    opening = {
        number
        for row in rows(page.runs)
        for number, after in pairwise(row)
        if after not in numbers
        and after.left - number.right < _LABEL_GAP * after.size
        and not after.text[0].islower()
    }
    return {
        run
        for column in columns
        if len(opening.intersection(column)) >= _OPENING * len(column)
        and not _count_together(column, main)
        for run in column
    }


def _count_together(column: list[Run], other: list[Run]) -> bool:
    """Whether one column of numbers goes on from the other, or repeats it at the same heights."""
    levels = {run.text: run for run in other}
    if all(run.text in levels and run.level_with(levels[run.text]) for run in column):
        return True
    first, second = sorted(sorted(int(run.text) for run in own) for own in (column, other))
    return second[0] - first[-1] in _STEPS


def _outside(page: Page) -> list[Run]:
    """The bare numbers that have no prose above or below them."""
    prose = [
        run for run in page.runs if len(run.text) > 20 and 0.1 < run.baseline / page.height < 0.9
    ]
    return [
        number
        for number in page.runs
        if number.text.isdecimal()
        and len(number.text) <= _DIGITS
        and sum(run.left < number.right and number.left < run.right for run in prose)
        <= len(prose) // 10
    ]


def _counting(page: Page, outside: list[Run]) -> set[Run]:
    counted = _lines_counted(outside)
    return set(outside) if counted and 2 * counted >= len(rows(page.runs)) else set()


def _lines_counted(numbers: list[Run]) -> int:
    """How many lines the numbers count, if they go up by one or by five, and otherwise 0."""
    values = sorted({int(run.text) for run in numbers})
    steps = Counter(after - before for before, after in pairwise(values))
    step, times = steps.most_common(1)[0] if steps else (0, 0)
    return times * step if step in _STEPS and times >= 3 else 0
