"""How a tagger finds the layout of the text that it is given.

A résumé is a document whose text is its cells, joined by tabs and line breaks, and whose meta
holds the cells themselves. Any other text is measured as it was typed.
"""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any, TypeVar, cast

import numpy as np

from farfield.core.batch import Batch
from farfield.core.document import Document, Tokens
from farfield.features.tokenisers import TOKENISERS, line_numbers, line_pieces
from farfield.features.views import Column
from farfield.tagger.nesting import START, WHOLE
from farfield.tasks.resume.cells import CHARACTER, LINE, Cell
from farfield.tasks.resume.registries import VIEWS

T = TypeVar("T")
Features = dict[str, list[str]]

CELLS = "cells@1"
# Two spaces after a full stop are a typist's habit, not a gap.
WIDE_GAP = re.compile(r"(?<![.:,;])\s{2,}|\s{3,}|\t")
_LAYOUT = "resume layout"


class Layout:
    """A résumé's cells, and the offset of each in its text."""

    def __init__(self, cells: Sequence[Cell], starts: Sequence[int]) -> None:
        self.cells, self.starts = cells, starts
        self._memos: dict[Any, Any] = {}

    def index(self, offset: int) -> int:
        """Return the number of the cell that holds a character."""
        return max(bisect_right(self.starts, offset) - 1, 0)

    def memo(self, compute: Callable[[Sequence[Cell]], T]) -> T:
        """Return compute(cells), worked out once for all the levels of the cascade."""
        if compute not in self._memos:
            self._memos[compute] = compute(self.cells)
        return cast(T, self._memos[compute])


def document_of(cells: Sequence[Cell]) -> Document:
    """Return the document that the taggers read."""
    joints = ["\t" if cell.beside else "\n" for cell in cells[1:]] + ["\n"] * bool(cells)
    text = "".join(cell.text + joint for cell, joint in zip(cells, joints, strict=True))
    starts = np.array([0, *accumulate(len(cell.text) + 1 for cell in cells)], np.int32)
    return Document(text, meta={_LAYOUT: Layout(cells, starts[:-1].tolist())})


def layout_of(document: Document) -> tuple[Layout, int]:
    """Return the layout of the whole that a document is part of, and its offset there."""
    whole = document.meta.get(WHOLE, document)
    return whole.meta.get(_LAYOUT) or _as_typed(whole.text), document.meta.get(START, 0)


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


@lru_cache(maxsize=512)
def _as_typed(text: str) -> Layout:
    tokens, cells = cell_tokens(text), []
    starts, rows = tokens.starts.tolist(), line_numbers(text, tokens.starts).tolist()
    margin = 0
    for start, end, row, before in zip(
        starts, tokens.ends.tolist(), rows, [-1, *rows], strict=False
    ):
        margin = margin if row == before else text.rfind("\n", 0, start) + 1
        left, right, y = CHARACTER * (start - margin), CHARACTER * (end - margin), LINE * row
        cells.append(Cell(text[start:end], left, right, y, y, beside=row == before))
    return Layout(cells, starts)


def located(batch: Batch) -> list[tuple[Layout, list[int]]]:
    """Return, for each document, its layout and the offset there of each of its tokens."""
    found = []
    for document, tokens in zip(batch.documents, batch.tokens, strict=True):
        layout, start = layout_of(document)
        found.append((layout, (tokens.starts + start).tolist()))
    return found


def cell_numbers(batch: Batch) -> list[tuple[Layout, list[int]]]:
    """Return, for each document, its layout and the cell of each of its tokens."""
    return [(layout, list(map(layout.index, starts))) for layout, starts in batch.memo(located)]


def column(values: Iterable[str | None]) -> Column:
    """Return a view's column, given each token's value."""
    index: dict[str | None, int] = {}
    codes = [index.setdefault(value, len(index)) for value in values]
    return Column(np.array(codes, np.int32), list(index))


def add_views(names: Iterable[str], compute: Callable[[Sequence[Cell]], Features]) -> None:
    """Register views of a token's cell. `compute` gives their values for a whole résumé."""

    def view(name: str) -> Callable[[Batch], Column]:
        def values(batch: Batch) -> Iterator[str]:
            for layout, numbers in batch.memo(cell_numbers):
                if numbers:
                    yield from map(layout.memo(compute)[name].__getitem__, numbers)

        return lambda batch: column(values(batch))

    for name in names:
        VIEWS.add(f"cell-{name}@1", view(name))


def bucket(value: float, *bounds: float) -> str:
    """Return how many of the rising bounds a value has reached."""
    return str(bisect_right(bounds, value))


def with_before(cells: Sequence[Cell]) -> Iterator[tuple[Cell, Cell]]:
    """Yield each cell after the one before it. The first comes after itself."""
    return pairwise([*cells[:1], *cells])
