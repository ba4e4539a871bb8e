"""Text and spans as HTML. Whatever a user wrote goes through `escaped`."""

import base64
import hashlib
import heapq
import html
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from farfield.core.spans import Change, Span

# A browser would drop a NUL and turn a carriage return into a line feed.
_CONTROLS = {0: "\ufffd", 13: "&#13;"}
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff]")
# Hues far apart, in OKLCH; past these the golden angle spreads the rest.
_HUES = (255, 150, 65, 330, 200, 20, 105, 295)
# A notebook keeps its output in its file.
_SHOWN_CHARACTERS = 100_000


def escaped(value: object) -> str:
    return html.escape(str(value)).translate(_CONTROLS)


def printable(page: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", page)


def page_frame(title: str, style: str, script: str = "") -> tuple[str, str]:
    """Return what goes before and after the body of a page that needs no other file.

    The browser is told to load nothing, and to run no script but this one.
    """
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; style-src 'unsafe-inline'"
    policy += f"; script-src 'sha256-{digest}'" if script else ""
    return (
        '<!doctype html>\n<html lang="en"><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        f"<title>{escaped(title)}</title><style>{style}</style></head><body>",
        (f"<script>{script}</script>" if script else "") + "</body></html>\n",
    )


def shortened(text: str, length: int = 60) -> str:
    tidy = " ".join(text[: 4 * length].split())
    return escaped(tidy if len(tidy) <= length else tidy[: length - 1] + "…")


class Palette:
    """A hue for each label, in the order in which they are met."""

    def __init__(self) -> None:
        self.numbers: dict[str, int] = {}

    def hue(self, label: str) -> int:
        number = self.numbers.setdefault(label, len(self.numbers))
        return _HUES[number] if number < len(_HUES) else number * 137 % 360

    def style(self, label: str) -> str:
        return f'style="--hue:{self.hue(label)}"'

    def attributes(self, label: str) -> str:
        """What gives a <mark> its colour, and the name that is written after it."""
        name = escaped(label.rpartition("/")[2])
        return f'{self.style(label)} data-label="{escaped(label)}" data-name="{name}"'

    def chip(self, label: str) -> str:
        return f'<span class="chip" {self.style(label)}>{escaped(label)}</span>'

    def quoted(self, span: Span) -> str:
        return f"<bdi>{shortened(span.text)}</bdi> {self.chip(span.label)}"


def change_html(change: Change, quote: Callable[[Span, str], str]) -> str:
    """What changed and why. `quote` gets each span, and "local" or "whole" for its side."""
    before = ", ".join(quote(span, "local") for span in change.before) or "<i>no span</i>"
    after = ", ".join(quote(span, "whole") for span in change.after) or "<i>no span</i>"
    evidence = ", ".join(quote(span, "whole") for span in change.evidence)
    return (
        f"<p>{before} → {after}</p><p><b>{escaped(change.rule)}</b>: {escaped(change.reason)}</p>"
        + (f'<p class="evidence">Evidence: {evidence}</p>' if evidence else "")
    )


class Mark(NamedTuple):
    """A span, the attributes of its element, and HTML to follow its text inside the element."""

    span: Span
    attributes: str
    caption: str = ""


def marked(text: str, start: int, end: int, marks: Sequence[Mark]) -> str:
    """text[start:end] with its marks. One that crosses the end of another goes on after it."""
    waiting = [
        (m.span.start, -m.span.end, m.span.label, n, m.attributes) for n, m in enumerate(marks)
    ]
    heapq.heapify(waiting)
    parts: list[str] = []
    ends: list[int] = []
    captions: list[str] = []
    at = start

    def advance(to: int) -> None:
        nonlocal at
        while ends and ends[-1] <= to:
            parts.append(escaped(text[at : ends[-1]]) + captions.pop() + "</mark>")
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
        captions.append(marks[number].caption)
    advance(end)
    return "".join(parts)


def in_notebook(text: str, spans: Sequence[Span], changes: Sequence[Change]) -> str:
    """Return the text with its spans marked. It carries its own styles, as a notebook requires."""
    palette, end = Palette(), min(len(text), _SHOWN_CHARACTERS)
    marks = []
    for span in spans:
        if span.end <= end:
            title = span.label + ("" if span.confidence is None else f", {span.confidence:.0%}")
            colour = f"background:hsla({palette.hue(span.label)},80%,60%,.3);color:inherit"
            style = f"{colour};border-radius:.3em;padding:.1em .25em"
            marks.append(Mark(span, f'title="{escaped(title)}" style="{style}"', _caption(span)))
    rest = f" … ({len(text) - end:,} more characters)" if end < len(text) else ""
    items = "".join(f"<li>{escaped(c.rule)}: {escaped(c.reason)}</li>" for c in changes)
    # The classes keep MathJax from reading the text between two dollar signs as a formula.
    return (
        '<div class="tex2jax_ignore mathjax_ignore">'
        '<div dir="auto" style="white-space:pre-wrap;line-height:1.9">'
        f"{marked(text, 0, end, marks)}{rest}</div>"
        f"{f'<ul>{items}</ul>' if items else ''}</div>"
    )


def _caption(span: Span) -> str:
    return f'<small style="font-weight:bold;margin-left:.4em">{escaped(span.label)}</small>'
