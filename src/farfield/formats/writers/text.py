"""A document for a person to read, with each span marked in place: [Dana Marsh PER]."""

import os
import zlib
from collections.abc import Iterator

from farfield.core.document import Document, Span
from farfield.formats.outputs import harmless

SUFFIXES = ()

_COLOURS = ("cyan", "green", "magenta", "yellow", "bright_blue", "red")


def render(document: Document) -> str:
    return "".join(text for text, _ in _pieces(document))


def coloured(document: Document) -> str:
    """The same for a terminal."""
    from rich.style import Style

    if os.environ.get("NO_COLOR"):
        return render(document)
    return "".join(
        Style.parse(style).render(text) if style else text for text, style in _pieces(document)
    )


def _pieces(document: Document) -> Iterator[tuple[str, str]]:
    """(text, style) in order. Spans may nest."""
    text, at = document.text, 0
    within: list[Span] = []
    if document.id is not None:
        yield harmless(f"# {document.id}"), "dim"
        yield "\n", ""
    for span in [*sorted(document.spans, key=lambda span: (span.start, -span.end)), None]:
        start = span.start if span else len(text)
        while within and within[-1].end <= start:
            ended = within.pop()
            yield harmless(text[at : ended.end]), _colour(ended)
            yield harmless(f" {ended.label}]"), "dim " + _colour(ended)
            at = max(at, ended.end)
        yield harmless(text[at:start]), _colour(within[-1]) if within else ""
        at = start
        if span:
            within.append(span)
            yield "[", "dim " + _colour(span)
    yield "\n" if text.endswith("\n") else "\n\n", ""


def _colour(span: Span) -> str:
    return _COLOURS[zlib.crc32(span.label.encode(errors="replace")) % len(_COLOURS)]
