"""A résumé in any format as lines with what is known of their layout."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from farfield.errors import FarfieldError
from farfield.formats.docx import is_docx, read_docx
from farfield.formats.files import decode
from farfield.formats.layout import Line, tidy
from farfield.formats.pdf import is_pdf, read_pdf
from farfield.tasks.resume.headings import BULLET, RULE, heading_of

BLANK = Line("")

_MARKDOWN = re.compile(r"(?m)^#{1,6} \S|\*\*\w[^*\n]*\*\*|\]\((?:http|mailto)|^\|? ?:?-{3,}:? ?\|")
_OTHER_MARKUP = re.compile(r"(?i)\s*(?:\{\\rtf|<!doctype html|<html|<\?xml|\\documentclass)")
_GAP = re.compile(r"(?<![.:,;])\s{2,}|\s{3,}")
_BREAKING_TAG = re.compile(r"(?i)<(?:br|/?p|/?div|/?h\d|/?li|/?tr)\b[^<>]*>")
_OPENING_TAG = re.compile(r"(?i)<(?!hr>|wbr>)(\w+)>")
_TAG = re.compile(r"(?s)<!--.*?-->|<[^<>]*>")


def read_lines(data: bytes, name: str) -> list[Line]:
    """A BLANK stands where the source has a blank line or begins a row of a table."""
    suffix = name.lower().rpartition(".")[2]
    if data and (is_pdf(data) or suffix == "pdf"):
        return read_pdf(data, name)
    if data and (is_docx(data) or suffix == "docx"):
        return list(_in_rows(read_docx(data, name)))
    text = decode(data, name)
    if _OTHER_MARKUP.match(text):
        raise FarfieldError(
            f"{name}: résumés are read from text, Markdown, PDF and DOCX, but this is RTF, HTML, "
            "XML or LaTeX. Save it as PDF or DOCX."
        )
    is_markdown = suffix in ("md", "markdown") or _MARKDOWN.search(text)
    lines = list(_markdown(text) if is_markdown else _plain(text))
    if not any(line.text for line in lines):
        raise FarfieldError(f"{name}: the file is empty.")
    return lines


def _plain(text: str) -> Iterator[Line]:
    """Lengths count characters."""
    rows = text.splitlines()
    for row, following in zip(rows, [*rows[1:], ""], strict=False):
        if not RULE.fullmatch(row.strip()):
            row = row.rstrip()
            left = len(row.expandtabs()) - len(row.expandtabs().lstrip())
            underlined = bool(RULE.fullmatch(following.strip()))
            yield Line(tidy(_GAP.sub("\t", row)), left=left, right=len(row), heading=underlined)


def _markdown(text: str) -> Iterator[Line]:
    from markdown_it import MarkdownIt

    # People indent a résumé to lay it out, not to quote code.
    tokens = MarkdownIt("commonmark").enable("table").disable("code").parse(text)
    cells: list[Line] = []
    for at, token in enumerate(tokens):
        if token.type in ("heading_open", "paragraph_open", "tr_open") and not token.hidden:
            yield BLANK
        elif token.type == "tr_close":
            yield _row(cells)
            cells = []
        elif token.type in ("fence", "html_block"):
            yield from _plain(token.content if token.type == "fence" else _untagged(token.content))
        elif token.type == "inline":
            block, in_item = tokens[at - 1], tokens[at - 2].type == "list_item_open"
            lines = list(_inline(token.children or [], unwrap=in_item))
            if block.type == "heading_open":
                lines = [replace(x, size=20 - int(block.tag[1]), heading=True) for x in lines]
            if in_item and lines:
                lines[0] = replace(lines[0], text=f"• {lines[0].text}")
            if block.tag in ("td", "th"):
                cells += lines
            else:
                yield from lines


def _untagged(markup: str) -> str:
    return html.unescape(_TAG.sub("", _BREAKING_TAG.sub("\n", markup)))


def _inline(tokens: Sequence[Any], unwrap: bool) -> Iterator[Line]:
    """Outside lists a line break is kept, though Markdown would not: résumés rely on that."""
    from markdown_it.token import Token

    links: list[str] = []
    markup = {token.content.lower() for token in tokens if token.type == "html_inline"}
    text, bold = "", False
    for token in [*tokens, Token("hardbreak", "br", 0)]:
        kind = token.type
        if kind == "html_inline" and _BREAKING_TAG.match(token.content):
            kind = "hardbreak"
        elif kind == "html_inline" and (tag := _OPENING_TAG.fullmatch(token.content)):
            # A tag that is never closed is a word, as in List<String>.
            kind = kind if f"</{tag[1].lower()}>" in markup else "text"
        if kind == "hardbreak" or (kind == "softbreak" and not unwrap):
            if tidied := tidy(_GAP.sub("\t", text)):
                yield Line(tidied, right=len(tidied), bold=bold, links=tuple(links))
            text, links, bold = "", [], False
        elif kind == "link_open":
            links.append(str(token.attrs["href"]))
        elif kind == "strong_open":
            bold = bold or not text
        elif kind in ("text", "code_inline", "softbreak"):
            text += " " if kind == "softbreak" else token.content


def _row(cells: Sequence[Line]) -> Line:
    links = tuple(link for cell in cells for link in cell.links)
    text = "\t".join(cell.text for cell in cells)
    return replace(cells[0], text=text, links=links) if cells else BLANK


def _in_rows(lines: Sequence[Line]) -> Iterator[Line]:
    """A row of one-line cells is a line. Otherwise they join the first line of the longer cells."""
    for row, group in groupby(lines, lambda line: line.cell and line.cell[:2]):
        if row is None:
            yield from group
            continue
        cells = [list(cell) for _, cell in groupby(group, lambda line: line.cell)]
        yield BLANK
        if len(cells) > 1 and len(cells[0]) == 1 and _is_heading(cells[0][0]):
            yield cells.pop(0)[0]
        notes = [c for c in cells if len(c) == 1 and not BULLET.match(c[0].text)]
        longer = [cell for cell in cells if cell not in notes]
        if longer and _is_heading(longer[0][0]):
            notes, longer = [], cells
        head = [cell[0] for cell in cells if cell in notes or cell in longer[:1]]
        yield _row(head)
        for cell in longer:
            yield from cell[cell is longer[0] :]


def _is_heading(line: Line) -> bool:
    heading = heading_of(line.text)
    return heading is not None and heading.sure
