"""The reading order of a printed résumé.

The PDF reader takes any text beside other text for a column. In a résumé such text is either a
sidebar, which is read by itself through all the pages, or dates and places, which are read with
the lines that they stand on.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise, starmap

from farfield.tasks.resume.cell_views import is_dated
from farfield.tasks.resume.cells import Cell
from farfield.tasks.resume.dates import DURATION, periods
from farfield.tasks.resume.headings import loosely_named

_Column = list[Cell]
# Where it is, whether the sidebar is at its left, and a baseline that it passes.
_Gutter = tuple[float, bool, float]
_EDGES = 12  # how many of the commonest left edges are tried as gutters
_CONTACT_LINES = 14
_EMAIL = re.compile(r"\w@\w")


def in_reading_order(lines: Iterable[tuple[int, int, list[Cell]]]) -> list[Cell]:
    """Return the cells of `printed_cells`, with the sidebar last."""
    main: list[Cell] = []
    sidebar: list[Cell] = []
    gutter = None
    for _, page in groupby(lines, lambda line: line[0]):
        groups = groupby(page, lambda line: line[1])
        columns = [[cell for *_, cells in group for cell in cells] for _, group in groups]
        columns = [column for column in columns if column]
        pairs = [(a, b) for a, b in pairwise(columns) if _are_columns(a, b)]
        cells = [cell for column in columns for cell in column]
        found = _between_headings(cells) or next(filter(None, starmap(_gutter, pairs)), None)
        gutter = found or gutter
        beside = _beside(cells, *gutter[:2], found and found[2]) if gutter else set()
        # Two columns of equal rank are read one after the other.
        places = {
            id(cell): (min(x.top for x in a + b), side)
            for a, b in pairs
            if not any(id(cell) in beside for cell in a + b)
            for side, column in enumerate((a, b))
            for cell in column
        }
        main += _in_rows([cell for cell in cells if id(cell) not in beside], places)
        sidebar += _in_rows([replace(x, sidebar=True) for x in cells if id(x) in beside], {})
    return main + sidebar


def name_first(cells: list[Cell]) -> list[Cell]:
    """Of a first sidebar and the text beside it, put first the one that has the largest type."""
    parts = [list(part) for _, part in groupby(cells, lambda cell: cell.sidebar)]
    sizes = [max(cell.size for cell in part) for part in parts]
    if sizes and sizes.index(max(sizes)) == 1:
        parts[:2] = parts[1], parts[0]
    return [cell for part in parts for cell in part]


def _are_columns(left: _Column, right: _Column) -> bool:
    """Whether they stand side by side, and neither is notes on the other's lines."""
    if max(cell.right for cell in left) > min(cell.left for cell in right):
        return False
    level = max(left[0].top, right[0].top) <= min(left[-1].top, right[-1].top)
    # A name and its details may stand above a column of headings.
    beside = [cell.text for cell in left if cell.top > right[0].top - 3]
    if beside[1:] and all(map(_is_heading, beside)):
        return False
    return level and not _is_notes(left, right) and not _is_notes(right, left)


def _is_notes(column: _Column, other: _Column) -> bool:
    """Whether it is mostly dates and headings, or has dates that stand on the other's lines."""
    lines = {round(cell.top) + step for cell in other for step in range(-2, 3)}
    level = [round(x.top) in lines for x in column if len(x.text) < 45 and periods(x.text)]
    if len(level) >= 0.15 * len(column) and sum(level) >= 0.75 * len(level):
        return True
    short = [cell.text for cell in column if len(cell.text) < 45]
    dated = sum(bool(periods(text) or DURATION.fullmatch(text)) for text in short)
    headings = sum(_is_heading(text) for text in short)
    if headings > 0.3 * len(column) and not any(_is_heading(cell.text) for cell in other):
        return True
    if headings and len(column) > 8:
        return dated + headings >= 0.6 * len(column)
    return len(column) < 2 or dated >= 0.3 * len(column) or dated + headings > 0.5 * len(column)


def _is_heading(text: str) -> bool:
    heading = loosely_named(text)
    return heading is not None and heading.sure


def _between_headings(cells: list[Cell]) -> _Gutter | None:
    """The tallest white strip with headings on both sides, in whatever order they were drawn."""
    headings = [cell for cell in cells if _is_heading(cell.text)]
    edges = [x for x, _ in Counter(int(cell.left) for cell in cells).most_common(_EDGES)]
    found = []
    # A sidebar that is centred or flush right has no edge of its own on the side of the gutter.
    edges += [x + 5 for x, _ in Counter(int(cell.right) for cell in cells).most_common(3)]
    for x in {*edges, *(int(cell.left) for cell in headings[:_EDGES])}:
        across = sorted(cell.top for cell in cells if cell.left < x - 3 < cell.right)
        bands: dict[int, tuple[_Column, _Column]] = {}
        for cell in sorted(cells, key=lambda cell: cell.top):
            if cell.top not in across[bisect_left(across, cell.top) :][:1]:
                band = bands.setdefault(bisect_left(across, cell.top), ([], []))
                band[cell.left >= x - 3].append(cell)
        for left, right in bands.values():
            if min(len(left), len(right)) >= 3 and _stand_alone(left, right):
                spare = max(y.right for y in right) - x - (x - min(y.left for y in left))
                is_left = x < 260 or spare > -20
                height = len({round(cell.top) for cell in left + right})
                # Of two strips that are as tall, the other may part the text from its dates.
                sure = min(len(_signs_of_sections(side)) for side in (left, right))
                level = _signs_of_sections(left if is_left else right)[0].top
                found.append((height, sure, x - 3, is_left, level))
    return max(found)[2:] if found else None


