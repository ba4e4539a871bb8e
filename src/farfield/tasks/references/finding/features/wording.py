"""Features of a segment's words, and of those around it."""

import re
from collections.abc import Iterator
from operator import itemgetter
from typing import Any

import numpy as np

from farfield._kernels.arrays import Floats, Longs
from farfield.features.bags import Bags
from farfield.tasks.references.finding.features.binning import bins, changes, mean_near
from farfield.tasks.references.finding.features.shapes import CLASS_OF, Shaped, shaped
from farfield.tasks.references.finding.headings import heading_kind
from farfield.tasks.references.finding.numbering import Marker

_DATE_EARLY = re.compile(r"[^Ywvu]{1,40}Y")
_LEAD_IN = re.compile(r"[^\W\d][\w /]{2,45}(?=[:：])")


def wording(texts: list[str], markers: list[Marker]) -> Iterator[tuple[str, Any]]:
    """Each feature's name and column. Shapes are those of shapes.py, less the marker."""
    pairs = zip(texts, markers, strict=True)
    tokens = shaped([text[len(marker.text) :].lstrip() for text, marker in pairs])
    shapes, codes = (
        tokens.classes[:-1].decode().split("\n"),
        np.frombuffer(tokens.classes, np.uint8),
    )
    sizes = np.array(list(map(len, shapes)))
    firsts = (sizes + 1).cumsum() - sizes - 1
    brief = codes[changes(codes)]
    for count in (1, 2, 3, 5):
        yield f"open{count}", list(map(itemgetter(slice(count)), shapes))
    for count in (1, 2, 4):
        yield f"end{count}", list(map(itemgetter(slice(-count, None)), shapes))
    yield "opening", [each[:7] for each in brief[:-1].tobytes().decode().split("\n")]
    yield "classes", _grams(brief, 1)
    yield "triples", _grams(brief, 3)
    yield "first-word", _known(tokens, firsts)
    stopped = np.array([word in ".:" for word in tokens.words(firsts + sizes - 1)]) & (sizes > 1)
    yield "last-word", _known(tokens, firsts + sizes - 1 - stopped)
    short = tokens.words(((sizes < 6).repeat(sizes + 1) & (codes != 10)).nonzero()[0])
    yield (
        "title-words",
        Bags(list(map(str.lower, short)), np.arange(len(short)), sizes * (sizes < 6)),
    )
    leads = (_LEAD_IN.match(x) if ":" in x or "：" in x else None for x in texts)
    yield "lead-in", [lead[0].lower().split() if lead else [] for lead in leads]
    yield "heading", list(map(heading_kind, texts))
    yield "date-early", np.array(["Y" in x and bool(_DATE_EARLY.match(x)) for x in shapes])
    yield "length", bins(np.array(list(map(len, texts)), float), 5, 12, 25, 45, 75, 130, 300, 600)

    def count_of(kinds: str, at: Longs | None = None) -> Floats:
        chosen = np.zeros(128)
        chosen[list(kinds.encode())] = 1
        return np.add.reduceat(chosen.take(codes), firsts) if at is None else chosen[codes[at]]

    yield "dated", (dated := count_of("Yu") > 0)
    undated = np.cumsum(dated)
    yield "undated", bins(np.bincount(undated, sizes * ~dated)[undated], 1, 25, 50, 90, 160, 300)
    yield "signals", bins(mean_near(count_of("S") > 0, 8), 0.01, 0.08, 0.2)
    yield "prose-far", bins(mean_near(count_of("vVk") > 0, 10), 0.05, 0.15, 0.3, 0.5, 0.7)
    yield "closed", (closed := count_of(".)]nYNu", firsts + sizes - 1)) > 0
    yield "closed-near", bins(mean_near(closed, 5), 0.25, 0.45, 0.65, 0.8, 0.95)
    yield "capital-near", bins(mean_near(count_of("WIACHhF", firsts), 5), 0.25, 0.5, 0.7, 0.9)
    densities = {
        "prose": ("vVk", (0.005, 0.03, 0.06, 0.1, 0.16)),
        "marks": (".,;:", (0.03, 0.08, 0.14, 0.2, 0.28, 0.38)),
        "years": ("Y", (0.003, 0.012, 0.025, 0.05, 0.1)),
        "figures": ("n=\t", (0.02, 0.06, 0.12, 0.2, 0.3, 0.45)),
        "cues": ("JEPL", (0.003, 0.015, 0.035, 0.07)),
    }
    near = mean_near(sizes, 3)
    for name, (kinds, edges) in densities.items():
        counts = count_of(kinds)
        yield name, bins(counts / sizes, *edges)
        yield f"{name}-near", bins(mean_near(counts, 3) / near, *edges)


def _grams(codes: Any, length: int) -> Bags:
    """For each line of these ASCII codes, its distinct stretches of this length, in their order."""
    ends, count = codes == 10, max(len(codes) - length + 1, 0)
    grams, broken = np.zeros(count, np.int64), np.zeros(count, bool)
    for at in range(length):
        grams = grams << 8 | codes[at : at + count]
        broken |= ends[at : at + count]
    places = (~broken).nonzero()[0]
    # Sorting puts the places of a gram side by side, in their order, and so line by line.
    keys = np.sort(grams[places] << 32 | places)
    grams, places = keys >> 32, keys & 0xFFFFFFFF
    line_of, new = ends.cumsum(), changes(grams)
    members = np.full(len(codes), -1)
    members[places] = np.where(new | changes(line_of[places]), new.cumsum() - 1, -1)
    names = [gram.to_bytes(length).decode() for gram in grams[new].tolist()]
    kept = (members >= 0).nonzero()[0]
    return Bags(names, members[kept], np.bincount(line_of[kept], minlength=line_of[-1]))


def _known(tokens: Shaped, chosen: Longs) -> list[str]:
    """Each word itself if it is short or listed; the rest would only tell the training topics."""
    return [
        word if word.lower() in CLASS_OF or (len(word) < 3 and not word.isdigit()) else ""
        for word in tokens.words(chosen)
    ]
