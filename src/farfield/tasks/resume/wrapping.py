"""Printed lines to paragraphs. A small CRF labels each cell `wrapped`, `item` or `text`.

A wrapped cell goes on with the cell above it. An item begins an item of a list, whose bullet many
PDFs draw as a shape.
"""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import accumulate

from farfield.core.document import Document
from farfield.core.excerpts import Piece, excerpt, matched
from farfield.layout.joining import Joiner
from farfield.tasks.resume.cell_views import cues, dated, form, is_dated, kinds, unbulleted
from farfield.tasks.resume.cells import Cell
from farfield.tasks.resume.dates import ORDINAL_DAY, periods
from farfield.tasks.resume.headings import BULLET, section_named
from farfield.tasks.resume.layout import Features, add_views, bucket, cells_in
from farfield.tasks.resume.layout_views import compared, look_of

WRAPPED, ITEM, TEXT = "wrapped", "item", "text"
TEMPLATES = (
    "bias@1",
    "resume-form@2",
    "resume-cues@2",
    "resume-dated@2",
    "resume-heading@2",
    "cell-style@1",
    "cell-size@1",
    "cell-row@1",
    "cell-fit@1",
    "cell-step@1",
    "cell-joint@1",
    "cell-upper@1",
    "cell-retyped@1",
    "cell-whole@1",
    "cell-fit@1 & cell-width@1",
    "cell-fit@1 & cell-joint@1",
    "cell-fit@1 & cell-slack@1",
    "cell-fit@1 & cell-retyped@1 & cell-step@1",
    "cell-slack@1 & cell-width@1",
    "cell-upper@1 & cell-hang@1",
    "cell-upper@1 & resume-cues@2",
    "cell-hang@1 & cell-step@1",
    "cell-hang@1 & resume-form@2",
    "cell-joint@1 & cell-width@1",
    "cell-inset@1 & resume-form@2",
    "cell-inset@1 & cell-hang@1 & cell-style@1",
    "resume-cues@2 & resume-cues@2[1]",
    "resume-heading@2[-1]",
    "resume-cues@2[-1] & resume-cues@2",
    "resume-opening@2",
    "cell-measure@1",
    "cell-measure@1 & cell-fit@1",
    "cell-measure@1 & cell-joint@1",
    "cell-peers@1",
    "cell-peers@1 & cell-inset@1",
    "cell-peers@1 & resume-cues@2",
    "cell-peers@1 & cell-inset@1 & cell-style@1",
    "cell-joint@1 & cell-row@1 & resume-dated@2",
    "cell-over-range@1 & cell-style@1",
    "cell-over-range@1 & cell-inset@1",
    "cell-mark@1",
)

_LOOK_BACK, _HEAD_CELLS = 8, 5
_SIGN = re.compile(r"^(?:[-*]|[^\w\s] )")
_CUT_ADDRESS = re.compile(r"(?:\w@|www\.|://|\w\.\w{2,3}/)\S*$")


def cells_above(cells: Sequence[Cell]) -> list[int | None]:
    """Return for each cell the nearest one over it in an earlier row, which it may go on with."""
    found: list[int | None] = []
    row = 0
    for at, cell in enumerate(cells):
        row = row if cell.beside else at
        earlier = range(row - 1, max(row - _LOOK_BACK, 0) - 1, -1)
        found.append(next((k for k in earlier if _is_over(cells[k], cell)), None))
    return found


def _is_over(upper: Cell, cell: Cell) -> bool:
    if not cell.page:
        return not upper.beside and not cell.beside
    overlap = min(upper.right, cell.right) - max(upper.left, cell.left)
    narrower = min(upper.right - upper.left, cell.right - cell.left)
    return (
        upper.sidebar == cell.sidebar
        and overlap > 0.4 * narrower
        and upper.left
        < cell.right - (0.5 * (cell.right - cell.left) if upper.beside and not cell.beside else 0)
    )


