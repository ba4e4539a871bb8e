"""A résumé as the document that its taggers read, and the cells of such a document.

Its text is its cells, joined by tabs and line breaks, and each cell is a line of its layout. Any
other text is measured as it was typed.
"""

from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, TypeVar, cast

import numpy as np

from farfield.core.batch import Batch
from farfield.core.characters import code_points
from farfield.core.document import Document, Tokens
from farfield.core.excerpts import Piece, excerpt
from farfield.core.layout import LINE, Layout
from farfield.features.tokenisers import TOKENISERS, line_numbers, line_pieces
from farfield.features.views import Column
from farfield.layout.measures import CHARACTER, WIDE_GAP, stretches
from farfield.tagger.nesting import top_of
from farfield.tasks.resume.cells import LINE_HEIGHT, Cell
from farfield.tasks.resume.registries import VIEWS

T = TypeVar("T")
Features = dict[str, list[str]]

CELLS = "cells@1"
# The field of a cell that each column of its line holds.
_COLUMNS = {
    "left": "left", "right": "right", "baseline": "top", "page": "page", "size": "size",
    "heading": "level", "depth": "depth",
}  # fmt: skip
# Only the beginning of a cell can hold fields, and looking up a style takes a step for each range.
_MOST_RANGES = 24


class CellTable:
    """A résumé's cells, and what has been worked out from them."""

    def __init__(self, cells: Sequence[Cell]) -> None:
        self.cells, self.starts = cells, [cell.start for cell in cells]
        self._memos: dict[Any, Any] = {}

    def index(self, offset: int) -> int:
        """Return the number of the cell that holds a character."""
        return max(bisect_right(self.starts, offset) - 1, 0)

    def memo(self, compute: Callable[[Sequence[Cell]], T]) -> T:
        """Return compute(cells), worked out once for all the levels of the cascade."""
        if compute not in self._memos:
            self._memos[compute] = compute(self.cells)
        return cast(T, self._memos[compute])


def document_of(whole: Document, cells: Sequence[Cell]) -> Document:
    """Return these cells of a document as an excerpt of it."""
    pieces: list[Piece] = []
    for cell, after in zip(cells, [*cells[1:], None], strict=False):
        joint = "\t" if after and after.beside else "\n"
        pieces += [(cell.start, cell.end, cell.text.replace("\t", " ")), joint]
    found = excerpt(whole, pieces)
    layout, lines = found.layout or Layout.of_styles("text", found.text), np.zeros(len(cells), LINE)
    for column, name in _COLUMNS.items():
        lines[column] = [getattr(cell, name) for cell in cells]
    lines["role"][[cell.sidebar for cell in cells]] = "sidebar"
    ends = np.cumsum([len(cell.text) + 1 for cell in cells])
    layout.words["line"] = ends.searchsorted(layout.words["start"], "right")
    return replace(found, layout=replace(layout, lines=lines))


@TOKENISERS(CELLS)
def cell_tokens(text: str) -> Tokens:
    """Each stretch of a line between tabs or runs of spaces as one token, all in one sequence."""
    found = line_pieces(text)
    heads = np.zeros(len(found) + 1, np.bool_)
    heads[found.offsets] = True
    heads[found.starts.searchsorted([gap.end() for gap in WIDE_GAP.finditer(text)])] = True
    cuts = heads.nonzero()[0]
    starts, ends = found.starts[cuts[:-1]], found.ends[cuts[1:] - 1]
    return Tokens(starts, ends, np.unique([0, len(starts)]).astype(np.int32))


def cells_in(document: Document) -> CellTable:
    """Return the cells of a document's text, measured by its layout or else as they were typed."""
    return _cells_in(document.text, document.layout)


@lru_cache(maxsize=512)
def _cells_in(text: str, layout: Layout | None) -> CellTable:
    tokens = cell_tokens(text)
    starts, ends, rows = tokens.starts, tokens.ends, line_numbers(text, tokens.starts)
    columns: dict[str, Any] = {"start": starts, "beside": np.diff(rows, prepend=-1) == 0}
    if layout is None or not len(layout.words) or not layout.lines["baseline"].any():
        margins = np.append(0, np.flatnonzero(code_points(text) == 10) + 1)[rows]
        columns |= {"left": CHARACTER * (starts - margins), "right": CHARACTER * (ends - margins)}
        columns["top"] = columns["bottom"] = LINE_HEIGHT * rows
    else:
        firsts, lasts = (layout.lines[layout.words_at(x)["line"]] for x in (starts, ends - 1))
        columns |= {name: firsts[column] for column, name in _COLUMNS.items()}
        on_one_page = lasts["page"] == firsts["page"]
        columns["bottom"] = np.where(on_one_page, lasts["baseline"], firsts["baseline"])
        columns["sidebar"] = firsts["role"] == "sidebar"
    values = {name: column.tolist() for name, column in columns.items()}
    values["text"] = tokens.words(text)
    for style in ("bold", "italic"):
        found = values[f"{style}s"] = [()] * len(tokens)
        for row, start, end in zip(
            *(x.tolist() for x in stretches(layout, starts, style)), strict=True
        ):
            if len(found[row]) < _MOST_RANGES:
                found[row] += ((start - values["start"][row], end - values["start"][row]),)
    return CellTable(
        [Cell(**dict(zip(values, x, strict=True))) for x in zip(*values.values(), strict=True)]
    )


def located(batch: Batch) -> list[tuple[CellTable, list[int]]]:
    """Return, for each document, the cells of its résumé and each of its tokens' offset there."""
    found = []
    for document, tokens in zip(batch.documents, batch.tokens, strict=True):
        whole, start = top_of(document)
        found.append((cells_in(whole), (tokens.starts + start).tolist()))
    return found


def cell_numbers(batch: Batch) -> list[tuple[CellTable, list[int]]]:
    """Return, for each document, the cells of its résumé and the cell of each of its tokens."""
    return [(layout, list(map(layout.index, starts))) for layout, starts in batch.memo(located)]


def add_views(names: Iterable[str], compute: Callable[[Sequence[Cell]], Features]) -> None:
    """Register views of a token's cell. `compute` gives their values for a whole résumé."""

    def view(name: str) -> Callable[[Batch], Column]:
        return lambda batch: Column.of(
            chain.from_iterable(
                map(cells.memo(compute)[name].__getitem__, numbers)
                for cells, numbers in batch.memo(cell_numbers)
                if numbers
            )
        )

    for name in names:
        VIEWS.add(f"cell-{name}@1", view(name))


def bucket(value: float, *bounds: float) -> str:
    """Return how many of the rising bounds a value has reached."""
    return str(bisect_right(bounds, value))


def with_before(cells: Sequence[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """Yield each cell after the one before it. The first comes after itself."""
    return pairwise([*cells[:1], *cells])
