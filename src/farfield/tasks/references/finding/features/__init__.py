"""What the finder sees of each segment: its words, its marker, its layout and its place.

Each feature is a column with one value a segment, and the view `finder-NAME@1`.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.batch import Batch
from farfield.core.document import Document, Tokens
from farfield.features.tokenisers import line_numbers
from farfield.features.views import Column
from farfield.formats.layout import Line
from farfield.tasks.references.finding.features.counting import counting
from farfield.tasks.references.finding.features.geometry import Geometry, geometry_of
from farfield.tasks.references.finding.features.outline import outline
from farfield.tasks.references.finding.features.setting import lead, setting, standing
from farfield.tasks.references.finding.features.wording import wording
from farfield.tasks.references.finding.layout import Layout, layout_of
from farfield.tasks.references.finding.numbering import Marker, marker_of
from farfield.tasks.references.finding.segments import cuts, segments_of
from farfield.tasks.references.registries import VIEWS

# Small whole numbers as an array, or anything that a view may give as a list.
Columns = dict[str, Any]

_CODES = tuple(map(str, range(256)))
_MID_LINE = 99  # the value of every feature of layout for a segment that begins no line
_FORM_GROUPS = {"": 0, "raised": 1, "circled": 1, "bare": 2, "glued": 2}


@dataclass(frozen=True, eq=False)
class Described(Layout):
    """A layout with the features of its segments, which training would else work out per fold."""

    texts: list[str]
    places: list[tuple[Line, int]]  # each segment's line, and its offset in that line's text
    rows: Longs  # each segment's index in the arrays of `geometry`
    markers: list[Marker]
    geometry: Geometry
    columns: Columns


def described(document: Document) -> Document:
    """The document with its segments as tokens, and their features as its source."""
    if isinstance(document.source, Described):
        return document
    reasons = cuts(document.text)
    tokens = document.tokens or segments_of(document.text, reasons)
    if not len(tokens):
        return document
    return replace(document, tokens=tokens, source=_describe(document, tokens, reasons))


def descriptions(batch: Batch) -> list[Described]:
    """Those of the documents that are not empty."""
    return [
        each.source
        if isinstance(each.source, Described)
        else _describe(each, tokens, cuts(each.text))
        for each, tokens in zip(batch.documents, batch.tokens, strict=True)
        if len(tokens)
    ]


def register_views(names: Sequence[str]) -> None:
    for name in names:
        VIEWS(f"finder-{name}@1")(partial(_view, name))


def _view(name: str, batch: Batch) -> Column:
    columns = [each.columns[name] for each in batch.memo(descriptions)]
    if columns and isinstance(columns[0], np.ndarray):
        return Column(np.concatenate(columns).astype(np.uint8), _CODES)
    return Column(np.arange(len(batch)), list(chain.from_iterable(columns)))


def _describe(document: Document, tokens: Tokens, reasons: dict[int, str]) -> Described:
    layout, starts = layout_of(document), tokens.starts.tolist()
    texts = [document.text[a:b] for a, b in zip(starts, tokens.ends.tolist(), strict=True)]
    numbers = line_numbers(document.text, tokens.starts)
    filled, rows = np.unique(numbers, return_inverse=True)
    bases = np.cumsum([0, *(len(line.text) + 1 for line in layout.lines)])
    offsets = (tokens.starts - bases[numbers]).tolist()
    places = [(layout.lines[n], at) for n, at in zip(numbers.tolist(), offsets, strict=True)]
    markers = [
        marker_of(text, _raised(line, at) if line.superscripts else 0)
        for text, (line, at) in zip(texts, places, strict=True)
    ]
    geometry = geometry_of(layout, [layout.lines[number] for number in filled.tolist()])
    opens = np.diff(rows, prepend=-1) > 0
    columns: Columns = {
        "medium": [geometry.medium] * len(texts),
        "cut": [
            reasons.get(start, "") + "+" * first
            for start, first in zip(starts, opens.tolist(), strict=True)
        ],
        "lead": [lead(line, at) for line, at in places],
        **dict(wording(texts, markers)),
        **dict(counting(markers, places)),
    }
    first_words = np.array([len(text[:30].split(" ", 1)[0]) for text in texts])[opens]
    forms = np.array([_FORM_GROUPS.get(marker.form, 3) for marker in markers])[opens]
    for name, values in setting(geometry, first_words):
        columns[name] = np.where(opens, values[rows], _MID_LINE)
    for name, values in standing(geometry, forms):
        columns[name] = values[rows]
    columns |= dict(outline(columns["heading"], geometry, rows))
    return Described(layout.medium, layout.lines, texts, places, rows, markers, geometry, columns)


def _raised(line: Line, at: int) -> int:
    """The length of the superscript that begins at this offset, or 0."""
    index = bisect_left(line.superscripts, (at, 0))
    following = line.superscripts[index : index + 1]
    return next((end - at for start, end in following if start == at), 0)


_NAMES = (
    "medium cut lead open1 open2 open3 open5 end1 end2 end4 opening classes triples first-word "
    "last-word title-words heading date-early length dated closed closed-near capital-near prose "
    "prose-near marks marks-near years years-near figures figures-near cues cues-near form counts "
    "series between first-number called form-near step next-step indent gap drop room resized "
    "justified size face extent edge foot height block under distance lists prominent "
    "opened undated signals prose-far"
)
register_views(_NAMES.split())
