"""The blocks that the zones make, and two classifiers' parts: headings, and cut paragraphs."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from farfield.core.document import Document
from farfield.core.excerpts import Piece, excerpt, matched
from farfield.core.registry import component
from farfield.features.tokenisers import TOKENISERS
from farfield.layout.joining import Joiner
from farfield.layout.measures import lines_of
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.parts import Part
from farfield.tasks.paper import cues, lines
from farfield.tasks.paper.columns import after, among, before, columns_of, described, latest
from farfield.tasks.paper.lines import LINES, SEGMENTS
from farfield.tasks.paper.segments import PRINTED, Segments
from farfield.tasks.references.finding.features import description
from farfield.tasks.references.finding.features.binning import bins
from farfield.tasks.references.finding.stage import BODY

Place = tuple[int, int]

# A heading's class is its level or, if it opens a part of the end matter, that part.
LEVELS = ("1", "2", "3", "4")
ACKNOWLEDGEMENT, FUNDING, AVAILABILITY = "acknowledgement", "funding", "availability"
STATEMENT, APPENDIX, REFERENCES = "statement", "appendix", "references"
OPENS, RESUMES = "opens", "resumes"
# The key, in an excerpt's meta, of the number of each row's block.
BLOCKS = "farfield blocks"
_END_MATTER = cues.cue_numbers(
    ACKNOWLEDGEMENT, FUNDING, AVAILABILITY, STATEMENT, APPENDIX, REFERENCES, "authors"
)
_MAIN = cues.cue_numbers("introduction", "main")
_LINE = re.compile(".+")


class Block(NamedTuple):
    """A span of the zones: its stretch of each line of the document, and its segments."""

    label: str
    places: list[Place]
    first: int = 0
    last: int = 0


def blocks_of(analysis: Analysis) -> list[Block]:
    found, text = [], analysis.source.text
    for zones in analysis.of(LINES):
        assert zones.origin is not None
        # The finder reads a row of two cells as one line, since the first may be an entry's number.
        has_cells = bool(zones.meta[SEGMENTS].lines["table"].any())
        origin, opens_line = zones.origin, zones.meta[SEGMENTS].opens_line.tolist()
        segments = list(zip(origin.firsts.tolist(), origin.lasts.tolist(), strict=True))
        spans = sorted(zones.spans, key=lambda span: span.start)
        edges = np.array([(span.start, span.end) for span in spans], np.int64).reshape(-1, 2).T
        firsts, ends = (
            origin.ends.searchsorted(edges[0], "right"),
            origin.starts.searchsorted(edges[1]),
        )
        columns = (each.tolist() for each in (firsts, ends, *origin.lifted(*edges)))
        for span, first, end, low, high in zip(spans, *columns, strict=True):
            if not (places := segments[first:end]):
                continue
            # A correction may begin or end inside a segment.
            if places[0][0] < low < places[0][1]:
                places[0] = low, places[0][1]
            if places[-1][0] < high < places[-1][1]:
                places[-1] = places[-1][0], high
            for at in () if all(opens_line[first + 1 : end]) else range(len(places) - 1, 0, -1):
                if not opens_line[first + at]:
                    places[at - 1 : at + 1] = [(places[at - 1][0], places[at][1])]
            if has_cells:
                places = [x.span() for own in places for x in _LINE.finditer(text, *own)]
            found.append(Block(span.label, places, first, end - 1))
    return found


def marked_notes(document: Document) -> dict[tuple[str, str], Block]:
    """Return the notes that a file such as a DOCX marks as such, by their role and number."""
    found: dict[tuple[str, str], Block] = {}
    if document.layout is not None and (document.layout.lines["note"] != "").any():
        measured = lines_of(document)
        for key, place in zip(
            measured.table[["role", "note"]].tolist(), measured.places(), strict=True
        ):
            if key[1]:
                found.setdefault(key, Block(lines.FOOTNOTE, [])).places.append(place)
    return found


def joined(analysis: Analysis, blocks: Iterable[Block]) -> Iterator[list[Piece]]:
    """Yield the lines of each block as one, with their broken words mended."""
    text, joiner = analysis.source.text, None
    for _, places, _, _ in blocks:
        if len(places) == 1 and "\t" not in text[slice(*places[0])]:
            yield [places[0]]
        else:
            joiner = joiner or _joiner(analysis)
            yield list(matched(text, places, joiner.join([text[a:b] for a, b in places])))


def _joiner(analysis: Analysis) -> Joiner:
    """The finder's may have counted the paper's words already."""
    [body] = analysis.of(BODY)
    s: Segments = analysis.of(LINES)[0].meta[SEGMENTS]
    is_printed = s.medium == PRINTED
    return description(body, body.tokens).joiner if body.tokens and is_printed else s.joiner


def one_a_line(source: Document, rows: Iterable[Iterable[Piece]]) -> Document:
    return excerpt(source, [piece for row in rows for piece in ("\n", *row)][1:])


def classes_of(analysis: Analysis, part: Part) -> dict[int, str]:
    """Return the class of each block that is a row of this part, by the block's number."""
    found = {}
    for rows in analysis.of(part):
        heads = np.array([start for start, _ in part.rows(rows)])
        for span in rows.spans:
            row = heads.searchsorted(span.start, "right") - 1
            found[rows.meta[BLOCKS][row]] = span.label.rpartition(">")[2]
    return found


