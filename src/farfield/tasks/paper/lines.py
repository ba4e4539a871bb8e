"""The lines that get a zone: a paper's body without its reference list.

A line is cut in two where a run-in heading may end, and on the first pages at a wide gap. A cut
only gives the model a choice: one span may well cover both sides.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Longs
from farfield.core.characters import code_points
from farfield.core.document import Document, Span
from farfield.core.excerpts import excerpt_of_lines, outermost
from farfield.core.layout import Layout
from farfield.core.registry import component
from farfield.features.tokenisers.base import tokens_of
from farfield.layout import measures
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.parts import Part
from farfield.tasks.paper import cues
from farfield.tasks.paper.columns import after, among, before, columns_of, described, latest
from farfield.tasks.paper.line_features import line_features
from farfield.tasks.paper.segments import CAPITAL, DIGIT, KINDS, SMALL, Segments, Zone
from farfield.tasks.references.finding import labels as found_by_finder
from farfield.tasks.references.finding.features.binning import changes
from farfield.tasks.references.finding.stage import BODY

TITLE, AUTHORS, AFFILIATION, ABSTRACT, KEYWORDS = (
    "title",
    "authors",
    "affiliation",
    "abstract",
    "keywords",
)
FRONT = "front"  # the rest of the header, wherever it is printed: dates, licence, editors
HEADING, PARAGRAPH, FORMULA, FOOTNOTE = "heading", "paragraph", "formula", "footnote"
CAPTION, TABLE = "caption", "table"
FIGURE = "figure"  # the text in a figure or a listing
BOX = "box"  # prose beside the running text: key points, a second abstract
CONTENTS = "contents"
MARGIN = "margin"  # no zone, but the role that the reader gives to running heads
# The key, in the excerpt's meta, of its Segments.
SEGMENTS = "farfield segments"

*_, _KEYWORDS = _CUT_AFTER = cues.cue_numbers("abstract", "summary", "keywords")
_CLOSING = code_points(".:：—–?")
_STOP = re.compile(r"\.\s+(?=[^:：—.]{2,20}[:：—])")
_LONGEST_LEAD, _LONGEST_BADGE, _FRONT_LINES, _MARGINS = 160, 25, 300, 16


@component("paper-lines@1")
@dataclass(frozen=True)
class Lines(Part):
    """One segment on each line of the excerpt."""

    @property
    def prefix(self) -> str:
        return "zone>"

    def cut(self, analysis: Analysis) -> list[Document]:
        [body] = analysis.of(BODY)
        if not body.spans:
            return []
        places = np.array([[x.start for x in body.spans], [x.end - 1 for x in body.spans]]).T
        listed = np.array([span.label in found_by_finder.IN_LIST for span in body.spans])
        # The finder has cuts of its own, which count here only at the edge of a list.
        opens = changes((code_points(body.text) == 10).nonzero()[0].searchsorted(places[:, 0]))
        opens |= listed != before(listed)
        starts, lasts = places[opens & ~listed, 0], places[after(opens, True) & ~listed, 1]
        starts, lasts = outermost(body, starts)[1], outermost(body, lasts)[1]
        follows = before(listed, False)[opens & ~listed]
        source, measured = analysis.source, measures.lines_of(analysis.source)
        kept = ~(_badges(measured, starts) & (measures.medium_of(source) == "printed"))
        starts, lasts, follows = starts[kept], lasts[kept], follows[kept]
        # Word's text boxes are no part of the finder's body.
        if (boxed := measured.table["role"] == "sidebar").any():
            order = (starts := np.append(starts, measured.starts[boxed])).argsort()
            starts, lasts = starts[order], np.append(lasts, measured.ends[boxed] - 1)[order]
            follows = np.append(follows, np.zeros(boxed.sum(), bool))[order]
        return [_with_lines(source, measured, starts, lasts + 1, follows)] if len(starts) else []

    # These two modules import the labels from here.
    def declared(self, document: Document) -> list[Span]:
        from farfield.tasks.paper.declared import declared_zones

        return [_span_of(document, zone) for zone in declared_zones(document.meta[SEGMENTS])]

    def mended(self, document: Document, spans: Sequence[Span]) -> Sequence[Span]:
        from farfield.tasks.paper.mending import mended_zones

        assert document.origin is not None
        firsts = document.origin.ends.searchsorted([x.start for x in spans], "right").tolist()
        ends = document.origin.starts.searchsorted([x.end for x in spans]).tolist()
        found = defaultdict[Zone, list[Span]](list)  # A correction may cut a segment into several.
        for span, first, end in zip(spans, firsts, ends, strict=True):
            found[Zone(span.label, first, end)].append(span)
        zones = mended_zones(list(found), document.meta[SEGMENTS], columns_of(document))
        return [span for zone in zones for span in found.get(zone) or [_span_of(document, zone)]]


LINES = Lines()


def _span_of(document: Document, zone: Zone) -> Span:
    assert document.origin is not None
    start, end = int(document.origin.starts[zone.first]), int(document.origin.ends[zone.end - 1])
    return Span(start, end, zone.label, document.text[start:end], 1.0)


def _badges(measured: measures.Lines, starts: Longs) -> Bools:
    """Short lines such as "Open Access", which stand beside a title and would cut it in two."""
    found = np.zeros(len(starts), bool)
    if len(starts) > 2:
        rows = measured.starts.searchsorted(starts[:_FRONT_LINES], "right") - 1
        table, length = measured.table[rows], (measured.ends - measured.starts)[rows]
        above, own, below = table[:-2], table[1:-1], table[2:]
        drop = (below["baseline"] - above["baseline"]) / np.maximum(above["size"], 1)
        found[1 : len(rows) - 1] = (
            (above["size"] > 1.25 * np.median(measured.table["size"]))
            & (above["size"] == below["size"])
            & (own["size"] < 0.9 * above["size"])
            & (np.abs(drop - 1.2) < 0.3)
            & (own["left"] > above["right"])
            & (length[1:-1] < _LONGEST_BADGE)
        )
    return found


def _with_lines(
    source: Document, lines: measures.Lines, starts: Any, ends: Any, follows_list: Bools
) -> Document:
    """Return the excerpt of these lines of a document, cut into segments and described."""
    text = source.text
    ends = np.clip(ends, starts + 1, len(text))
    layout = source.layout or Layout.of_styles("text", text)
    kinds = KINDS.of(code_points(text))
    table = lines.table[lines.starts.searchsorted(starts, "right") - 1]
    at_front = table["page"] <= table["page"][0] + 1
    cuts = {*_run_in(layout, text, kinds, starts, ends, at_front).tolist()}
    cuts.update(_keywords_in(text, starts[at_front][:_FRONT_LINES], ends[at_front]))
    places, rows, openings = list[int](), [], []
    inner = np.array(sorted(cuts), np.int64)
    bounds = zip(
        inner.searchsorted(starts).tolist(), inner.searchsorted(ends).tolist(), strict=True
    )
    for row, (start, end, (low, high)) in enumerate(
        zip(starts.tolist(), ends.tolist(), bounds, strict=True)
    ):
        pending = [end, *inner[low:high][::-1].tolist()] if low < high else [end]
        while pending:
            line = text[start : pending[-1]].rstrip()
            opening = cues.opening_of(line)
            labelled = opening.cue in _CUT_AFTER and (
                opening.standing == cues.LABEL or line[: opening.end].isupper()
            )
            if labelled and line[opening.end :].strip():
                pending.append(start + len(line) - len(line[opening.end :].lstrip()))
                continue
            if line:
                places += start, start + len(line)
                rows.append(row)
                openings.append(opening)
            start = pending.pop()
    firsts, lasts = np.fromiter(places, np.int64).reshape(-1, 2).T
    found = excerpt_of_lines(source, firsts, lasts, with_layout=False)
    assert found.origin is not None
    opens = np.diff(rows, prepend=-1) > 0
    follows, heads = follows_list[rows] & opens, _margins(lines)
    segments = Segments(
        text, layout, kinds, firsts, lasts, table[rows], opens, follows, openings, heads
    )
    vars(found)["meta"] = {SEGMENTS: segments}
    tokens = tokens_of(found.origin.starts, found.origin.ends)
    return described(found, tokens, line_features(segments))


def _margins(measured: measures.Lines) -> list[tuple[int, int]]:
    """The places of the first running heads and feet."""
    early = measured.table["page"] <= measured.table["page"][:1] + 2
    rows = np.flatnonzero(early & (measured.table["role"] == MARGIN))[:_MARGINS]
    return list(zip(measured.starts[rows].tolist(), measured.ends[rows].tolist(), strict=True))


def _keywords_in(text: str, starts: Longs, ends: Longs) -> Iterator[int]:
    """Where the keywords begin in the abstract's last line."""
    for start, end in zip(starts.tolist(), ends.tolist(), strict=False):
        for stop in _STOP.finditer(text, start, end):
            opening = cues.opening_of(text[stop.end() : end])
            if (opening.cue, opening.standing) == (_KEYWORDS, cues.LABEL):
                yield stop.end()


