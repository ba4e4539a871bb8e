"""Which spans can stand together, when some of them are corrections."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from farfield.core.document import Document, Span
from farfield.core.labels import OUTSIDE


def parent_of(span: Span) -> str:
    return span.label.rpartition("/")[0]


def is_blank(span: Span) -> bool:
    """Whether a correction says that its stretch has no span."""
    return span.label.rpartition("/")[2] == OUTSIDE


def in_order(spans: Iterable[Span]) -> tuple[Span, ...]:
    return tuple(sorted(spans, key=lambda s: (s.start, -s.end, s.label.count("/"), s.label)))


class Cover:
    """For each level of nesting, which of some spans holds each character."""

    def __init__(self, spans: Iterable[Span] = ()) -> None:
        self._levels: dict[int, dict[int, Span]] = {}
        for span in spans:
            self.add(span)

    def add(self, span: Span) -> None:
        level = self._levels.setdefault(span.label.count("/"), {})
        level.update(dict.fromkeys(range(span.start, span.end), span))

    def at(self, start: int, end: int, depth: int) -> list[Span]:
        """The spans at this depth that overlap a stretch."""
        level = self._levels.get(depth, {})
        return [level[at] for at in range(start, end) if at in level and _begins(level, at, start)]

    def rivals(self, span: Span) -> list[Span]:
        """The spans that cannot stand together with this one."""
        parts = span.label.split("/")
        found = self.at(span.start, span.end, len(parts) - 1)
        for depth in self._levels.keys() - {len(parts) - 1}:
            for other in self.at(span.start, span.end, depth):
                outer, inner = (other, span) if depth < len(parts) else (span, other)
                held = outer.start <= inner.start and inner.end <= outer.end
                if not (held and inner.label.startswith(outer.label + "/")):
                    found.append(other)
        return found


def _begins(level: dict[int, Span], at: int, start: int) -> bool:
    return at == start or level.get(at - 1) is not level[at]


def touching(spans: Iterable[Span], others: Sequence[Span]) -> list[Span]:
    """The spans that overlap any of the others, at any level."""
    taken = bytearray(max((other.end for other in others), default=0))
    for other in others:
        taken[other.start : other.end] = b"\1" * (other.end - other.start)
    return [span for span in spans if taken.find(1, span.start, span.end) >= 0]


def merged(corrections: Sequence[Span]) -> list[Span]:
    """The corrections that no later one overrules, in their order. A blank one is only cut back."""
    later, kept = Cover(), list[Span]()
    for span in reversed(corrections):
        rivals = later.rivals(span)
        for piece in rest_of(span, rivals) if is_blank(span) or not rivals else ():
            later.add(piece)
            kept.append(piece)
    return kept[::-1]


def rest_of(span: Span, rivals: Sequence[Span]) -> Iterator[Span]:
    """The pieces of a span that its rivals leave, if they hold a letter or a digit."""
    if not rivals:
        yield span
        return
    at = span.start
    for start, end in [*sorted((r.start, r.end) for r in rivals), (span.end, span.end)]:
        text = span.text[at - span.start : max(start - span.start, 0)]
        if any(map(str.isalnum, text)):
            first, text = at + len(text) - len(text.lstrip()), text.strip()
            yield Span(first, first + len(text), span.label, text, span.confidence)
        at = max(at, end)


def leftovers(spans: Iterable[Span], corrections: Sequence[Span]) -> Iterator[tuple[Span, Span]]:
    """Yield each span that has a correction's label and more words than it, with the correction."""
    known = Cover(corrections)
    for span in touching(spans, corrections):
        rivals = known.rivals(span)
        if span not in rivals and any(rest_of(span, rivals)):
            yield from ((span, rival) for rival in rivals if rival.label == span.label)


def imposed(tagged: Document, corrections: Sequence[Span]) -> Document:
    """The document with exactly these corrections, even those that no tags could spell."""
    known, near = Cover(corrections), set(touching(tagged.spans, corrections))
    spans = [replace(span, confidence=1.0) for span in corrections if not is_blank(span)]
    overruled = []
    for span in tagged.spans:
        rivals = known.rivals(span) if span in near else []
        if rivals and span not in rivals:
            overruled.append(span)
        spans += rest_of(span, rivals)
    affected = touching(spans, overruled)
    lost, outer = Cover(overruled), Cover(touching(spans, affected))

    def is_orphan(span: Span) -> bool:
        depth = span.label.count("/") - 1
        if depth < 0 or not lost.at(span.start, span.end, depth):
            return False
        return not any(s.label == parent_of(span) for s in outer.at(span.start, span.end, depth))

    orphans = set(filter(is_orphan, affected))
    return replace(tagged, spans=in_order(span for span in spans if span not in orphans))
