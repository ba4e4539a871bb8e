"""The paper's text as it is read: each passage joined across lines, columns, pages and floats."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from farfield.core.characters import code_points, text_of
from farfield.core.document import Document
from farfield.core.excerpts import Piece
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.parts import Part
from farfield.tasks.paper import blocks, lines
from farfield.tasks.paper.blocks import Block, Place
from farfield.tasks.paper.columns import before

# The key, in the excerpt's meta, of its passages.
PASSAGES = "farfield passages"
RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"

_ROW_BY_ROW = (lines.TABLE, lines.FORMULA, lines.FIGURE)
LEFT_OUT = (lines.AUTHORS, lines.AFFILIATION, lines.KEYWORDS, lines.FRONT, lines.CONTENTS)
_RAISED = np.arange(0x2213, dtype=np.uint32)
_RAISED[code_points("0123456789+-‐‑–—−")] = code_points(RAISED_DIGITS + "⁺⁻⁻⁻⁻⁻⁻")
_SENTENCE_END = re.compile(
    rf"(?:[.?!][\"'”’)\]]*(?: ?[{RAISED_DIGITS}][{RAISED_DIGITS},⁻]*|\[\d[\d, –-]*\])?"
    r"(?= +[\"'“‘(\[¿]?(?:[^\W\d_a-zà-öø-ÿа-я]|[a-z]\w{0,2}[A-Z]|\d+ [a-z]))|[。？！][”」]?)"
)
_BARE_STOP = re.compile(r"\.(?![\"'”’)])")
_ABBREVIATED = re.compile(
    r"(?:\b(?:[A-Z]|al|[Ff]igs?|[Ee]qs?|[Rr]efs?|Tabs?|Sect?|[Nn]os?|[Vv]ol|pp?|vs|cf|ca|approx|spp?"
    r"|Dr|Prof|Mrs?|Ms|St|Inc|Co|Ltd|Suppl|viz|resp|[Vv]gl|bzw|Abb|Nr)|\b\w\. ?\w|^\d+)\Z"
)


class Passage(NamedTuple):
    """A block, or a paragraph of several. `role` is a heading's class or a marked note's number."""

    label: str
    start: int
    end: int
    role: str = ""


@dataclass(frozen=True)
class Prose(Part):
    """Raised figures are spelt with the characters for those, so that 10⁶ is not read as 106."""

    def cut(self, analysis: Analysis) -> list[Document]:
        source, passages, rows, at = analysis.source, [], [], 0
        whole = _joined_blocks(analysis)
        joined = blocks.joined(analysis, (x for x, _ in whole if x.label not in _ROW_BY_ROW))
        for block, role in whole:
            if block.label in _ROW_BY_ROW:
                rows.append(list(_row_by_row(source, block)))
            else:
                rows.append(next(joined))
            length = sum(len(x) if isinstance(x, str) else x[1] - x[0] for x in rows[-1])
            passages.append(Passage(block.label, at, at + length, role))
            at += length + 1
        found = blocks.one_a_line(source, rows)
        return [replace(found, text=with_raised(found), meta={PASSAGES: passages})]


PROSE = Prose()


def _joined_blocks(analysis: Analysis) -> list[tuple[Block, str]]:
    roles = blocks.classes_of(analysis, blocks.HEADINGS)
    breaks = blocks.classes_of(analysis, blocks.BREAKS)
    found: list[tuple[Block, str]] = []
    latest: dict[str, Block] = {}
    for number, block in enumerate(blocks.blocks_of(analysis)):
        if breaks.get(number) == blocks.RESUMES:
            latest[block.label].places.extend(block.places)
        elif found and block.label == found[-1][0].label == lines.FORMULA:
            found[-1][0].places.extend(block.places)  # its number, or its next line
        elif block.label not in LEFT_OUT:
            found.append((block, roles.get(number, "")))
            latest[block.label] = block
    notes = blocks.marked_notes(analysis.source)
    return [*found, *((block, number) for (_, number), block in notes.items())]


def _row_by_row(source: Document, block: Block) -> Iterator[Piece]:
    """A tab parts two cells. Where a file marks its tables, each cell is a line of its own."""
    places = block.places
    cells, gaps = [(0, 0, 0)] * len(places), _narrow_gaps(source, block)
    if source.layout is not None and source.layout.medium == "flowed":
        own = source.layout.lines[source.layout.words_at([start for start, _ in places])["line"]]
        cells = own[["table", "row", "cell"]].tolist()
    for at, ((start, end), (table, row, cell)) in enumerate(zip(places, cells, strict=True)):
        if at and table and cells[at - 1][:2] == (table, row):
            yield "\t" * (cell - cells[at - 1][2]) or " "
        else:
            yield ("\n" if at else "") + "\t" * (cell - 1)
        for gap in gaps[bisect_left(gaps, start) : bisect_left(gaps, end)]:
            yield from ((start, gap), "\t")
            start = gap + 1
        yield start, end


def _narrow_gaps(source: Document, block: Block) -> list[int]:
    """The spaces that part cells: no row of the table has a word there, and one has a tab."""
    layout, start, end = source.layout, block.places[0][0], block.places[-1][1]
    if block.label != lines.TABLE or layout is None or layout.medium != "printed":
        return []
    words = layout.words_in(start, end)
    order = words["left"].argsort()
    lefts = words["left"][order][1:]
    edges = lefts[lefts > np.maximum.accumulate(words["right"][order])[:-1] + 1]
    columns = edges.searchsorted(words["left"], "right")
    signs = code_points(source.text[start:end])[(words["start"] - start - 1).clip(0)]
    steps = columns > before(columns)
    is_cut = steps & (signs == ord(" ")) & np.isin(columns, columns[steps & (signs == ord("\t"))])
    return list((words["start"][is_cut] - 1).tolist())


def with_raised(document: Document) -> str:
    if document.layout is None or not (raised := document.layout.words["raised"]).any():
        return document.text
    codes, words = code_points(document.text).copy(), document.layout.words[raised]
    edges = np.bincount(words["start"], minlength=len(codes) + 1)
    edges -= np.bincount(words["end"], minlength=len(codes) + 1)
    chosen = (edges.cumsum()[:-1] > 0) & (codes < len(_RAISED))
    codes[chosen] = _RAISED[codes[chosen]]
    return text_of(codes)


def sentences(text: str, whole: Sequence[Place] = ()) -> list[Place]:
    """Return the offsets of a paragraph's sentences. None ends inside a stretch of `whole`."""
    found, start, kept = [], 0, iter(whole)
    stretch = next(kept, None)
    for stop in _SENTENCE_END.finditer(text):
        while stretch and stretch[1] <= stop.end():
            stretch = next(kept, None)
        inside = stretch and stretch[0] < stop.end()
        before = text[max(stop.start() - 8, start) : stop.start()]
        if not inside and not (_BARE_STOP.match(stop[0]) and _ABBREVIATED.search(before)):
            found.append((start, stop.end()))
            start = stop.end() + text.startswith(" ", stop.end())
    return [*found, (start, len(text))] if start < len(text) else found