def _run_in(
    layout: Layout, text: str, kinds: Any, starts: Longs, ends: Longs, at_front: Bools
) -> Longs:
    """Where a line's emphasised opening ends, and where a gap parts a line at the front."""
    words, (firsts, lasts) = layout.words, layout.offsets
    if not len(words):
        return firsts
    order = starts.argsort()
    line = order[(starts[order].searchsorted(firsts, "right") - 1).clip(0)]
    inside = (starts[line] < firsts) & (firsts < ends[line])
    head = latest(~inside).clip(0)
    counted = np.append(0, ((kinds == SMALL) | (kinds == CAPITAL)).cumsum())
    letters = counted[lasts] - counted[firsts]

    def so_far(values: Any) -> Any:
        sums = values.cumsum() - values
        return sums - sums[head]

    usual = np.bincount(words["font"], letters).argmax()
    face = words["font"].astype(np.int64) * 4 + 2 * words["bold"] + words["italic"]
    previous = before(latest(letters > 0)).clip(0)
    weight = (2 * words["bold"] + words["italic"] + (words["font"] != usual)).astype(np.int64)
    changed = (face != face[previous]) | (words["size"] < 0.93 * words["size"][previous])
    closed = among(code_points(text)[before(lasts, 1) - 1], _CLOSING)
    spaced = firsts > before(lasts)
    lead = so_far(letters)
    run_in = (
        changed
        & (weight <= weight[previous])
        & (2 * so_far(letters * (weight > 0)) > lead)
        & (closed | (spaced & (words["bold"] | (words["font"] != usual))[previous]))
        & (closed | ~words["italic"][previous] | words["bold"][previous])
        & among(kinds[firsts], (CAPITAL, DIGIT))
        & (spaced | (kinds[firsts] == CAPITAL))
        & ~words["raised"]
        & (lead < _LONGEST_LEAD)
        & ~(at_front[line] & (words["size"] > 1.4 * np.median(words["size"])))  # in a title
    )
    possible = inside & (lead >= 3)
    run_in &= possible
    wide = possible & at_front[line] & (code_points(text)[firsts - 1] == 9)
    return np.asarray(firsts[(run_in & (so_far(run_in) == 0)) | wide])
