"""Markdown as typed text whose markup has become its layout: headings, lists, styles and links."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from farfield.core.document import Document
from farfield.formats.flow import labelled, without_lookup_links
from farfield.formats.front_matter import with_printed_header
from farfield.formats.markdown_extensions import typeset, without_attributes, without_notes
from farfield.layout.lines import Line, Piece, laid_out
from farfield.layout.measures import CHARACTER, WIDE_GAP

RULE = re.compile(r"(?:[-=_~*─━═—–·.] ?){3,}")
_SIGNS = re.compile(r"(?m)^#{1,6} \S|\*\*\w[^*\n]*\*\*|\]\((?:http|mailto)|^\|? ?:?-{3,}:? ?\|")
_ODD_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f\u3000]")
_BREAKING_TAG = re.compile(r"(?i)<(?:br|/?p|/?div|/?h\d|/?li|/?tr)\b[^<>]*>")
_OPENING_TAG = re.compile(r"(?i)<(?!hr>|wbr>)(\w+)>")
_STYLING_TAG = re.compile(r"<(/?)(b|strong|i|em|sup)>")
_TAG = re.compile(r"(?s)<!--.*?-->|<[^<>]*>")
_TITLE_SIZE = 20  # a heading is a point smaller for each level


def read_markdown(text: str) -> Document:
    return laid_out(_markdown(_ODD_SPACE.sub(" ", text)), "text")


def as_meant(document: Document) -> Document:
    """Return plain text with the layout that its typist meant, and any other document as it is.

    It is read as Markdown if it looks so. Otherwise wide gaps become tabs, and an underlined line
    a heading.
    """
    if document.layout is not None:
        return document
    text = _ODD_SPACE.sub(" ", document.text)
    read = laid_out(_markdown(text) if _SIGNS.search(text) else _plain(text), "text")
    return replace(read, id=document.id, meta=document.meta)


def _plain(text: str) -> Iterator[Line]:
    rows = text.splitlines()
    for row, following in zip(rows, [*rows[1:], ""], strict=False):
        if not RULE.fullmatch(row.strip()):
            row = row.rstrip()
            indent = len(row.expandtabs()) - len(row.expandtabs().lstrip())
            underlined = bool(RULE.fullmatch(following.strip()))
            yield Line([Piece(WIDE_GAP.sub("\t", row))], CHARACTER * indent, heading=underlined)


def _markdown(text: str) -> Iterator[Line]:
    """Notes follow the body, each as one line. One with a name for a label is given a number."""
    from markdown_it import MarkdownIt

    # People indent a text to lay it out, not to quote code.
    parse = MarkdownIt("commonmark").enable("table").disable("code").parse
    body, notes = without_notes(without_attributes(with_printed_header(text)))
    marks = {label: number for number, (label, _) in enumerate(notes, 1)}
    yield from _lines(parse(body), marks)
    for mark, (label, note) in enumerate(notes, 1):
        lines = _lines(parse(" ".join(note.split())), {})
        pieces = [piece for line in lines for piece in (*line.pieces, Piece(" "))]
        number = label if label.isdecimal() and len(label) < 6 else str(mark)
        yield from (Line(), Line(pieces, role="footnote", note=number, mark=mark))


def _lines(tokens: Sequence[Any], marks: Mapping[str, int]) -> Iterator[Line]:
    cells: list[Piece] = []
    depth = 0
    for at, token in enumerate(tokens):
        if token.type.startswith("list_item"):
            depth += token.nesting
        if token.type in ("heading_open", "paragraph_open", "tr_open") and not token.hidden:
            if at:
                yield Line()
        elif token.type == "tr_close":
            yield Line(cells, kind="table", depth=depth)
            cells = []
        elif token.type in ("fence", "html_block"):
            yield from _plain(token.content if token.type == "fence" else _untagged(token.content))
        elif token.type == "inline":
            block, item = tokens[at - 1], tokens[at - 2]
            level = int(block.tag[1]) if block.type == "heading_open" else 0
            label = ""
            if item.type == "list_item_open":
                label = f"{item.info}{item.markup}" if item.info else "•"
            size = level and _TITLE_SIZE - level
            for pieces in _inline(token.children or [], label, size, marks):
                if block.tag in ("td", "th"):
                    cells += [Piece("\t"), *pieces]
                else:
                    yield Line(pieces, heading=level, depth=depth)


def _untagged(markup: str) -> str:
    return html.unescape(_TAG.sub("", _BREAKING_TAG.sub("\n", markup)))


def _inline(
    tokens: Sequence[Any], label: str, size: float, marks: Mapping[str, int]
) -> Iterator[list[Piece]]:
    """Outside lists a line break is kept, though Markdown would not: typists rely on that."""
    from markdown_it.token import Token

    markup = {token.content.lower() for token in tokens if token.type == "html_inline"}
    pieces: list[Piece] = []
    link, in_item = "", bool(label)
    open_marks = {"strong": 0, "em": 0, "sup": 0}
    for token in [*tokens, Token("hardbreak", "br", 0)]:
        kind = token.type
        if kind == "html_inline" and _BREAKING_TAG.match(token.content):
            kind = "hardbreak"
        elif kind == "html_inline" and (tag := _OPENING_TAG.fullmatch(token.content)):
            # A tag that is never closed is a word, as in List<String>.
            kind = kind if f"</{tag[1].lower()}>" in markup else "text"
        if kind == "html_inline" and (mark := _STYLING_TAG.fullmatch(token.content.lower())):
            name = {"b": "strong", "i": "em"}.get(mark[2], mark[2])
            open_marks[name] = max(open_marks[name] + (-1 if mark[1] else 1), 0)
        elif kind == "hardbreak" or (kind == "softbreak" and not in_item):
            if Line(pieces).text:
                yield labelled(label, without_lookup_links(pieces))
                label = ""
            pieces = []
        elif token.tag == "a":
            link = str(token.attrs.get("href", ""))
        elif token.tag in open_marks:
            open_marks[token.tag] += token.nesting
        elif kind in ("text", "code_inline", "softbreak"):
            text = " " if kind == "softbreak" else WIDE_GAP.sub("\t", token.content)
            bold, italic, raised = (count > 0 for count in open_marks.values())
            piece = Piece(text, size, bold, italic, raised, link)
            pieces += typeset(piece, marks) if kind == "text" else [piece]
