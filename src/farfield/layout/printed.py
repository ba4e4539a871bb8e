"""Pages of runs to a document: its lines in reading order, with those in the margins marked."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count, filterfalse, pairwise
from typing import Any
from urllib.parse import unquote

import numpy as np

from farfield.core.document import Document
from farfield.core.layout import LINE, PAGE, Layout
from farfield.layout.columns import columns
from farfield.layout.lines import tidy, words_in_text
from farfield.layout.margins import find_margins
from farfield.layout.page import ASCENT, DESCENT, PIECE, Hyperlink, Page, Run, rows
from farfield.layout.watermarks import find_watermarks

_BROKEN = re.compile(r"-(?<=\S-)(?=\n(\S{1,4}))")
_ADDRESS = re.compile(r"\w[./]\w|://")
_BYTES = f"V{PIECE.itemsize}"  # NumPy joins tables far faster if it does not see their columns
_MEASURES = ("page", "column", "left", "right", "baseline", "indent", "size")

_Line = tuple[list[Run], Run]  # its runs, and the main one of them


def printed(pages: Sequence[Page]) -> Document:
    """Return the document of these pages, which are numbered from 1 and need not all have text."""
    texts: list[str] = []
    measures: list[float] = []
    margins: list[bool] = []
    kept: list[list[_Line]] = []
    numbers = count()
    pages = list(map(_with_marks_aside, pages, find_watermarks(pages)))
    for page, margin in zip(pages, find_margins(pages), strict=True):
        kept.append([])
        for runs, in_margin in _blocks(page, margin):
            column, edge = next(numbers), min([run.left for run in runs])
            for row in rows(runs):
                main, left, right, text = row[0], row[0].left, row[0].right, row[0].text
                if len(row) > 1:
                    main, right = max(row, key=lambda x: len(x.text)), max(x.right for x in row)
                    text = "".join([text, *map(_after, row, row[1:])])
                if text := tidy(text):
                    texts.append(text)
                    margins.append(in_margin)
                    measures += page.number, column, left, right
                    measures += main.baseline, left - edge, main.size
                    kept[-1].append((row, main))
    lines = np.zeros(len(texts), LINE)
    for name, values in zip(_MEASURES, np.fromiter(measures, float).reshape(-1, 7).T, strict=True):
        lines[name] = values.round(1)
    lines["role"][margins] = "margin"
    sheets = np.zeros(max((page.number for page in pages), default=0), PAGE)
    for page in pages:
        sheets[page.number - 1] = page.width, page.height, page.turn, page.recognised
    joined, addresses = _pieces(pages, kept) if texts else ({}, [""])
    text = "\n".join(texts)
    words = words_in_text(text, joined.pop("weight", np.zeros(0, np.int64)), joined)
    layout = Layout("printed", words, lines, sheets, (*addresses,))
    return Document(_with_soft_hyphens(text, layout), layout=layout)


def _with_marks_aside(page: Page, marks: set[Run]) -> Page:
    if not marks:
        return page
    level = tuple(run for run in page.runs if run not in marks)
    return replace(
        page, runs=level, sideways=(*(x for x in page.runs if x in marks), *page.sideways)
    )


def _with_soft_hyphens(text: str, layout: Layout) -> str:
    """Make a hyphen soft where it breaks an address whose link does not have it."""
    if len(layout.addresses) < 2:
        return text

    def mended(broken: re.Match[str]) -> str:
        at = broken.start()
        if not _ADDRESS.search(text[max(at - 300, 0) : at].rpartition(" ")[2]):
            return "-"
        before = text[max(at - 8, 0) : at].split()[-1].lower()
        links = layout.links_in(at - 1, broken.end(1))
        after, targets = broken[1].lower().rstrip(".,;)"), unquote(" ".join(links)).lower()
        added = before + after in targets and f"{before}-{after}" not in targets
        return "\u00ad" if added else "-"

    return _BROKEN.sub(mended, text)


def _blocks(page: Page, margin: set[Run]) -> Iterator[tuple[list[Run], bool]]:
    """The runs of each column in reading order, and whether it is in the margin."""
    aside = list(filter(margin.__contains__, page.runs))
    head = [run for run in aside if run.baseline < page.height / 4]
    foot = [run for run in aside if run.baseline >= page.height / 4]
    body = columns(list(filterfalse(margin.__contains__, page.runs)))
    parts = [(head, True), *((column, False) for column in body), (foot, True)]
    return (part for part in [*parts, *(([run], True) for run in page.sideways)] if part[0])


def _after(before: Run, run: Run) -> str:
    """A run's text, behind what stands for the gap before it."""
    ems = (run.left - before.right) / max(before.size, run.size)
    return ("\t" if ems > 1.5 else " " if ems > 0.12 or ems < -1 else "") + run.text


