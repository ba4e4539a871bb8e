"""What the finder sees of each segment: its words, its marker, its layout and its place.

Each feature is a column with one value a segment, and the view `finder-NAME@1`.
"""

import re
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.core.batch import Batch
from farfield.core.document import Document, Tokens
from farfield.features.tokenisers import line_numbers
from farfield.features.views import VIEWS, Column
from farfield.formats.layout import Line
from farfield.tasks.references.finding.geometry import Geometry, geometry_of, quantile
from farfield.tasks.references.finding.headings import heading_kind
from farfield.tasks.references.finding.layout import Layout, layout_of
from farfield.tasks.references.finding.numbering import Marker, marker_of
from farfield.tasks.references.finding.segments import cuts, line_segments
from farfield.tasks.references.finding.shapes import CLASS_OF, class_of, tokens_of

# Small whole numbers as an array, or anything that a view may give as a list.
Columns = dict[str, Any]

_CODES = [str(code) for code in range(256)]
_MID_LINE = 99  # the value of every feature of layout for a segment that begins no line
_DATE_EARLY = re.compile(r"[^Ywvu]{1,40}Y")
_REPEATS = re.compile(r"(.)\1+")
_SAME_PAGE = 400  # segments within which a note's number is sought among the superscripts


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
    tokens = document.tokens or line_segments(document.text)
    if not len(tokens):
        return document
    return replace(document, tokens=tokens, source=_describe(document, tokens))


