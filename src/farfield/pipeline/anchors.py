"""The two ways to write down what is known of a document, and the way from each to the other.

*Anchors* say what a person has decided: spans, and blanks (`O`) where there is none. All else is
open. Decoding takes these. *Labelled* spans say all that there is, with `?` over what is open.
Files and training take those. Each layer of labels (see parts.py) stands by itself.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate

from farfield.core.document import Span
from farfield.core.labels import OUTSIDE
from farfield.pipeline.parts import LAYER
from farfield.tagger.correcting.spans import Cover, in_order, merged, parent_of
from farfield.training.gold import UNKNOWN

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
    layers: dict[str, list[Span]] = {}
    for span in spans:
        layer = layer_of(span.label)
        layers.setdefault(layer, []).extend(renamed([span], layer, ""))
    return layers


def renamed(spans: Iterable[Span], old: str, new: str) -> list[Span]:
    """Return the spans with one prefix of their labels in place of another."""
    if old == new:
        return list(spans)
    return [
        Span(s.start, s.end, new + s.label.removeprefix(old), s.text, s.confidence) for s in spans
    ]


def settled(anchors: Iterable[Span]) -> tuple[Span, ...]:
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
    parents = {each.rpartition("/")[0] for each in labels}
    by_parent: dict[str, list[Span]] = {}
    for span in in_order(spans):
        by_parent.setdefault(parent_of(span), []).append(span)
    reaches = {x: list(accumulate((s.end for s in own), max)) for x, own in by_parent.items()}
    for outer in (Span(stretch.start, stretch.end, ""), *(s for s in spans if s.label in parents)):
        inner = by_parent.get(outer.label, [])
        low = bisect_right(reaches.get(outer.label, ()), outer.start)
        high = bisect_left(inner, outer.end, key=lambda span: span.start)
        own = [(s.start, s.end) for s in inner[low:high] if outer.start < s.end]
        at, name = outer.start, f"{outer.label}/{stretch.label}".lstrip("/")
        for first, last in [*own, (outer.end, outer.end)]:
            yield from (
                Span(*gap.span(), name, gap[0]) for gap in pattern.finditer(text, at, first)
            )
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
    found: list[Span] = []
    for layer, own in (by_layer(spans) or {"": []}).items():
        names = [label.removeprefix(layer) for label in labels if layer_of(label) == layer]
        # What is open in an excerpt's layer is one span however long, which keeps files small.
        pattern = _TRIMMED if layer and filled == UNKNOWN else _TRIMMED_LINE
        rest = gaps(text, own, Span(0, len(text), filled), names, pattern)
        kept = (span for span in own if last_name(span.label) != dropped)
        found += renamed([*kept, *rest], "", layer)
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
