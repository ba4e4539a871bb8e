"""Offsets that another tool counted in other units than code points."""

import re
from bisect import bisect_left
from dataclasses import replace

import regex

from farfield.core.document import Span


def from_utf16(text: str, spans: list[Span]) -> list[Span]:
    """Tools that run in a browser may count an emoji as two."""
    wide = re.finditer("[\U00010000-\U0010ffff]", text)
    return without([found.start() + count for count, found in enumerate(wide)], spans)


def from_graphemes(text: str, spans: list[Span]) -> list[Span]:
    """doccano can count what is seen as one character as one: CR LF, or a letter and its accent."""
    starts = [found.start() for found in regex.finditer(r"\X", text)]

    def moved(offset: int) -> int:
        return starts[offset] if 0 <= offset < len(starts) else offset - len(starts) + len(text)

    return [replace(span, start=moved(span.start), end=moved(span.end)) for span in spans]


def without(positions: list[int], spans: list[Span]) -> list[Span]:
    """The spans after these positions, which are in order, are taken out of their text."""
    return [
        replace(
            span,
            start=span.start - bisect_left(positions, span.start),
            end=span.end - bisect_left(positions, span.end),
        )
        for span in spans
    ]


def misfits(text: str, spans: list[Span]) -> int:
    """Count the edges of spans that are outside the text, inside a word, or at a blank."""
    count = 0
    for span in spans:
        if not 0 <= span.start < span.end <= len(text):
            count += 3  # Worse than any span that exists.
            continue
        for inner, outer in (span.start, span.start - 1), (span.end - 1, span.end):
            splits_word = 0 <= outer < len(text) and _is_spaced_letter(text[outer])
            count += text[inner].isspace() or (splits_word and _is_spaced_letter(text[inner]))
    return count


def _is_spaced_letter(character: str) -> bool:
    """Chinese, Japanese and Korean spans may begin at any character."""
    return character.isalnum() and character < "\u2e80"
