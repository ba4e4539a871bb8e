"""Spans written into the text, so that pieces can be joined and wrapped before offsets exist."""

import re
from dataclasses import replace

from farfield import Document, Span

OPEN, NAMED, CLOSE = "\x01", "\x02", "\x03"
_MARK = re.compile(f"{OPEN}([^{NAMED}]*){NAMED}|{CLOSE}")


def marked(label: str, text: str) -> str:
    """Text that will become a span."""
    return f"{OPEN}{label}{NAMED}{text}{CLOSE}"


def unmarked(markup: str) -> str:
    return _MARK.sub("", markup)


def document(markup: str, seed: int) -> Document:
    text, sections, spans, stack, at = "", [], [], [], 0
    for mark in _MARK.finditer(markup):
        text, at = text + markup[at : mark.start()], mark.end()
        if mark[1]:
            stack.append((mark[1], len(text)))
        else:
            label = "/".join(name for name, _ in stack)
            body = text[stack.pop()[1] :]
            span = Span(len(text) - len(body.lstrip()), len(text.rstrip()), label)
            if stack:
                spans.append(span)
            elif sections and sections[-1].label == label:
                # Tagging cannot tell neighbouring sections of one kind apart.
                sections[-1] = replace(sections[-1], end=span.end)
            else:
                sections.append(span)
    return Document(
        text, tuple(sorted(sections + spans, key=lambda span: (span.start, -span.end))), seed
    )
