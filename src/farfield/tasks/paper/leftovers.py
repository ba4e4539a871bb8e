"""The text that is in neither the prose nor a reference, so that a wrong zone loses nothing."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from farfield.core.document import Span
from farfield.layout.measures import lines_of
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.anchors import gaps
from farfield.pipeline.parts import lifted
from farfield.tasks.paper import blocks, lines
from farfield.tasks.paper.blocks import Block
from farfield.tasks.paper.front import Values
from farfield.tasks.paper.prose import LEFT_OUT, with_raised

_PAGE_NUMBER = re.compile(r"^\W*\d{1,5}\b\W*|\W*\b\d{1,5}\W*$")


def leftovers(analysis: Analysis, entries: Sequence[Span]) -> list[Values]:
    """Return the title page's blocks, the contents and the running heads, in their order."""
    source, zoned = analysis.source, blocks.blocks_of(analysis)
    found = [block for block in zoned if block.label in LEFT_OUT]
    # A correction inside a line may leave the rest of that line without a zone.
    for zones in analysis.of(lines.LINES):
        rest = gaps(zones.text, zones.spans, Span(0, len(zones.text), lines.FRONT), ())
        found += (Block(x.label, [(x.start, x.end)]) for x in lifted(zones, rest))
    taken = [place for block in (*zoned, *found) for place in block.places]
    found += _unzoned(analysis, [*taken, *((entry.start, entry.end) for entry in entries)])
    found.sort(key=lambda block: block.places[0])
    joined = blocks.joined(analysis, (x for x in found if x.places[1:]))
    rows = (next(joined) if x.places[1:] else x.places for x in found)
    texts = with_raised(blocks.one_a_line(source, rows)).split("\n") if found else []
    pages = (source.layout.pages_of(*x.places[0]) if source.layout else [] for x in found)
    return [
        {"type": block.label, "text": text, "page": next(iter(own), None)}
        for block, text, own in zip(found, texts, pages, strict=True)
    ]


def _unzoned(analysis: Analysis, taken: list[blocks.Place]) -> Iterator[Block]:
    """The lines that have none of these places. A running head counts once, without its page."""
    measured, seen = lines_of(analysis.source), {""}
    starts, ends = np.sort(np.array(taken, np.int64).reshape(-1, 2), axis=0).T
    is_free = starts.searchsorted(measured.ends) == ends.searchsorted(measured.starts, "right")
    for at in np.flatnonzero(is_free & (measured.table["note"] == "")).tolist():
        place = int(measured.starts[at]), int(measured.ends[at])
        is_margin = measured.table["role"][at] == lines.MARGIN
        key = _PAGE_NUMBER.sub("", analysis.source.text[slice(*place)][:300])
        if not is_margin or key not in seen:
            seen.add(key)
            yield Block(lines.MARGIN if is_margin else lines.FRONT, [place])