def _rows(source: Document, rows: dict[int, list[Piece]], columns: dict[str, object]) -> Document:
    found = one_a_line(source, rows.values())
    vars(found)["meta"] = {BLOCKS: list(rows)}
    return described(found, TOKENISERS["lines@1"](found.text), columns)


@component("paper-headings@1")
@dataclass(frozen=True)
class Headings(Part):
    """A heading on each line. Its features compare it with the others."""

    def cut(self, analysis: Analysis) -> list[Document]:
        blocks = blocks_of(analysis)
        numbers = [n for n, block in enumerate(blocks) if block.label == lines.HEADING]
        if not numbers:
            return []
        [zones] = analysis.of(LINES)
        s: Segments = zones.meta[SEGMENTS]
        firsts, lasts = np.array([blocks[n][2:] for n in numbers]).T
        shared = ("cue", "any-cue", "form", "face", "indent", "marked", "listed", "before-list")
        own = {name: columns_of(zones)[name][firsts] for name in shared}
        run_in = ~after(s.opens_line, True)[lasts]
        # Two levels may have one type, and differ in their numbers or in how they stand.
        parts = s.look[lasts], own["form"] * (own["form"] != cues.DECIMAL), run_in, own["marked"]
        looks = np.unique(np.column_stack(parts), axis=0, return_inverse=True)[1].ravel()
        is_main = among(own["cue"], _MAIN)
        top = int(np.argmax(looks == np.bincount(looks, is_main + 0.001 * s.size[lasts]).argmax()))
        top = top if is_main.any() else 0
        ending = latest(among(own["cue"], _END_MATTER))
        goes_on = (looks == looks[top]) & (is_main | among(own["form"], (cues.DECIMAL, cues.ROMAN)))
        adjoins = np.diff(numbers, prepend=-2) == 1
        marks = s.lines["heading"][firsts].astype(np.int64)
        own |= {
            "run-in": run_in,
            "as-top": 2 * (looks == looks[top]) + (s.look[lasts] == s.look[lasts[top]]),
            "top-form": np.full(len(looks), own["form"][top]),
            "to-top": bins(s.size[lasts] / s.size[lasts[top]], 0.85, 0.98, 1.02),
            "capitals": 2 * s.capitals[lasts] + s.capitals[lasts[top]],
            "nesting": _nesting(looks.tolist(), int(looks[top]), s.size[lasts].tolist()),
            "under-top": (marks > 0) * (3 + (marks - marks[top]).clip(-2, 4)),
            "adjoins": 2 * adjoins + after(adjoins, False),
            "ending": np.where(before(ending, -1) < 0, 0, own["cue"][before(ending, -1)]),
            "as-ending": (ending >= 0) * (1 + (looks == looks[before(ending, -1)])),
            "main-ahead": is_main[::-1].cumsum()[::-1] > is_main,
            "top-ahead": (goes_on[::-1].cumsum()[::-1] > goes_on) + 2 * (own["listed"] > 0),
            "look-main": bins(np.bincount(looks, is_main)[looks] - is_main, 1, 2),
            "look": looks.clip(max=255),
        }
        rows = dict(zip(numbers, joined(analysis, (blocks[n] for n in numbers)), strict=True))
        return [_rows(analysis.source, rows, own)]


HEADINGS = Headings()


def _nesting(looks: list[int], top: int, sizes: list[float]) -> object:
    """The level of each heading if a look that is new, and no larger, always opens a lower one."""
    above: list[tuple[int, float]] = []
    found = []
    for look, size in zip(looks, sizes, strict=True):
        known = [each for each, _ in above]
        if look == top or look in known:
            del above[0 if look == top else known.index(look) :]
        while above and above[-1][1] < size - 0.4:
            above.pop()
        above.append((look, size))
        found.append(min(len(above), 5))
    return np.array(found)


@component("paper-breaks@1")
@dataclass(frozen=True)
class Breaks(Part):
    """The first line of each paragraph that a float or a note parts from the one before.

    The abstract's paragraphs count too, apart from the body's.
    """

    def cut(self, analysis: Analysis) -> list[Document]:
        blocks, pairs = blocks_of(analysis), []
        earlier: dict[str, int] = {}
        for number, block in enumerate(blocks):
            if earlier.get(block.label, number) < number - 1:
                pairs.append((number, blocks[earlier[block.label]].last, block.first))
            if block.label in (lines.PARAGRAPH, lines.ABSTRACT):
                earlier[block.label] = number
            elif block.label in (lines.HEADING, lines.FORMULA):
                earlier.clear()
        if not pairs:
            return []
        [zones] = analysis.of(LINES)
        numbers, lasts, firsts = np.array(pairs).T
        s, columns = zones.meta[SEGMENTS], columns_of(zones)
        openers = [block.first for block in blocks if block.label == lines.PARAGRAPH]
        share = (columns["indent"][openers] == 3).mean() if openers else np.nan
        indented = bins(np.full(len(pairs), share), 0.15, 0.4)
        own = {name: columns[name][firsts] for name in ("first", "indent", "form", "medium")}
        own |= {name: columns[name][lasts] for name in ("last", "room")}
        own |= {"end": [columns["end"][at] for at in lasts], "indented": indented}
        own["restyled"] = s.look[firsts] != s.look[lasts]
        rows = {n: list[Piece](blocks[n].places[:1]) for n in numbers.tolist()}
        return [_rows(analysis.source, rows, own)]


BREAKS = Breaks()
