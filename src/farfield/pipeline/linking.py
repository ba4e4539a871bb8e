"""The stage that links one span to another, as a citation to the work that it means.

A log-linear model ranks the spans that a source might mean, and None for no link:

    P(target | source) ∝ exp(sum of the weights of features(source, target))
"""

import logging
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat

from farfield.core.document import Document, Span
from farfield.core.labels import OUTSIDE, UNKNOWN
from farfield.core.registry import Registry, component
from farfield.core.spans import Link
from farfield.models.chain import Options
from farfield.models.ranker import fit_ranker
from farfield.pipeline.analysis import Analysis, Known
from farfield.pipeline.anchors import last_name, layer_of, says_nothing
from farfield.pipeline.parts import LAYER, WHOLE
from farfield.pipeline.stage import Stage, Trainer
from farfield.tagger.correcting.spans import Cover, touching

log = logging.getLogger("farfield")

Features = Mapping[Span | None, Sequence[str]]
Choose = Callable[[Span, Features], Link | None]
# Each option's features, and the index of the right one.
Choice = tuple[Sequence[Sequence[str]], int]

# Each goes through a document's sources, in any order, and offers `choose` the targets of each.
# It returns the analysis with the sources and the links that it keeps added to the whole document.
# A source that may stand for itself, as a work's first citation does, is among its own targets.
# One that may have several links is offered once for each.
LINKERS: Registry[Callable[[Analysis, Choose], Analysis]] = Registry("linker")
_TRAINING = Options(c2=0.3)
# Adapting rehearses the choices that the model is this sure of. Without them, one correction
# moves the features that all sources share, and so the links of every other document.
_SURE = 0.99


@component("linking@1")
@dataclass(frozen=True, eq=False, repr=False)
class Linking(Stage):
    """Its links have its name as their label, and its sources are spans in the layer `NAME>`.

    `kinds` are the sources' labels in that layer. Where a source is an anchor, so is its link, or
    the lack of one.
    """

    linker: str
    kinds: tuple[str, ...]
    weights: Mapping[str, float] = field(default_factory=dict)

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.name + LAYER + kind for kind in self.kinds)

    @property
    def is_trained(self) -> bool:
        return bool(self.weights)

    def claims(self, label: str) -> bool:
        return layer_of(label) == self.name + LAYER

    def run(self, analyses: Sequence[Analysis], anchors: Sequence[Known]) -> list[Analysis]:
        return [self._linked(*pair) for pair in zip(analyses, anchors, strict=True)]

    def given(self, analysis: Analysis, gold: Known) -> Analysis:
        return self._linked(analysis, gold)

    def trained(
        self, analyses: Sequence[Analysis], golds: Sequence[Known], trainer: Trainer
    ) -> "Linking":
        choices: list[Choice] = []
        for analysis, gold in zip(analyses, golds, strict=True):
            self._linked(analysis, gold, choices)
        if not choices:
            return self
        c2 = trainer.options(_TRAINING).c2
        return replace(self, weights=fit_ranker(choices, c2, self.weights))

    def _linked(
        self, analysis: Analysis, known: Known, choices: list[Choice] | None = None
    ) -> Analysis:
        """Link under anchors, and note in `choices` each that an anchor decided, or is sure."""
        anchors = [replace(s, confidence=1.0) for s in known.spans if not says_nothing(s)]
        cover, blanks = Cover(anchors), [s for s in known.spans if last_name(s.label) == OUTSIDE]
        targets: dict[Span, list[Span]] = {}
        for link in known.links:
            targets.setdefault(link.source, []).append(link.target)
        made, unreached = list[tuple[Span, Choice]](), {x: own[0] for x, own in targets.items()}
        sure: list[Choice] = []
        # Labels from corrections say what is unknown. Elsewhere, a source without one was deleted.
        unknown = [span for span in known.spans if last_name(span.label) == UNKNOWN]

        def choose(source: Span, options: Features) -> Link | None:
            if not (decided := cover.at(source.start, source.end, 0)):
                best, chance = self._best(options)
                if unknown and None in options and not touching([source], unknown):
                    made.append((source, _choice(options, None)))
                elif choices is not None and self.is_trained and chance >= _SURE:
                    sure.append(_choice(options, best))
                return Link(source, best, self.name, chance) if best else None
            meant = targets.get(decided[0], decided[:1])
            target = next((x for x in options if x and any(map(_alike, repeat(x), meant))), None)
            if target:
                unreached.pop(decided[0], None)
            if None in options or target:
                made.append((decided[0], _choice(options, target)))
            return Link(source, target, self.name, 1.0) if target else None

        linked = LINKERS[self.linker](analysis, choose)
        if choices is not None:
            # To choose none because the right target was not offered is nothing to learn from.
            if learnt := [choice for source, choice in made if source not in unreached]:
                choices += learnt + sure
            for source, target in unreached.items():
                log.warning(
                    "%r cannot link to %r, so that is not learnt.", source.text, target.text[:60]
                )
        if blanks:
            linked = linked.with_part(WHOLE, [self._without(linked.source, blanks)])
        if not anchors:
            return linked
        return linked.with_part(WHOLE, [self._imposed(linked, cover, anchors, known.links)])

    def _best(self, options: Features) -> tuple[Span | None, float]:
        weight = self.weights.get
        scores = {target: sum(map(weight, own, repeat(0.0))) for target, own in options.items()}
        best = max(scores, key=scores.__getitem__)
        total = sum(math.exp(score - scores[best]) for score in scores.values())
        return best, 1 / total

    def _without(self, whole: Document, blanks: Sequence[Span]) -> Document:
        """The whole document without the sources that a person deleted, or their links."""
        gone = {span for span in touching(whole.spans, blanks) if self.claims(span.label)}
        links = tuple(link for link in whole.links if gone.isdisjoint((link.source, link.target)))
        return replace(whole, spans=tuple(s for s in whole.spans if s not in gone), links=links)

    def _imposed(
        self, linked: Analysis, cover: Cover, anchors: Sequence[Span], links: Sequence[Link]
    ) -> Document:
        """The whole document with the anchors in place of the sources that they overlap."""

        def standing(span: Span) -> Span:
            rivals = cover.at(span.start, span.end, 0) if self.claims(span.label) else []
            return rivals[0] if rivals else span

        whole = linked.source
        kept = [span for span in whole.spans if standing(span) is span]
        moved = (
            replace(x, source=standing(x.source), target=standing(x.target)) for x in whole.links
        )
        own = {link.source for link in links}
        free = [link for link in moved if link.source not in own]
        return replace(whole, spans=(*kept, *anchors), links=(*free, *links))


def _choice(options: Features, right: Span | None) -> Choice:
    return list(options.values()), list(options).index(right)


def _alike(one: Span, other: Span) -> bool:
    return one.label == other.label and one.start < other.end and other.start < one.end