def descriptions(batch: Batch) -> list[Described]:
    """Those of the documents that are not empty."""
    return [
        each.source if isinstance(each.source, Described) else _describe(each, tokens)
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


def bins(values: Any, *edges: float) -> Longs:
    """0 for an unknown value, else from 1 by the edges that it reaches."""
    return np.where(np.isnan(values), 0, np.digitize(values, edges) + 1)


def _describe(document: Document, tokens: Tokens) -> Described:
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
    reasons = cuts(document.text)
    columns: Columns = {
        "medium": [geometry.medium] * len(texts),
        "cut": [
            reasons.get(start, "") + "+" * first
            for start, first in zip(starts, opens.tolist(), strict=True)
        ],
        "lead": [_lead(line, at) for line, at in places],
        **dict(_wording(texts, markers)),
        **dict(_counting(markers, places)),
    }
    first_words = np.array([len(text[:30].split(" ", 1)[0]) for text in texts])[opens]
    forms = np.array([_FORM_GROUPS.get(marker.form, 3) for marker in markers])[opens]
    for name, values in _setting(geometry, first_words):
        columns[name] = np.where(opens, values[rows], _MID_LINE)
    for name, values in _standing(geometry, forms):
        columns[name] = values[rows]
    columns |= dict(_outline(columns["heading"], geometry, rows))
    return Described(layout.medium, layout.lines, texts, places, rows, markers, geometry, columns)


_FORM_GROUPS = {"": 0, "raised": 1, "circled": 1, "bare": 2, "glued": 2}


def _raised(line: Line, at: int) -> int:
    return next((end - at for start, end in line.superscripts if start == at), 0)


def _lead(line: Line, at: int) -> str:
    """The style of the first character, and the styles that the line has anywhere."""
    if not (line.italics or line.bolds or line.superscripts):
        return ""
    styles = zip("ibs", (line.italics, line.bolds, line.superscripts), strict=True)
    return "".join(
        name.upper() if ranges[0][0] <= at < ranges[0][1] else name
        for name, ranges in styles
        if ranges
    )


def _wording(texts: list[str], markers: list[Marker]) -> Iterator[tuple[str, Any]]:
    words = [
        tokens_of(text[len(marker.text) :].lstrip()) or [" "]
        for text, marker in zip(texts, markers, strict=True)
    ]
    shapes = ["".join(map(class_of, own)) for own in words]
    briefs = [_REPEATS.sub(r"\1", shape) for shape in shapes]
    for count in (1, 2, 3, 5):
        yield f"open{count}", [shape[:count] for shape in shapes]
    for count in (1, 2, 4):
        yield f"end{count}", [shape[-count:] for shape in shapes]
    yield "opening", [brief[:7] for brief in briefs]
    yield "classes", [list(dict.fromkeys(shape)) for shape in shapes]
    yield "triples", [_triples(brief) for brief in briefs]
    yield "first-word", [_known(own[0]) for own in words]
    yield "last-word", [_known(own[-1 - (len(own) > 1 and own[-1] in ".:")]) for own in words]
    yield "title-words", [[word.lower() for word in own] if len(own) < 6 else [] for own in words]
    yield "heading", list(map(heading_kind, texts))
    yield "date-early", np.array([bool(_DATE_EARLY.match(shape)) for shape in shapes])
    yield "length", bins(np.array(list(map(len, texts)), float), 5, 12, 25, 45, 75, 130, 300, 600)

    codes = np.frombuffer("".join(shapes).encode(), np.uint8)
    sizes = np.array(list(map(len, shapes)))
    firsts = np.cumsum(sizes) - sizes

    def count_of(kinds: str, at: Longs | None = None) -> Floats:
        chosen = np.isin(codes, list(kinds.encode())).astype(float)
        return np.add.reduceat(chosen, firsts) if at is None else chosen[at]

    yield "dated", count_of("Y") > 0
    yield "closed", (closed := count_of(".)]nYNu", firsts + sizes - 1)) > 0
    yield "closed-near", bins(_mean_near(closed, 5), 0.25, 0.45, 0.65, 0.8, 0.95)
    yield "capital-near", bins(_mean_near(count_of("WIACHhF", firsts), 5), 0.25, 0.5, 0.7, 0.9)
    densities = {
        "prose": ("vVk", (0.005, 0.03, 0.06, 0.1, 0.16)),
        "marks": (".,;:", (0.03, 0.08, 0.14, 0.2, 0.28, 0.38)),
        "years": ("Y", (0.003, 0.012, 0.025, 0.05, 0.1)),
        "figures": ("n=\t", (0.02, 0.06, 0.12, 0.2, 0.3, 0.45)),
        "cues": ("JEPL", (0.003, 0.015, 0.035, 0.07)),
    }
    for name, (kinds, edges) in densities.items():
        counts = count_of(kinds)
        yield name, bins(counts / sizes, *edges)
        yield f"{name}-near", bins(_mean_near(counts, 3) / _mean_near(sizes, 3), *edges)


def _triples(brief: str) -> list[str]:
    return list(dict.fromkeys([sys.intern(brief[at : at + 3]) for at in range(len(brief) - 2)]))


def _known(word: str) -> str:
    """The word itself if it is short or listed; the rest would only tell the training topics."""
    return word if word.lower() in CLASS_OF or (len(word) < 3 and not word.isdigit()) else ""


def _mean_near(values: Any, reach: int) -> Floats:
    sums, at = np.append(0.0, np.cumsum(values)), np.arange(len(values))
    low, high = np.maximum(at - reach, 0), np.minimum(at + reach + 1, len(values))
    found: Floats = (sums[high] - sums[low]) / (high - low)
    return found


def _counting(markers: list[Marker], places: list[tuple[Line, int]]) -> Iterator[tuple[str, Any]]:
    """How each marker stands in a series that counts up, and whether the text calls for it."""
    count = len(markers)
    numbered = [(at, _series(m.form), m.number) for at, m in enumerate(markers) if m.number]
    gaps, lengths = np.full((2, count), np.nan), np.zeros((2, count))
    for side, step in enumerate((1, -1)):
        seen: dict[tuple[str, int], int] = {}
        for at, form, number in numbered[::step]:
            other = seen.get((form, number - step), seen.get((form, number - 2 * step)))
            if other is not None and abs(at - other) < 300:
                gaps[side, at], lengths[side, at] = abs(at - other), lengths[side, other] + 1
            seen[form, number] = at
    series = lengths.sum(axis=0)
    between = np.zeros(count, np.int64)
    for at in np.flatnonzero(gaps[1] <= 40).tolist():
        inside = between[at + 1 : at + int(gaps[1, at])]
        np.maximum(inside, 1 + (series[at] > 2) + 2 * (gaps[1, at] <= 10), out=inside)
    yield "form", [marker.form for marker in markers]
    yield "counts", 4 * bins(gaps[0], 8, 20) + bins(gaps[1], 8, 20)
    yield "series", bins(series, 1, 2, 4, 10)
    yield "between", between
    yield "first-number", np.array([marker.number == 1 for marker in markers])

    shown: dict[str, int] = {}
    calls = np.zeros(count, np.int64)
    for at, (marker, (line, _)) in enumerate(zip(markers, places, strict=True)):
        if marker.text and (where := shown.get(marker.label)) is not None:
            same_page = places[where][0].page == line.page and at - where < _SAME_PAGE
            calls[at] = 2 if same_page else 1
        for start, end in line.superscripts:
            if start:
                shown[line.text[start:end].strip("[]()")] = at
    yield "called", calls
    forms: defaultdict[str, Floats] = defaultdict(lambda: np.zeros(count))
    for at, marker in enumerate(markers):
        if marker.form:
            forms[marker.form][at] = 1
    rivals, own = np.zeros(count), np.zeros(count)
    for present in forms.values():
        others = _mean_near(present, 8) * min(17, count) - present
        rivals, own = np.maximum(rivals, others * (1 - present)), own + others * present
    yield "form-near", 5 * bins(own, 0.5, 1.5, 3.5) + bins(rivals, 0.5, 1.5, 3.5)


def _series(form: str) -> str:
    return "bare" if form in ("raised", "glued") else form


def room_before(lines: Geometry, first_words: Longs) -> Floats:
    """What share of the line before would have been left, had it taken this line's first word."""
    edge, margin = quantile(lines.near(lines.right), 0.9), lines.near(lines.left)[:, 0]
    word = (lines.right - lines.left) * (first_words + 1) / lines.length
    found: Floats = (np.roll(edge - lines.right, 1) - word) / np.roll(edge - margin + 1, 1)
    found[0] = np.nan
    return found


def _setting(lines: Geometry, first_words: Longs) -> Iterator[tuple[str, Longs]]:
    """How a line is set against its neighbours: indents, gaps and the room that they leave."""
    ems = (-3, -0.7, -0.3, 0.3, 0.7, 4)
    lefts, drops = lines.near(lines.left), lines.near(lines.drop)
    step = (lines.left - lines.before(lines.left)) / lines.size
    yield "step", bins(step, *ems)
    yield "next-step", bins(np.roll(step, -1), *ems)
    inset = (lines.left - lefts[:, 0]) / lines.size
    outset = (quantile(lefts, 0.85) - lines.left) / lines.size
    yield "indent", 4 * bins(inset, 0.6, 5) + bins(outset, 0.6)
    leading = quantile(drops, 0.2)
    spaced = quantile(drops, 0.85) > 1.08 * leading
    yield "gap", 2 * bins(lines.drop / leading, 0.9, 1.06, 1.2, 1.5, 1.9, 2.5, 3.5) + spaced
    yield "drop", bins(lines.drop / lines.size, 0.9, 1.1, 1.35, 1.7, 2.2, 3, 5)
    yield "room", bins(room_before(lines, first_words), -0.03, 0.02, 0.08, 0.2, 0.5)
    yield "resized", bins(lines.size / np.roll(lines.size, 1), 0.8, 0.9, 0.97, 1.03, 1.11, 1.25)
    full = lines.near(lines.right) > 0.93 * quantile(lines.near(lines.right), 0.9)[:, None]
    yield "justified", bins(full.sum(axis=1) / (~np.isnan(lefts)).sum(axis=1), 0.25, 0.4, 0.6, 0.85)


def _standing(lines: Geometry, forms: Longs) -> Iterator[tuple[str, Longs]]:
    """A line's type, and where it stands on its page and in the document."""
    count, relative = len(lines.size), lines.size / lines.body_size
    at = np.arange(count)
    yield "size", bins(relative, 0.7, 0.86, 0.96, 1.04, 1.15, 1.4)
    yield (
        "face",
        2 * (4 * bins(lines.bold, 0.01, 0.8) + bins(lines.italic, 0.01, 0.8)) + lines.heading,
    )
    yield "extent", np.full(count, np.digitize(count, (2, 4, 8, 20, 60, 200)))
    lasts = np.flatnonzero(np.diff(lines.flow, append=-1))
    last, first = lasts[lines.flow], np.append(0, lasts[:-1] + 1)[lines.flow]
    yield "edge", 4 * bins((at - first).astype(float), 1, 3) + bins((last - at).astype(float), 1, 3)
    if lines.medium != "pdf":
        yield "foot", np.zeros(count, np.int64)
        yield "height", np.zeros(count, np.int64)
    else:
        large = np.append(0, np.cumsum((relative > 0.96) * lines.length))
        whole = np.append(0, np.cumsum(lines.length))
        small_below = large[last + 1] - large[at] < 0.15 * (whole[last + 1] - whole[at])
        yield "foot", 1 + 2 * small_below + (large[at] - large[first] > 60)
        bottom = max(1.0, float(np.quantile(lines.baseline[lasts], 0.8)))
        low = lines.baseline[last] > 0.93 * bottom
        yield "height", 2 * bins(lines.baseline / bottom, 0.2, 0.5, 0.75, 0.9) + low
    # A block begins after a wide gap; a foot of notes is one that begins with a number.
    wide = ~(lines.drop < 1.45 * quantile(lines.near(lines.drop), 0.2))
    opener = np.maximum.accumulate(np.where(wide, at, 0))
    reaches_foot = opener[last] == opener
    yield "block", 4 * forms[opener] + 2 * reaches_foot + (opener == first)


def _outline(kinds: list[str], lines: Geometry, rows: Longs) -> Iterator[tuple[str, Any]]:
    """The last heading above each segment, how far back it is, and whether a list is to come."""
    prominent: Bools = (lines.length < 90) & (
        lines.heading | (lines.size > 1.09 * lines.body_size) | (lines.bold > 0.8)
    )
    ranks = np.where(prominent, lines.size, 0.0)[rows].tolist()
    under, distances = [], []
    kind, rank, since, state = "", 0.0, 0, ""
    for at, (own, size) in enumerate(zip(kinds, ranks, strict=True)):
        under.append(kind + state)
        distances.append(at - since)
        # A heading that is smaller than the last, or that only has a telling word, is no end to it.
        minor = size < 0.95 * rank or own == "list-word"
        if own in ("list", "notes", "index", "after", "list-word"):
            if not (
                minor and kind == "list" and state != " closed" and own != "after" and not size
            ):
                kind, rank, since, state = own, size, at, "" if size else " plain"
        elif size and state != " closed":
            state = " divided" if minor else " closed"
    yield "under", under
    yield "distance", bins(np.array(distances, float), 1, 2, 4, 15, 60, 250)
    lists = [at for at, own in enumerate(kinds) if own == "list"]
    places = np.arange(len(kinds))
    yield "lists", 2 * (places > min(lists, default=len(kinds))) + (places < max(lists, default=0))
    yield "prominent", prominent[rows]


_NAMES = (
    "medium cut lead open1 open2 open3 open5 end1 end2 end4 opening classes triples first-word "
    "last-word title-words heading date-early length dated closed closed-near capital-near prose "
    "prose-near marks marks-near years years-near figures figures-near cues cues-near form counts "
    "series between first-number called form-near step next-step indent gap drop room resized "
    "justified size face extent edge foot height block under distance lists prominent"
)
register_views(_NAMES.split())
