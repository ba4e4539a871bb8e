"""What the finder sees of each segment: its words, its marker, its layout and its place.

Each feature is a column with one value a segment, and the view `finder-NAME@1`.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, repeat
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.batch import Batch
from farfield.core.document import Document, Tokens
from farfield.core.layout import Layout
from farfield.features.tokenisers import TOKENISERS
from farfield.features.views import Column
from farfield.layout.joining import Joiner
from farfield.layout.measures import lines_of, medium_of, stretches
from farfield.tasks.references.finding.features.binning import changes
from farfield.tasks.references.finding.features.counting import counting
from farfield.tasks.references.finding.features.geometry import Geometry, geometry_of
from farfield.tasks.references.finding.features.outline import outline
from farfield.tasks.references.finding.features.setting import lead, setting, standing
from farfield.tasks.references.finding.features.wording import wording
from farfield.tasks.references.finding.numbering import Marker, marker_of, with_year_like_numbers
from farfield.tasks.references.finding.segments import SEGMENTS, cuts, segments_of
from farfield.tasks.references.registries import VIEWS

# Small whole numbers as an array, or anything that a view may give as a list or as Bags.
Columns = dict[str, Any]

_CODES = tuple(map(str, range(256)))
_MID_LINE = 99  # the value of every feature of layout for a segment that begins no line
_FORM_GROUPS = {"": 0, "raised": 1, "circled": 1, "bare": 2, "glued": 2}


@dataclass(frozen=True, eq=False)
class Described:
    """A document's segments with their features."""

    layout: Layout | None
    texts: list[str]
    places: list[tuple[int, int]]  # each segment's offsets
    rows: Longs  # each segment's index in the arrays of `geometry`
    markers: list[Marker]
    geometry: Geometry
    columns: Columns

    @cached_property
    def joiner(self) -> Joiner:
        return Joiner(self.texts, links=self.layout.addresses[1:] if self.layout else ())


# Kept for as long as a document's tokens are, or training would work them out for each fold.
_DESCRIBED: WeakKeyDictionary[Tokens, Described] = WeakKeyDictionary()


def described(document: Document, tokeniser: str = SEGMENTS) -> Document:
    """Return the document with its segments as its tokens."""
    if document.tokens is not None:
        return document
    text, reasons = document.text, cuts(document.text)
    tokens = segments_of(text, reasons) if tokeniser == SEGMENTS else TOKENISERS[tokeniser](text)
    if not len(tokens):
        return document
    _DESCRIBED[tokens] = _describe(document, tokens, reasons)
    return replace(document, tokens=tokens)


def description(document: Document, tokens: Tokens) -> Described:
    if (known := _DESCRIBED.get(tokens)) is None or known.layout is not document.layout:
        known = _DESCRIBED[tokens] = _describe(document, tokens, cuts(document.text))
    return known


def descriptions(batch: Batch) -> list[Described]:
    """Those of the documents that are not empty."""
    pairs = zip(batch.documents, batch.tokens, strict=True)
    return [description(document, tokens) for document, tokens in pairs if len(tokens)]


def with_descriptions(batch: Batch, found: Iterable[Described]) -> Batch:
    """Return the batch with other features for the documents that are not empty."""
    tokens = tuple(map(replace, batch.tokens))
    _DESCRIBED.update(zip(filter(len, tokens), found, strict=True))
    return replace(batch, tokens=tokens)


def register_views(names: Sequence[str]) -> None:
    for name in names:
        VIEWS(f"finder-{name}@1")(partial(_view, name))


def _view(name: str, batch: Batch) -> Column:
    columns = [each.columns[name] for each in batch.memo(descriptions)]
    if columns and isinstance(columns[0], np.ndarray):
        codes = np.concatenate(columns) if columns[1:] else columns[0]
        return Column(codes.astype(np.uint8), _CODES)
    values = columns[0] if len(columns) == 1 else list(chain.from_iterable(columns))
    return Column(np.arange(len(batch)), values)


def _describe(document: Document, tokens: Tokens, reasons: dict[int, str]) -> Described:
    lines, starts = lines_of(document), tokens.starts.tolist()
    places = list(zip(starts, tokens.ends.tolist(), strict=True))
    texts = [document.text[start:end] for start, end in places]
    rows = np.maximum(lines.starts.searchsorted(tokens.starts, "right") - 1, 0)
    italic, bold, raised = (
        stretches(document.layout, lines.starts, x) for x in ("italic", "bold", "raised")
    )
    lengths = dict(zip(raised.starts.tolist(), (raised.ends - raised.starts).tolist(), strict=True))
    markers = list(map(marker_of, texts, map(lengths.get, starts, repeat(0))))
    markers = with_year_like_numbers(markers, texts)
    superscripts = defaultdict(list)
    inner = raised.starts > lines.starts[raised.rows]
    inside = (x[inner].tolist() for x in (rows.searchsorted(raised.rows), *raised[1:]))
    for segment, start, end in zip(*inside, strict=True):
        superscripts[segment].append(document.text[start:end])
    geometry = geometry_of(medium_of(document), lines, bold, italic)
    opens = changes(rows)
    columns: Columns = {
        "medium": [geometry.medium] * len(texts),
        "cut": [
            reasons.get(start, "") + "+" * first
            for start, first in zip(starts, opens.tolist(), strict=True)
        ],
        "lead": lead((italic, bold, raised), rows, tokens.starts.astype(np.int64)),
        **dict(wording(texts, markers)),
        **dict(counting(markers, geometry.page[rows].tolist(), superscripts)),
    }
    first_words = np.array([len(text[:30].partition(" ")[0]) for text in texts])[opens]
    forms = np.array([_FORM_GROUPS.get(marker.form, 3) for marker in markers])[opens]
    of_openers, of_lines = dict(setting(geometry, first_words)), dict(standing(geometry, forms))
    table = np.array([*of_openers.values(), *of_lines.values()]).take(rows, axis=1)
    table[: len(of_openers), ~opens] = _MID_LINE
    columns |= zip([*of_openers, *of_lines], table, strict=True)
    columns |= dict(outline(columns["heading"], geometry, rows))
    return Described(document.layout, texts, places, rows, markers, geometry, columns)


_NAMES = (
    "medium cut lead open1 open2 open3 open5 end1 end2 end4 opening classes triples first-word "
    "last-word title-words heading date-early length dated closed closed-near capital-near prose "
    "prose-near marks marks-near years years-near figures figures-near cues cues-near form counts "
    "series between first-number called form-near step next-step indent gap drop room resized "
    "justified size face extent edge foot height block under distance lists prominent "
    "opened undated signals prose-far lead-in"
)
register_views(_NAMES.split())