def _against_above(cells: Sequence[Cell]) -> Features:
    found: Features = defaultdict(list)
    # The right edge of a column shows in the longest lines that begin where a line does.
    rights, edges = defaultdict(list), defaultdict[bool, float](float)
    for cell in cells:
        edges[cell.sidebar] = max(edges[cell.sidebar], cell.right)
        for band in (-1, 0, 1):
            rights[cell.sidebar, cell.left // 20 + band].append(cell.right)
    for ends in rights.values():
        ends.sort()
    bullets, base = any(BULLET.match(cell.text) for cell in cells), cells[0]
    for cell, above in zip(cells, cells_above(cells), strict=True):
        inset = cell.left - base.left
        if not cell.beside and not 3 < inset < 45:
            base = cell
        found["inset"].append(f"{3 < inset < 45} {bullets} {bool(cell.page)} {cell.depth}")
        upper = cell if above is None else cells[above]
        ends = rights[upper.sidebar, upper.left // 20]
        after = cells[above + 1] if above is not None else cell
        edge = min(ends[-1], after.left) if after.beside and cell.page else ends[-1]
        values = _relation(upper, cell, edge, edges[upper.sidebar], ends)
        for name, value in values.items():
            found[name].append("none" if above is None or not upper.right else value)
    return found


def _relation(
    upper: Cell, cell: Cell, edge: float, far: float, ends: list[float]
) -> dict[str, str]:
    first, last = cell.text[:60].split()[0], upper.text[-60:].split()[-1]
    letter = max(upper.right - upper.left, 1) / len(upper.text)
    end = upper.right + letter * (len(first) + 1)
    full = len(ends) - bisect_left(ends, ends[-1] - 8 * letter)
    ending = kinds(last)[-1]
    ending = ending if len(ending) == 1 or ending in ("link", "small", "month") else "word"
    start = "small" if first[0].islower() else "capital" if first[0].isupper() else kinds(first)[0]
    tail, head = upper.text[-30:], cell.text[:30]
    dates = [p for p in periods(f"{tail} {head}") if p.start() < len(tail) < p.end() - 1]
    heading = len(upper.text) < 30 and section_named(f"{upper.text} {cell.text[:40]}")
    step = (cell.top - upper.bottom) / cell.size
    is_heading, is_address = bool(heading and heading.sure), bool(_CUT_ADDRESS.search(last))
    level = upper.level or cell.level > 0
    same_style = upper.style_at(len(upper.text) - 2) == cell.style_at(1)
    return {
        "fit": f"{bucket((edge - end) / letter, -3, 0, 3, 8, 20)} {min(full, 3)}",
        "slack": bucket((far - end) / letter, 0, 5, 15, 40),
        "width": f"{bucket(len(upper.text), 12, 20, 32, 50, 70, 150)} {bool(cell.page)}",
        "step": "page" if cell.page != upper.page else bucket(step, 1.1, 1.25, 1.45, 1.7, 1.9, 2.3),
        "joint": f"{ending} {start}",
        "upper": f"{form(upper.text)} {cues(upper.text)[:1] in '@DUK'} {cell.sidebar}",
        "hang": f"{bucket(cell.left - upper.left, -20, -1.5, 1.5, 22)} {bool(cell.page)}",
        "retyped": f"{compared(cell.size, upper.size)} {same_style} {level}",
        "whole": f"{bool(dates)} {is_heading} {is_address} "
        f"{tail.count('(') > tail.count(')')} {look_of(upper) == look_of(cell)}",
    }


add_views(
    ("fit", "slack", "width", "step", "joint", "upper", "hang", "retyped", "whole", "inset"),
    _against_above,
)


def _among_peers(cells: Sequence[Cell]) -> Features:
    """What else begins where a cell does, and whether its first sign begins other cells too."""
    peers: dict[int, list[str]] = defaultdict(list)
    marks = [cell.text[0] if cell.text[1:2] == " " else "" for cell in cells]
    for cell in cells:
        peers[round(cell.left / 3)].append(cell.text)
    described = {
        left: f"{any(map(is_dated, texts))} {any(map(BULLET.match, texts))} "
        + bucket(sum(len(text) > 50 for text in texts) / len(texts), 0.01, 0.3, 0.6)
        for left, texts in peers.items()
    }
    # Text is not wrapped at 40 characters. Its longest lines are just short.
    longest = bucket(max(len(cell.text) for cell in cells), 45, 60, 75, 110, 140)
    counts = Counter(zip(marks, (round(cell.left) for cell in cells), strict=True))
    return {
        "peers": [described[round(cell.left / 3)] for cell in cells],
        "over-range": [_over_range(cells[at : at + _HEAD_CELLS]) for at in range(len(cells))],
        "measure": [f"{longest} {bool(cell.page)}" for cell in cells],
        "mark": [
            mark and f"{min(counts[mark, round(cell.left)], 3)} {cell.text[2:3].isupper()}"
            for mark, cell in zip(marks, cells, strict=True)
        ],
    }


def _over_range(cells: Sequence[Cell]) -> str:
    """Whether the first cell heads an entry: short lines in line with it lead to its dates."""
    for cell in cells:
        if cues(cell.text).endswith("p") or (
            not cell.beside and abs(cell.left - cells[0].left) > 3
        ):
            break
        if dated(cell.text) == "range alone":
            return "yes"
    return "no"


add_views(("peers", "over-range", "measure", "mark"), _among_peers)


def paragraphs(document: Document) -> Document:
    """Return a document of labelled cells with the wrapped ones joined, and items bulleted."""
    starts = cells_in(document).starts
    labels = [TEXT] * len(starts)
    for span in document.spans:
        first, end = bisect_left(starts, span.start), bisect_left(starts, span.end)
        labels[first:end] = [span.label] * (end - first)
    return joined_runs(document, labels)


def joined_runs(document: Document, labels: Sequence[str]) -> Document:
    """Return each paragraph as a cell. It begins a row if the cells left of it have moved up."""
    cells, pieces, row = cells_in(document).cells, list[Piece](), None
    rows = list(accumulate(not cell.beside for cell in cells))
    joiner = Joiner([cell.text for cell in cells], typed=not any(cell.page for cell in cells))
    for run in runs(cells, labels):
        own = [cells[at] for at in run]
        pieces.append("\t" if own[0].beside and rows[run[0]] == row else "\n")
        text = joiner.join([cell.text for cell in own]) if own[1:] else own[0].text
        item = unbulleted(text) if BULLET.match(text) else _SIGN.sub("", text)
        places = [(cell.start, cell.end) for cell in own]
        if item and (labels[run[0]] == ITEM or BULLET.match(text)) and not ORDINAL_DAY.match(text):
            # Every kind of bullet becomes "•".
            start, item_start = own[0].start, own[0].start + len(text) - len(item)
            pieces += [(start, start + 1, "•") if start < item_start else "•", " "]
            places[0] = item_start, own[0].end
            text = item
        pieces += matched(document.text, places, text)
        row = rows[run[0]]
    return excerpt(document, [*pieces[1:], "\n" if pieces else ""])


def runs(cells: Sequence[Cell], labels: Sequence[str]) -> list[list[int]]:
    """Return the cells of each paragraph, in the order of their first cells."""
    found: list[list[int]] = []
    open_runs: dict[int | None, list[int]] = {}
    for at, above in enumerate(cells_above(cells)):
        if labels[at] != WRAPPED or above not in open_runs:
            found.append([])
        open_runs[at] = open_runs.pop(above) if found[-1] else found[-1]
        open_runs[at].append(at)
    return found