def _pieces(pages: Sequence[Page], lines: list[list[_Line]]) -> tuple[dict[str, Any], list[str]]:
    """The columns of all pieces in the order of each page's lines, and where their links lead."""
    stretches, bounds, before = list[float](), [0], 0
    for page, own_lines in zip(pages, lines, strict=True):
        for row, main in own_lines:
            for run in row:
                apart = run is not row[0]
                for first, end in run.pieces:
                    stretches += before + first, end - first, main.size, main.baseline, apart
                    apart = False
        bounds.append(len(stretches) // 5)
        before += len(page.pieces)
    table = np.fromiter(stretches, float).reshape(-1, 5).T
    (firsts, counts), (sizes, baselines) = table[:2].astype(np.int64), table[2:4]
    owner, begins = np.repeat(np.arange(len(counts)), counts), counts.cumsum() - counts
    own = np.concatenate([page.pieces.view(_BYTES) for page in pages]).view(PIECE)
    own = own.take(np.arange(len(owner)) + (firsts - begins)[owner])
    size, baseline, level = own["size"].copy(), own["baseline"].copy(), ~own["sideways"]
    found = {name: own[name] for name in ("weight", "size", "font", "bold", "italic")}
    found |= {
        "left": own["left"] * level,
        "right": own["right"] * level,
        "top": (baseline - ASCENT * size) * level,
        "bottom": (baseline + DESCENT * size) * level,
        # A superscript is smaller than its line, and stands higher.
        "raised": (size < 0.95 * sizes[owner]) & (baseline < (baselines - 0.15 * sizes)[owner]),
        "apart": np.zeros(len(own), bool),
        "link": np.zeros(len(own), np.int32),
    }
    found["apart"][begins] = table[4]
    height, addresses = np.where(level, (baselines - sizes / 3)[owner], np.nan), {"": 0}
    places = pairwise(np.append(begins, len(own))[bounds].tolist())
    for page, (first, end) in zip(pages, places, strict=True):
        if page.links and first < end:
            sides = (x[first:end] for x in (found["left"], found["right"], height, found["link"]))
            _link(page.links, addresses, *sides)
    return found, list(addresses)


def _link(
    links: Sequence[Hyperlink],
    addresses: dict[str, int],
    left: Any,
    right: Any,
    height: Any,
    found: Any,
) -> None:
    """Set in `found` the number of each piece's address, given those of one page."""
    on_icons = []
    for link in links:
        row = ((link.top < height) & (height < link.bottom)).nonzero()[0]
        a, b = left[row], right[row]
        overlap = np.minimum(b, link.right) - np.maximum(a, link.left)
        under = row[overlap > np.minimum(b - a, link.right - link.left) / 2]
        found[under] = addresses.setdefault(link.target, len(addresses))
        if not len(under):
            on_icons.append((link, row))
    # A link on an icon goes to the nearest word of its row that has none.
    for link, row in on_icons:
        if len(free := row[found[row] == 0]):
            apart = np.maximum(left[free] - link.right, link.left - right[free])
            found[free[apart.argmin()]] = addresses[link.target]
