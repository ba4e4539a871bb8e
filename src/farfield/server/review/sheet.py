"""An analysis as one text for a person to correct, and the way back to the document's offsets.

A pipeline with a main stage shows that stage's excerpts, such as a paper's references one a line.
Any other shows the whole document.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from farfield.core.document import Change, Document, Span
from farfield.pipeline.analysis import Analysis
from farfield.pipeline.anchors import layer_of
from farfield.pipeline.classifying import Classifying
from farfield.pipeline.parts import WHOLE, Part, lifted, lowered, stretches
from farfield.pipeline.pipeline import Pipeline
from farfield.tagger.correcting.spans import in_order


class Shown(NamedTuple):
    """An excerpt, and the offset at which the sheet has it."""

    part: Part
    document: Document
    base: int

    def moved(self, spans: Iterable[Span], sign: int = 1) -> list[Span]:
        """Return its spans in the sheet's offsets or, with a sign of -1, the other way round."""
        by = sign * self.base
        return [replace(s, start=s.start + by, end=s.end + by) if by else s for s in spans]


class Row(NamedTuple):
    """A row that can be cut anew, in the sheet's offsets."""

    shown: Shown
    start: int
    end: int
    name: str
    confidence: float

    def stretches(self, start: int, end: int) -> list[tuple[int, int]]:
        """Return the stretches of the whole document that some of it is made of."""
        return stretches(self.shown.document, start - self.shown.base, end - self.shown.base)


@dataclass(frozen=True, eq=False)
class Sheet:
    pipeline: Pipeline | None
    analysis: Analysis
    anchors: Sequence[Span]

    @cached_property
    def excerpts(self) -> list[Shown]:
        if not (self.pipeline and self.pipeline.main):
            return [Shown(WHOLE, self.analysis.document, 0)]
        found, base = [], 0
        for part in self.pipeline.main_parts:
            for document in self.analysis.of(part):
                found.append(Shown(part, document, base))
                base += len(document.text) + 1
        return found

    @cached_property
    def text(self) -> str:
        return "\n".join(each.document.text for each in self.excerpts)

    @cached_property
    def classifier(self) -> Classifying | None:
        """The stage that gives each row a class."""
        found = (
            self.pipeline.classifiers(self.excerpts[0].part) if self.pipeline and self.rows else ()
        )
        return next(iter(found), None)

    @cached_property
    def rows(self) -> list[Row]:
        return [
            Row(each, each.base + start, each.base + end, *facts)
            for each in self.excerpts
            if each.part.row_labels
            for (start, end), facts in zip(
                each.part.rows(each.document), each.part.row_facts(each.document), strict=True
            )
        ]

    @cached_property
    def _layers(self) -> dict[str, tuple[Span, ...]]:
        layers: dict[str, list[Span]] = {}
        for each in self.excerpts:
            for span in each.moved(each.document.spans):
                layers.setdefault(layer_of(span.label), []).append(span)
        return {layer: in_order(spans) for layer, spans in layers.items()}

    def spans(self, layer: str = "") -> tuple[Span, ...]:
        """Return what the stages found in one layer."""
        return self._layers.get(layer, ())

    def known(self, layer: str = "") -> list[Span]:
        """Return the anchors of one layer."""
        found = []
        for each in self.excerpts:
            prefix = each.part.prefix
            own = [span for span in self.anchors if layer_of(span.label) == prefix + layer]
            found += each.moved(lowered(each.document, own, prefix))
        return found

    def changes(self) -> list[Change]:
        """Return where the whole document overruled the local model."""
        return [
            replace(x, before=tuple(each.moved(x.before)), after=tuple(each.moved(x.after)))
            for each in self.excerpts
            for x in each.document.changes
        ]

    def in_whole(self, spans: Iterable[Span]) -> list[Span]:
        """Return spans of the sheet as anchors on the whole document."""
        found = []
        for span in spans:
            each = next(each for each in reversed(self.excerpts) if each.base <= span.start)
            found += lifted(each.document, each.moved([span], -1), each.part.prefix)
        text = self.analysis.source.text
        return [Span(s.start, s.end, s.label, text[s.start : s.end]) for s in found]
