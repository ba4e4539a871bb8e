"""A PDF, a DOCX or plain text as the document that the finder labels."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.docx import is_docx, read_docx
from farfield.formats.files import Input, decode
from farfield.formats.layout import Line, Ranges, tidy
from farfield.formats.pdf import is_pdf, read_pdf
from farfield.tasks.references.finding.layout import Layout
from farfield.tasks.references.refusals import refuse_other_formats

Source = str | bytes | os.PathLike[str]

_LINE_NUMBER = re.compile(r"^\s*+(\d{1,5})(?:\s|$)"), re.compile(r"(?:^|\s)(\d{1,5})\s*$")
_RULE = re.compile(r"[-=_*~]{3,}")


def read_source(
    source: Source, name: str | None, encoding: str | None
) -> tuple[Document, list[Line]]:
    """The document, with the source's name as its id, and the lines of a DOCX's own notes."""
    if isinstance(source, str):
        if re.fullmatch(r"\S+\.(?:pdf|docx|txt)", source, re.I) and "://" not in source:
            raise FarfieldError(
                f"a string is read as pasted text. For a file, pass Path({source!r})."
            )
        return typed_document(source, name or "the text"), []
    suffix = ""
    if isinstance(source, os.PathLike):
        file = Input(source)
        source, name, suffix = file.data(), name or file.name, file.suffix
    if not isinstance(source, bytes):
        raise FarfieldError(f"expected text, bytes or a Path, not {type(source).__name__}.")
    name = name or "the file"
    if is_docx(source):
        lines = read_docx(source, name)
        body = _rows_joined([line for line in lines if not (line.margin or line.note)])
        return Layout("docx", list(body)).document(name), [line for line in lines if line.note]
    if is_pdf(source) or suffix == ".pdf":
        printed = [line for line in read_pdf(source, name) if not line.margin]
        return Layout("pdf", printed).document(name), []
    return typed_document(decode(source, name, encoding), name), []


def _rows_joined(lines: Sequence[Line]) -> Iterator[Line]:
    """In a table of numbers beside references, each row is one line."""
    for row, group in groupby(lines, key=lambda line: line.cell and line.cell[:2]):
        cells = list(group)
        if row and len(cells) == 2 and len(cells[0].text) < 12:
            number, line = cells
            yield replace(
                line,
                text=f"{number.text} {line.text}",
                italics=_shifted(line.italics, len(number.text) + 1),
                bolds=_shifted(line.bolds, len(number.text) + 1),
                superscripts=_shifted(line.superscripts, len(number.text) + 1),
            )
        else:
            yield from cells


def _shifted(ranges: Ranges, by: int) -> Ranges:
    return tuple((start + by, end + by) for start, end in ranges)


def typed_document(text: str, name: str) -> Document:
    """Tidied text that keeps its indents and blank lines, and a form feed between pages."""
    limits.check_size(len(text), name)
    if not text.strip():
        raise FarfieldError(f"{name} is empty.")
    refuse_other_formats(text, name)
    pages = _without_running_heads([page.splitlines() for page in text.split("\f")])
    lines = iter(_without_line_numbers([line for page in pages for line in page]))
    tidied = ["\n".join(_tidied(next(lines)) for _ in page) for page in pages]
    return Document("\n\f\n".join(tidied), id=name)


def _tidied(line: str) -> str:
    text = tidy(line)
    if not text or _RULE.fullmatch(text):
        return ""
    return " " * len(line[: len(line) - len(line.lstrip())].expandtabs(4)) + text


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Text made from a PDF keeps its heads and feet, on either side of each form feed."""
    if len(pages) < 3:
        return pages
    edges: list[dict[int, str]] = []
    for page in pages:
        filled = [number for number, line in enumerate(page) if line.strip()]
        edges.append({at: re.sub(r"[\d\s]", "", page[at]) for at in filled[:1] + filled[-1:]})
    counts = Counter(key for edge in edges for key in set(edge.values()))
    least = max(2, len(pages) // 3)
    return [
        [line for at, line in enumerate(page) if at not in edge or counts[edge[at]] < least]
        for page, edge in zip(pages, edges, strict=True)
    ]


def _without_line_numbers(lines: list[str]) -> list[str]:
    """A manuscript numbers every line, those in the middle of a reference too."""
    filled = sum(bool(line.strip()) for line in lines)
    for pattern in _LINE_NUMBER:
        found = [match for line in lines if (match := pattern.search(line))]
        counting = sum(int(b[1]) == int(a[1]) + 1 for a, b in pairwise(found))
        if filled < 4 or counting < 0.7 * filled:
            continue
        bare = [pattern.sub("", line, count=1) for line in lines]
        undated = sum(not re.search(r"\b(?:1[5-9]|20)\d\d", line) for line in bare)
        if undated > 0.25 * filled:
            return bare
    return lines
