"""What one tab shows: some excerpts end to end, and the way back to the document's offsets."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import groupby
from typing import NamedTuple

from farfield.core.document import Change, Document, Span
from farfield.core.spans import Link
from farfield.pipeline.analysis import Analysis, Known
from farfield.pipeline.anchors import in_layers, renamed
from farfield.pipeline.parts import Part, lifted, lowered, stretches
from farfield.pipeline.pipeline import Pipeline
from farfield.server.review.tabs import Tab
from farfield.tagger.correcting.spans import in_order


class Shown(NamedTuple):
    """An excerpt, the offset at which the sheet has it, and what its labels lack there."""

    part: Part
    document: Document
    base: int
    prefix: str

    def moved(self, spans: Iterable[Span], sign: int = 1) -> list[Span]:
        """Return its spans in the sheet's offsets or, with a sign of -1, the other way round."""
        if not (by := sign * self.base):
            return list(spans)
        return [Span(s.start + by, s.end + by, s.label, s.text, s.confidence) for s in spans]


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
    """A tab of an analysis that was made under some anchors."""

    pipeline: Pipeline | None
    analysis: Analysis
    anchors: Known
    tab: Tab

    def on(self, tab: Tab) -> "Sheet":
        return self if tab == self.tab else replace(self, tab=tab)

    @cached_property
    def excerpts(self) -> list[Shown]:
        found, base = [], 0
        for part in self.tab.parts:
            for document in self.analysis.of(part):
                found.append(Shown(part, document, base, part.prefix + self.tab.layer))
                base += len(document.text) + 1
        return found

    @cached_property
    def text(self) -> str:
        return "\n".join(each.document.text for each in self.excerpts)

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
    def _layers(self) -> dict[str, list[Span]]:
        own, layer = list[Span](), self.tab.layer
        for each in self.excerpts:
            spans = [span for span in each.document.spans if span.label.startswith(layer)]
            own += each.moved(renamed(spans, layer, ""))
        for part in {step.part for step in self.tab.steps}.difference(self.tab.parts):
            for inner in self.analysis.of(part):
                own += self.from_whole(lifted(inner, inner.spans, part.prefix))
        return in_layers(in_order(own))

    def spans(self, layer: str = "") -> list[Span]:
        """Return what the stages found: the spans, or in a layer its classes."""
        return self._layers.get(layer, [])

    @cached_property
    def _known(self) -> dict[str, list[Span]]:
        owner = cache(self.pipeline.owner) if self.pipeline else None
        own = (s for s in self.anchors.spans if not owner or owner(s.label) in self.tab.steps)
        return in_layers(self.from_whole(own))

    def known(self, layer: str = "") -> list[Span]:
        """Return the anchors of one layer."""
        return self._known.get(layer, [])

    @cached_property
    def links(self) -> dict[Span, list[Link]]:
        """The links from each of its spans. Their ends are the whole document's."""
        found: dict[Span, list[Link]] = {}
        for link in self.analysis.source.links if self.tab.layer else ():
            for source in self.from_whole([link.source]):
                found.setdefault(source, []).append(link)
        return found

    def changes(self) -> list[Change]:
        """Return where the whole document overruled the local model."""
        return [
            Change(
                tuple(each.moved(change.before)),
                tuple(each.moved(change.after)),
                change.rule,
                change.reason,
                tuple(each.moved(change.evidence)),
            )
            for each in ([] if self.tab.layer else self.excerpts)
            for change in each.document.changes
        ]

    def from_whole(self, spans: Iterable[Span]) -> list[Span]:
        """Return those spans of the whole document that belong here, in the sheet's offsets."""
        found: list[Span] = []
        if spans := list(spans):
            for prefix, excerpts in groupby(self.excerpts, lambda each: each.prefix):
                own = [span for span in spans if span.label.startswith(prefix)]
                for each in excerpts:
                    found += each.moved(lowered(each.document, own, prefix))
        return found

    def in_whole(self, spans: Iterable[Span]) -> list[Span]:
        """Return spans of the sheet as anchors on the whole document, in their order."""
        bases, found = [each.base for each in self.excerpts], []
        for number, own in groupby(spans, lambda span: bisect_right(bases, span.start) - 1):
            each = self.excerpts[number]
            found += lifted(each.document, each.moved(own, -1), each.prefix)
        text = self.analysis.source.text
        return [Span(s.start, s.end, s.label, text[s.start : s.end], s.confidence) for s in found]

    def place_of(self, span: Span) -> Span | None:
        """Return where the sheet has a stretch of the whole document, whatever its label."""
        for each in self.excerpts:
            for found in each.moved(lowered(each.document, [span], each.prefix)):
                return found
        return None
