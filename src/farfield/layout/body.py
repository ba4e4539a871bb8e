"""A document's body: its lines without running heads, line numbers and marked notes."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise

from farfield.core.document import Document
from farfield.core.excerpts import Piece, excerpt, excerpt_of_lines
from farfield.layout.lines import tidy
from farfield.layout.margins import head_keys
from farfield.layout.measures import Lines, lines_of, medium_of
from farfield.layout.typed_columns import one_after_another

_FIRST_NUMBER = re.compile(r"\s*+(\d{1,5})(?:\s|$)")
_LAST_NUMBER = re.compile(r"(?:^|\s)(\d{1,5})$")
_RULE = re.compile(r"[-=_*~]{3,}")
_NUMBER_CELL = 12  # a table's first cell that is shorter only numbers its row

_Place = tuple[int, int]


def body_of(document: Document) -> Document:
    """Return the body as an excerpt, with one line break after each line.

    Typed text is tidied, and keeps its indents, its blank lines and a form feed between pages.
    Its columns come one after another.
    """
    if medium_of(document) == "text":
        return excerpt(document, list(_typed(_before_notes(document)))[1:])
    if (lines := lines_of(document)).table["table"].any():
        return excerpt(document, list(_with_tables(lines))[1:])
    kept = lines.table["role"] == ""
    return excerpt_of_lines(document, lines.starts[kept], lines.ends[kept])


def _before_notes(document: Document) -> str:
    """Markdown is typed text, and its reader puts its notes last."""
    if (layout := document.layout) is None:
        return document.text
    starts = layout.words["start"][layout.lines["note"][layout.words["line"]] != ""]
    return document.text[: starts[0]] if len(starts) else document.text


def _with_tables(lines: Lines) -> Iterator[Piece]:
    rows = lines.table[["role", "table", "row"]].tolist()
    for (role, table, _), group in groupby(zip(rows, lines.places(), strict=True), lambda x: x[0]):
        places = [place for _, place in group if not role]
        numbered = table and len(places) == 2 and places[0][1] - places[0][0] < _NUMBER_CELL
        for at, place in enumerate(places):
            yield from (" " if at and numbered else "\n", place)


def _typed(text: str) -> Iterator[Piece]:
    pages: list[list[_Place]] = []
    at = 0
    for page in text.split("\f"):
        pages.append([])
        for line in page.splitlines(keepends=True):
            pages[-1].append((at, at + len(line.rstrip())))
            at += len(line)
        at += 1
    pages = [one_after_another(text, page) for page in _without_running_heads(text, pages)]
    bare = iter(_without_line_numbers(text, [line for page in pages for line in page]))
    for lines in pages:
        yield "\n\f\n"
        for row in range(len(lines)):
            yield "\n" if row else ""
            yield from _tidied(text, *next(bare))


def _tidied(text: str, start: int, end: int) -> Iterator[Piece]:
    line = text[start:end]
    if not (tidied := tidy(line)) or _RULE.fullmatch(tidied):
        return
    indent = len(line) - len(line.lstrip())
    yield " " * len(line[:indent].expandtabs(4))
    if line.strip() == tidied:
        yield start + indent, start + indent + len(tidied)
        return
    at = 0
    for word in re.finditer(r"\S+", line):
        own = tidy(word[0])
        # A soft hyphen is kept only at the end of the line.
        own = own if tidied.endswith(own) and word.end() == len(line) else own.removesuffix("\xad")
        if own and (found := tidied.find(own, at, at + len(own) + 2)) >= 0:
            yield from (tidied[at:found], (start + word.start(), start + word.end(), own))
            at = found + len(own)
    yield tidied[at:]


def _without_running_heads(text: str, pages: list[list[_Place]]) -> list[list[_Place]]:
    """Text made from a PDF keeps its heads and feet, on either side of each form feed."""
    if len(pages) < 3:
        return pages
    edges: list[dict[_Place, str]] = []
    for page in pages:
        filled = [(start, end) for start, end in page if start < end]
        edges.append(
            {(a, b): re.sub(r"[\d\s]", "", text[a:b]) for a, b in filled[:1] + filled[-1:]}
        )
    counts = Counter(key for edge in edges for key in set(edge.values()))
    least = max(2, len(pages) // 3)
    # Lines that differ only in their figures may be the ends of references, or a table's rows.
    keys = {
        (a, b): set(head_keys(" ".join(text[a:b].split()), number))
        for number, edge in enumerate(edges)
        for a, b in edge
    }
    shared = Counter(key for own in keys.values() for key in own)
    heads = {
        line
        for edge in edges
        for line, words in edge.items()
        if counts[words] >= least and any(shared[key] > 1 for key in keys[line])
    }
    return [[line for line in page if line not in heads] for page in pages]


def _without_line_numbers(text: str, places: list[_Place]) -> list[_Place]:
    """A manuscript numbers every line, those in the middle of a reference too."""
    filled = sum(start < end for start, end in places)
    lines = [text[start:end] for start, end in places]
    first = list(map(_FIRST_NUMBER.match, lines))
    for matches in first, [_LAST_NUMBER.search(line, len(line) - 6) for line in lines]:
        numbers = [int(match[1]) for match in matches if match]
        if filled < 4 or sum(b == a + 1 for a, b in pairwise(numbers)) < 0.7 * filled:
            continue
        bare = [
            (a, b)
            if not found
            else (a, a + found.start())
            if found.start()
            else (a + found.end(), b)
            for (a, b), found in zip(places, matches, strict=True)
        ]
        undated = sum(not re.search(r"\b(?:1[5-9]|20)\d\d", text[a:b]) for a, b in bare)
        if undated > 0.25 * filled:
            return bare
    return places
