"""A résumé in any format as lines with what is known of their layout."""

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from farfield.errors import FarfieldError
from farfield.formats.docx import is_docx, read_docx
from farfield.formats.files import decode, suffix_of
from farfield.formats.layout import Line, styled, tidy
from farfield.formats.pdf import is_pdf, read_pdf
from farfield.tasks.resume.headings import RULE
from farfield.tasks.resume.layout import WIDE_GAP

BLANK = Line("")

_MARKDOWN = re.compile(r"(?m)^#{1,6} \S|\*\*\w[^*\n]*\*\*|\]\((?:http|mailto)|^\|? ?:?-{3,}:? ?\|")
# What each other format is called, its suffixes, and how it shows in a file without one.
_OTHER_FORMATS = (
    ("RTF", (".rtf",), r"\A\{\\rtf"),
    ("HTML or XML", (".html", ".htm", ".xml"), r"(?i)\A\s*<(?:!doctype html|html|\?xml)"),
    ("LaTeX", (".tex",), r"(?m)^\\documentclass"),
    ("BibTeX", (".bib",), r"(?m)^@[A-Za-z]{3,20} ?\{[^\s,]{0,99},"),
    ("RIS", (".ris",), r"(?m)^TY  - "),
    ("JSON", (".json", ".jsonl"), r'\A\s*(?:\[\s*)?\{\s*"'),
    (
        "a table (CSV)",
        (".csv", ".tsv"),
        r'\A(?:[\w "]{0,30}[,;](?! )){2,}[\w "]{1,30}\n(?:.*[,;]){2}',
    ),
)
_ODD_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f\u3000]")
_BREAKING_TAG = re.compile(r"(?i)<(?:br|/?p|/?div|/?h\d|/?li|/?tr)\b[^<>]*>")
_OPENING_TAG = re.compile(r"(?i)<(?!hr>|wbr>)(\w+)>")
_TAG = re.compile(r"(?s)<!--.*?-->|<[^<>]*>")


def read_lines(data: bytes, name: str, encoding: str | None = None) -> list[Line]:
    """Return the lines of a PDF, a DOCX or a text. `name` is for its suffix and for messages."""
    suffix = suffix_of(name)
    if data and (is_pdf(data) or suffix == ".pdf"):
        return read_pdf(data, name)
    if data and (is_docx(data) or suffix == ".docx"):
        return read_docx(data, name)
    return text_lines(decode(data, name, encoding), name)


def text_lines(text: str, name: str) -> list[Line]:
    """Return the lines of plain text or Markdown, with a BLANK where the source has a gap."""
    suffix = suffix_of(name)
    for kind, suffixes, sign in _OTHER_FORMATS:
        if suffix in suffixes or re.search(sign, text[:500]):
            raise FarfieldError(
                f"{name}: résumés are read from text, Markdown, PDF and DOCX, but this is {kind}. "
                "If it is a résumé, save it as PDF or DOCX."
            )
    text = _ODD_SPACE.sub(" ", text)
    is_markdown = suffix in (".md", ".markdown") or _MARKDOWN.search(text)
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
            yield Line(tidy(WIDE_GAP.sub("\t", row)), left=left, right=len(row), heading=underlined)


def _markdown(text: str) -> Iterator[Line]:
    from markdown_it import MarkdownIt

    # People indent a résumé to lay it out, not to quote code.
    tokens = MarkdownIt("commonmark").enable("table").disable("code").parse(text)
    cells: list[Line] = []
    depth = 0
    for at, token in enumerate(tokens):
        depth += token.nesting * token.type.startswith("list_item")
        if token.type in ("heading_open", "paragraph_open", "tr_open") and not token.hidden:
            yield BLANK
        elif token.type == "tr_close":
            yield row_of(cells)
            cells = []
        elif token.type in ("fence", "html_block"):
            yield from _plain(token.content if token.type == "fence" else _untagged(token.content))
        elif token.type == "inline":
            block, in_item = tokens[at - 1], tokens[at - 2].type == "list_item_open"
            lines = list(_inline(token.children or [], in_item))
            if block.type == "heading_open":
                level = int(block.tag[1])
                lines = [
                    replace(x, size=20 - level, heading=True, heading_level=level) for x in lines
                ]
            lines = [replace(line, list_depth=depth) for line in lines]
            if block.tag in ("td", "th"):
                cells += lines
            else:
                yield from lines


def _untagged(markup: str) -> str:
    return html.unescape(_TAG.sub("", _BREAKING_TAG.sub("\n", markup)))


def _inline(tokens: Sequence[Any], in_item: bool) -> Iterator[Line]:
    """Outside lists a line break is kept, though Markdown would not: résumés rely on that."""
    from markdown_it.token import Token

    links: list[str] = []
    markup = {token.content.lower() for token in tokens if token.type == "html_inline"}
    pieces = [("• ", False, False, False)] * in_item
    open_marks = {"em": 0, "strong": 0}
    for token in [*tokens, Token("hardbreak", "br", 0)]:
        kind = token.type
        if kind == "html_inline" and _BREAKING_TAG.match(token.content):
            kind = "hardbreak"
        elif kind == "html_inline" and (tag := _OPENING_TAG.fullmatch(token.content)):
            # A tag that is never closed is a word, as in List<String>.
            kind = kind if f"</{tag[1].lower()}>" in markup else "text"
        if kind == "hardbreak" or (kind == "softbreak" and not in_item):
            text, italics, bolds, _ = styled(pieces)
            if text.removeprefix("•"):
                bold = any(start <= 2 * in_item for start, _ in bolds[:1])
                yield Line(
                    text, right=len(text), bold=bold, links=(*links,), italics=italics, bolds=bolds
                )
            pieces, links = [], []
        elif kind == "link_open":
            links.append(str(token.attrs["href"]))
        elif token.tag in open_marks:
            open_marks[token.tag] += token.nesting
        elif kind in ("text", "code_inline", "softbreak"):
            text = " " if kind == "softbreak" else WIDE_GAP.sub("\t", token.content)
            pieces.append((text, open_marks["em"] > 0, open_marks["strong"] > 0, False))


def row_of(cells: Sequence[Line]) -> Line:
    """Return the cells of a table's row as one line."""
    links = tuple(link for cell in cells for link in cell.links)
    text = "\t".join(cell.text for cell in cells)
    return replace(cells[0], text=text, links=links) if cells else BLANK
