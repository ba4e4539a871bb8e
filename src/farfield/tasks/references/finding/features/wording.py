"""Features of a segment's words, and of those around it."""

import re
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from farfield._kernels.arrays import Floats, Longs
from farfield.tasks.references.finding.features.binning import bins, mean_near
from farfield.tasks.references.finding.features.shapes import CLASS_OF, class_of, tokens_of
from farfield.tasks.references.finding.headings import heading_kind
from farfield.tasks.references.finding.numbering import Marker

_DATE_EARLY = re.compile(r"[^Ywvu]{1,40}Y")
_TRIPLE = re.compile("(?=(...))")
_REPEATS = re.compile(r"(.)(?=\1)")


def wording(texts: list[str], markers: list[Marker]) -> Iterator[tuple[str, Any]]:
    """Each feature's name and column. Shapes are those of shapes.py, less the marker."""
    words = [
        tokens_of(text[len(marker.text) :].lstrip()) or [" "]
        for text, marker in zip(texts, markers, strict=True)
    ]
    shapes = ["".join(map(class_of, own)) for own in words]
    briefs = _REPEATS.sub("", "\n".join(shapes)).split("\n")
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
    for name, (kinds, edges) in densities.items():
        counts = count_of(kinds)
        yield name, bins(counts / sizes, *edges)
        yield f"{name}-near", bins(mean_near(counts, 3) / mean_near(sizes, 3), *edges)


def _triples(brief: str) -> list[str]:
    return list(dict.fromkeys(map(sys.intern, _TRIPLE.findall(brief))))


def _known(word: str) -> str:
    """The word itself if it is short or listed; the rest would only tell the training topics."""
    return word if word.lower() in CLASS_OF or (len(word) < 3 and not word.isdigit()) else ""
