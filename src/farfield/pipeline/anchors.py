"""Converting between anchors and labelled spans, the two forms of what is known of a document.

*Anchors* say what a person has decided: spans, and blanks (`O`) where there is none. All else is
open. Decoding takes these. *Labelled* spans say all that there is, with `?` over what is open.
Files and training take those. Each layer of labels (see parts.py) stands by itself.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from operator import attrgetter

from farfield.core.document import Span
from farfield.core.labels import OUTSIDE, UNKNOWN
from farfield.pipeline.parts import LAYER
from farfield.tagger.correcting.spans import Cover, in_order, merged

_TRIMMED_LINE = re.compile(r"\S(?:.*\S)?")
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.S)


def layer_of(label: str) -> str:
    """Return "reference>" for "reference>author/family", and "" for "PER"."""
    return label[: label.rfind(LAYER) + 1]


def last_name(label: str) -> str:
    """Return "family" for "reference>author/family"."""
    return label[max(label.rfind(LAYER), label.rfind("/")) + 1 :]


def by_layer(spans: Iterable[Span]) -> dict[str, list[Span]]:
    """Return each layer's spans, with the layer's name taken off their labels."""
    return {layer: renamed(own, layer, "") for layer, own in in_layers(spans).items()}


def in_layers(spans: Iterable[Span]) -> dict[str, list[Span]]:
    """Return each layer's spans as they are."""
    layers, layer = defaultdict[str, list[Span]](list), cache(layer_of)
    for span in spans:
        layers[layer(span.label)].append(span)
    return dict(layers)


def renamed(spans: Iterable[Span], old: str, new: str) -> list[Span]:
    """Return the spans with one prefix of their labels in place of another."""
    if old == new:
        return list(spans)
    return [
        Span(s.start, s.end, new + s.label.removeprefix(old), s.text, s.confidence) for s in spans
    ]


def not_overruled(anchors: Iterable[Span]) -> tuple[Span, ...]:
    """Return the anchors that no later one of their layer overrules."""
    layers = by_layer(anchors).items()
    return tuple(span for layer, own in layers for span in renamed(merged(own), "", layer))


def rivals_among(spans: Iterable[Span]) -> Callable[[Span], list[Span]]:
    """Return a function that gives those which equal a span, or cannot stand together with it."""
    covers: defaultdict[str, Cover] = defaultdict(Cover)
    for each in spans:
        covers[layer_of(each.label)].add(each)
    return lambda span: covers[layer_of(span.label)].rivals(span)


def gaps(
    text: str,
    spans: Sequence[Span],
    stretch: Span,
    labels: Collection[str],
    pattern: re.Pattern[str] = _TRIMMED_LINE,
) -> Iterator[Span]:
    """Yield spans with a stretch's label, line by line, over all of it that one layer leaves.

    If `labels` has any inside `a`, the gaps in a span of `a` are yielded too, as `a/LABEL`.
    """
    layer = layer_of(stretch.label)
    parent = cache(lambda label: label[: max(label.rfind("/", len(layer)), 0)])
    parents, by_parent = set(map(parent, labels)), defaultdict[str, list[Span]](list)
    for span in sorted(spans, key=attrgetter("start")):
        by_parent[parent(span.label)].append(span)
    reaches = {x: list(accumulate((s.end for s in own), max)) for x, own in by_parent.items()}
    for outer in (Span(stretch.start, stretch.end, ""), *(s for s in spans if s.label in parents)):
        inner = by_parent.get(outer.label, [])
        low = bisect_right(reaches.get(outer.label, ()), outer.start)
        high = bisect_left(inner, outer.end, key=lambda span: span.start)
        own = [(s.start, s.end) for s in inner[low:high] if outer.start < s.end]
        at, name = outer.start, f"{outer.label}/{stretch.label[len(layer) :]}"
        for first, last in [*own, (outer.end, outer.end)]:
            for gap in pattern.finditer(text, at, first) if at < first else ():
                yield Span(*gap.span(), name if outer.label else stretch.label, gap[0])
            at = max(at, last)


def as_labelled(text: str, anchors: Iterable[Span], labels: Collection[str]) -> tuple[Span, ...]:
    """Return anchors as training reads them. A layer that has none is left out."""
    return _completed(text, anchors, labels, OUTSIDE, UNKNOWN)


def as_anchors(text: str, spans: Iterable[Span], labels: Collection[str]) -> tuple[Span, ...]:
    """Return labelled spans as anchors."""
    return _completed(text, spans, labels, UNKNOWN, OUTSIDE)


def _completed(
    text: str, spans: Iterable[Span], labels: Collection[str], dropped: str, filled: str
) -> tuple[Span, ...]:
    found, name = list[Span](), cache(last_name)
    for layer, own in (in_layers(spans) or {"": []}).items():
        names = [label for label in labels if layer_of(label) == layer]
        # What is open in an excerpt's layer is one span however long, which keeps files small.
        pattern = _TRIMMED if layer and filled == UNKNOWN else _TRIMMED_LINE
        found += (span for span in own if name(span.label) != dropped)
        found += gaps(text, own, Span(0, len(text), layer + filled), names, pattern)
    return in_order(found)


def by_line(spans: Iterable[Span]) -> list[Span]:
    """Return the spans with each `?` cut at the ends of lines, as no sequence need cross them."""
    found = []
    for span in spans:
        if last_name(span.label) != UNKNOWN:
            found.append(span)
            continue
        for line in _TRIMMED_LINE.finditer(span.text):
            found.append(Span(span.start + line.start(), span.start + line.end(), span.label))
    return found


def says_nothing(span: Span) -> bool:
    """Whether a span only marks its stretch as open or as blank."""
    return last_name(span.label) in (UNKNOWN, OUTSIDE)
