"""The finder as a stage: it gives each segment of a document's body a span."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from farfield.constraints.base import ScoringContext
from farfield.core.batch import batch_of
from farfield.core.document import Document, Span, spans_of, with_results
from farfield.core.labels import UNKNOWN
from farfield.core.lattice import Lattice, marginals_of, rescored, tags_of
from farfield.core.registry import component
from farfield.decoding.plan import Plan
from farfield.layout.body import body_of
from farfield.pipeline.analysis import Analysis, How, Known
from farfield.pipeline.anchors import says_nothing
from farfield.pipeline.exports import Export
from farfield.pipeline.parts import Part
from farfield.pipeline.stage import Example
from farfield.pipeline.tagging import Tagging
from farfield.tagger.correcting.spans import is_blank
from farfield.tasks.references.finding import labels
from farfield.tasks.references.finding.constraints import required_labels
from farfield.tasks.references.finding.features import described, description
from farfield.tasks.references.finding.segments import cuts, segments_of

_CONTINUED = {
    labels.REFERENCE: labels.REFERENCE_CONTINUED,
    labels.PART: labels.REFERENCE_CONTINUED,
    labels.NOTE: labels.NOTE_CONTINUED,
}


@component("body@1")
@dataclass(frozen=True)
class Body(Part):
    """The document without its running heads, line numbers and marked notes."""

    def cut(self, analysis: Analysis) -> list[Document]:
        return [body_of(analysis.source)]


BODY = Body()


@component("finding@1")
@dataclass(frozen=True, eq=False, repr=False)
class Finding(Tagging):
    """An anchor decides the segments that it touches, and no others.

    So splitting one reference never cuts another anew. One that opens an entry in the middle of a
    segment, after another anchor, cuts the segment there.
    """

    def apply(
        self, documents: Sequence[Document], anchors: Sequence[Sequence[Span]], how: How
    ) -> list[Document]:
        found = map(self.segments, documents)
        return [
            _imposed(body, own) if own else body for body, own in zip(found, anchors, strict=True)
        ]

    def segments(self, document: Document) -> Document:
        """Return a body with its segments as tokens, and a span for each.

        The confidence of an entry's last segment includes that the next does not continue it.
        """
        body, tagger = described(document, self.model.tokeniser), self.model
        if body.tokens is None:
            return body
        lattice, plan = tagger.lattice(body), Plan(tagger.constraints)
        tags, sharpness = tags_of(lattice), tagger.sharpness
        names = np.array([*tags.labels, labels.BODY])[tags.label_ids]

        def decoded(lattice: Lattice) -> Any:
            return plan.best(ScoringContext(lattice, batch_of([body], None)))[0]

        found = names[path := decoded(lattice)]
        if required := required_labels(description(body, body.tokens), found.tolist()):
            scores = lattice.scores.copy()
            for at, label in required.items():
                scores[at, (names != label) & (label in names)] = -np.inf
            found = names[path := decoded(lattice := rescored(lattice, scores))]
        sharp = rescored(lattice, lattice.scores * sharpness, lattice.transitions * sharpness)
        marginals = marginals_of(sharp)
        chances = np.minimum((marginals * (names == names[:, None])[path]).sum(axis=1), 1)
        goes_on = np.append(marginals[1:, names == labels.REFERENCE_CONTINUED].sum(axis=1), 0)
        listed = np.array([name in labels.IN_LIST for name in names.tolist()])[path].nonzero()[0]
        firsts = np.flatnonzero(
            (names != labels.REFERENCE_CONTINUED)[path[listed]] | (listed == listed[:1])
        )
        if len(listed):
            lasts = listed[np.append(firsts[1:], len(listed)) - 1]
            least = np.minimum.reduceat(chances[listed], firsts)
            chances[lasts] = least * np.maximum(1 - goes_on[lasts], 0)
        starts, ends, texts = body.tokens.starts, body.tokens.ends, body.tokens.words(body.text)
        spans = spans_of(starts.tolist(), ends.tolist(), found.tolist(), texts, chances.tolist())
        return with_results(body, spans, ())

    def given(self, analysis: Analysis, gold: Known) -> Analysis:
        return self.run([analysis], [gold])[0]

    def labelled(self, example: Example) -> Iterable[Document]:
        body = described(example.document)
        if body.tokens is not None:
            unknown = replace(body, spans=(Span(0, len(body.text), UNKNOWN),))
            yield _imposed(unknown, [span for span in example.spans if not says_nothing(span)])


class Lines(Export):
    """The body with its layout and a span for each segment: ready to be corrected and learnt."""

    def result(self, analysis: Analysis) -> Document:
        [body] = analysis.of(BODY)
        return Document(body.text, body.spans, body.id, layout=body.layout)


def _imposed(body: Document, anchors: Sequence[Span]) -> Document:
    """The body with a span for each segment: its first anchor's, or else the one that it had."""
    if (tokens := body.tokens) is None:
        return body
    anchors = sorted(anchors, key=lambda span: span.start)
    firsts = tokens.ends.searchsorted([span.start for span in anchors], "right").tolist()
    lasts = (tokens.starts.searchsorted([span.end for span in anchors]) - 1).tolist()
    pairs = zip(anchors[1:], firsts[1:], lasts, strict=False)
    if more := [x.start for x, first, last in pairs if x.label in _CONTINUED and first == last]:
        tokens = segments_of(body.text, {*cuts(body.text), *more})
    places = list(zip(tokens.starts.tolist(), tokens.ends.tolist(), strict=True))
    had = np.searchsorted([span.start for span in body.spans], tokens.starts, "right") - 1
    spans = [
        Span(*place, body.spans[n].label, confidence=body.spans[n].confidence)
        for place, n in zip(places, had.tolist(), strict=True)
    ]
    for anchor in reversed(anchors):
        label = labels.BODY if is_blank(anchor) else anchor.label
        first = int(tokens.ends.searchsorted(anchor.start, "right"))
        for at in range(first, int(tokens.starts.searchsorted(anchor.end))):
            spans[at] = Span(*places[at], label, confidence=1.0)
            label = _CONTINUED.get(label, label)
    return replace(body, spans=tuple(spans), tokens=tokens)
