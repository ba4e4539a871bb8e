"""Text, DOCX and PDF in one shape: rows, with what each source can tell of their layout."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.docx import is_docx, read_docx
from farfield.formats.files import Input, decode
from farfield.formats.layout import Line, tidy
from farfield.formats.pdf import is_pdf, read_pdf

_LINE_NUMBER = re.compile(r"^\s*(\d{1,5})(?:\s|$)"), re.compile(r"(?:^|\s)(\d{1,5})\s*$")
_PAGE_NUMBER = re.compile(r"(?:Page )?[-–]? ?\d{1,3} ?[-–]?(?: of \d+)?")
_OTHER_FORMATS = {
    "BibTeX": re.compile(r"^\s*@[A-Za-z]+\s*\{[^\s,]*,", re.M),
    "RIS": re.compile(r"^TY  - ", re.M),
    "RTF": re.compile(r"\A\{\\rtf"),
    "HTML or XML": re.compile(r"\A\s*<(?:!doctype|html|\?xml)", re.I),
    "JSON": re.compile(r'\A\s*\[?\s*\{\s*"'),
}


@dataclass(frozen=True, slots=True)
class Row:
    """A line of text. Lengths are in points in a PDF; in plain text a character is 5 wide."""

    text: str
    left: float = 0.0
    right: float = 0.0
    drop: float | None = None  # from the row before, in font sizes; None at the top of a column
    column: int = 0
    size: float = 10.0
    bold: bool = False
    heading: bool = False


def read_rows(
    source: str | bytes | os.PathLike[str], name: str | None
) -> tuple[list[Row], str, bool]:
    """The rows, the source's name, and whether it is printed pages rather than typed text."""
    if isinstance(source, str):
        if re.fullmatch(r"\S+\.(?:pdf|docx|txt)", source, re.I) and "://" not in source:
            raise FarfieldError(
                f"a string is read as pasted text. For a file, pass Path({source!r})."
            )
        name = name or "the text"
        limits.check_size(len(source), name)
        return _text_rows(source, name), name, False
    suffix = ""
    if isinstance(source, os.PathLike):
        file = Input(source)
        source, name, suffix = file.data(), name or file.name, file.suffix
    if not isinstance(source, bytes):
        raise FarfieldError(f"expected text, bytes or a Path, not {type(source).__name__}.")
    name = name or "the file"
    if is_docx(source):
        return _docx_rows(read_docx(source, name)), name, False
    if is_pdf(source) or suffix == ".pdf":
        return _pdf_rows(read_pdf(source, name)), name, True
    return _text_rows(decode(source, name), name), name, False


def _pdf_rows(lines: Sequence[Line]) -> list[Row]:
    body = [line for line in lines if not line.margin]
    return [
        Row(
            line.text,
            line.left,
            line.right,
            (line.baseline - before.baseline) / line.size
            if before and before.column == line.column
            else None,
            line.column,
            line.size,
            line.bold,
        )
        for before, line in zip([None, *body], body, strict=False)
    ]


def _docx_rows(lines: Sequence[Line]) -> list[Row]:
    rows = []
    body = (line for line in lines if not line.margin)
    for cell, group in groupby(body, key=lambda line: line.cell and line.cell[:2]):
        parts = list(group)
        # A table of numbers beside references: its row is one line.
        together = cell and len(parts) == 2 and len(parts[0].text) < 12
        for line in parts[-1:] if together else parts:
            text = f"{parts[0].text} {line.text}" if together else line.text
            drop, right = 1.0 if line.continues else 2.0, line.indent + 5 * len(text)
            rows.append(
                Row(text, line.indent, right, drop, 0, line.size or 10, line.bold, line.heading)
            )
    return rows


def _text_rows(text: str, name: str) -> list[Row]:
    if not text.strip():
        raise FarfieldError(f"{name} is empty.")
    for kind, sign in _OTHER_FORMATS.items():
        if sign.search(text[:2000]):
            raise FarfieldError(
                f"{name} is {kind}. References are read from plain text, DOCX or PDF; "
                "pandoc converts most other formats."
            )
    pages = _without_running_heads([page.splitlines() for page in text.split("\f")])
    lines = _without_line_numbers([line for page in pages for line in page])
    columns = [number for number, page in enumerate(pages) for _ in page]
    rows: list[Row] = []
    blank = False
    for number, (line, column) in enumerate(zip(lines, columns, strict=True)):
        tidied = tidy(line)
        after = lines[number + 1].strip() if number + 1 < len(lines) else ""
        if not tidied or re.fullmatch(r"[-=_*~]{3,}", tidied):
            blank = True
        elif not (blank and not after and _PAGE_NUMBER.fullmatch(tidied)):
            wide = line.expandtabs(4)
            left = 5.0 * (len(wide) - len(wide.lstrip()))
            drop = (2.0 if blank else 1.0) if rows and rows[-1].column == column else None
            heading = bool(re.match(r"#{1,6} ", tidied))
            rows.append(Row(tidied, left, left + 5 * len(tidied), drop, column, heading=heading))
            blank = False
    return rows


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


def right_edges(rows: Sequence[Row]) -> dict[int, float]:
    """How far to the right each column's lines may run, judged by the long ones."""
    rights = defaultdict(list)
    for row in rows:
        rights[row.column].append(row.right)
    return {column: sorted(found)[len(found) * 9 // 10] for column, found in rights.items()}
