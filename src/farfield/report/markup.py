"""Text and spans as HTML. Whatever a user wrote goes through `escaped`."""

import heapq
import html
from collections.abc import Sequence
from typing import NamedTuple

from farfield.core.document import Span

# A browser would drop a NUL and turn a carriage return into a line feed.
_CONTROLS = {0: "\ufffd", 13: "&#13;"}
# Hues far apart, in OKLCH; past these the golden angle spreads the rest.
_HUES = (255, 150, 65, 330, 200, 20, 105, 295)


def escaped(value: object) -> str:
    return html.escape(str(value)).translate(_CONTROLS)


def excerpt(text: str, length: int = 60) -> str:
    tidy = " ".join(text[: 4 * length].split())
    return escaped(tidy if len(tidy) <= length else tidy[: length - 1] + "…")


class Palette:
    """A hue for each label, in the order in which they are met."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def style(self, label: str) -> str:
        number = self.numbers.setdefault(label, len(self.numbers))
        return f'style="--hue:{_HUES[number] if number < len(_HUES) else number * 137 % 360}"'

    def chip(self, label: str) -> str:
        return f'<span class="chip" {self.style(label)}>{escaped(label)}</span>'

    def quoted(self, span: Span) -> str:
        return f"<bdi>{excerpt(span.text)}</bdi> {self.chip(span.label)}"


class Mark(NamedTuple):
    """A span, and the attributes of its element."""

    span: Span
    attributes: str


def marked(text: str, start: int, end: int, marks: Sequence[Mark]) -> str:
    """text[start:end] with its marks. One that crosses the end of another goes on after it."""
    waiting = [
        (m.span.start, -m.span.end, m.span.label, n, m.attributes) for n, m in enumerate(marks)
    ]
    heapq.heapify(waiting)
    parts: list[str] = []
    ends: list[int] = []
    at = start

    def advance(to: int) -> None:
        nonlocal at
        while ends and ends[-1] <= to:
            parts.append(escaped(text[at : ends[-1]]) + "</mark>")
            at = ends.pop()
        parts.append(escaped(text[at:to]))
        at = to

    while waiting:
        first, negative_end, label, number, attributes = heapq.heappop(waiting)
        advance(first)
        stop = min([-negative_end, *ends[-1:]])
        if stop < -negative_end:
            rest = f'data-label="{escaped(label)}" data-name="{escaped(label)}"'
            heapq.heappush(waiting, (stop, negative_end, label, number, rest))
        parts.append(f"<mark {attributes}>")
        ends.append(stop)
    advance(end)
    return "".join(parts)