def _signs_of_sections(column: _Column) -> _Column:
    """Its headings. Contact details need none, unless they stand among dates."""
    headings = [cell for cell in column if _is_heading(cell.text)]
    if headings or any(is_dated(cell.text) and len(cell.text) < 20 for cell in column[:3]):
        return headings
    top = column[:_CONTACT_LINES]
    addresses = (cell for cell in top if _EMAIL.search(cell.text))
    return [cell for cell in addresses if sum(_are_flush(cell, x) for x in top) > 2][:1]


def _are_flush(cell: Cell, other: Cell) -> bool:
    """Whether they begin, end or have their middles in line."""
    left, right = cell.left - other.left, cell.right - other.right
    return min(abs(left), abs(right), abs(left + right) / 2) < 1.5


def _stand_alone(left: _Column, right: _Column) -> bool:
    """Whether each has sections of its own."""
    signs = [_signs_of_sections(side) for side in (left, right)]
    if not all(signs) or not any(_is_heading(own[0].text) for own in signs):
        return False
    # A job's subheadings stand beside a column of headings, but in smaller type.
    outer, inner = (max(cell.size for cell in own) for own in signs)
    rest = sum(not _is_heading(cell.text) and not is_dated(cell.text) for cell in left)
    if rest < 2 * len(signs[0]) and inner <= 0.8 * outer:
        return False
    # However many dates it has, a column is not notes on one that has the jobs' heading itself.
    has_jobs = "experience" in _sections(right) - _sections(left) and len(signs[0]) > 1
    # Nor are two columns whose first headings stand on one line, in one size.
    a, b = (own[0] for own in signs)
    abreast = b is right[0] and abs(a.top - b.top) < 2 and a.size == b.size
    abreast &= _is_heading(a.text) and _is_heading(b.text) and rest >= 2 * len(signs[0])
    return has_jobs or abreast or _are_columns(left, right)


def _sections(column: _Column) -> set[str]:
    return {own.section for cell in column if (own := loosely_named(cell.text)) and own.sure}


def _gutter(left: _Column, right: _Column) -> _Gutter | None:
    """The gutter between two columns, if one of them is a sidebar."""
    widths = [max(x.right for x in side) - min(x.left for x in side) for side in (left, right)]
    middle = (max(x.right for x in left) + min(x.left for x in right)) / 2
    start = min(x.left for x in right)
    is_left = start < 260 or (start < 330 and widths[0] < 0.7 * widths[1])
    narrow = left if is_left else right
    if not is_left and start < 330 and widths[1] > 0.7 * widths[0]:
        return None
    if len(narrow) < 12 and not _sections(narrow):
        return None
    # A column of dates, or of nothing else, may hold the headings of the text beside it.
    headed = _sections(left), _sections(right)
    if is_left and "experience" in headed[0] and "education" not in headed[1] - headed[0]:
        return None
    if is_left and headed[0] and not headed[1] and any(is_dated(cell.text) for cell in left):
        return None
    return max(middle, start - 6), is_left, narrow[len(narrow) // 2].top


def _beside(cells: list[Cell], gutter: float, is_left: bool, level: float | None) -> set[int]:
    """The sidebar's cells. On a later page it goes on if nothing crosses the gutter."""
    across = [cell.top for cell in cells if cell.left < gutter < cell.right]
    own = [cell for cell in cells if (cell.right <= gutter if is_left else cell.left >= gutter)]
    if level is None:
        return set() if across else set(map(id, own))
    top = max((y for y in across if y < level), default=-1.0)
    bottom = min((y for y in across if y > level), default=float("inf"))
    # Dates above the sidebar's first heading belong to the lines beside them.
    first = min((x.top for x in own if top < x.top and _is_heading(x.text)), default=top)
    dates = [x.top for x in own if top < x.top < first and is_dated(x.text)]
    top = first - 1 if dates and top > 0 else top
    return {id(cell) for cell in own if top < cell.top < bottom}


def _in_rows(cells: list[Cell], places: dict[int, tuple[float, int]]) -> Iterator[Cell]:
    rows: list[list[Cell]] = []
    for cell in sorted(cells, key=lambda x: (*places.get(id(x), (x.top, 0)), x.top)):
        first = rows[-1][0] if rows else cell
        small, large = sorted((first.size, cell.size))
        level = abs(cell.top - first.top) < min(0.5 * large, 0.8 * small)
        if rows and level and places.get(id(first)) == places.get(id(cell)):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    for row in rows:
        for number, cell in enumerate(sorted(row, key=lambda cell: cell.left)):
            yield replace(cell, beside=number > 0)
