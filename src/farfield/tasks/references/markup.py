"""The marks of HTML, Markdown and TeX that databases and converters leave in a reference.

Whole files in those formats have their readers. Here the marks stand in plain text, and each
character that is kept must still lead back to its place in it.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from farfield.core.document import Document
from farfield.core.excerpts import Piece, excerpt
from farfield.core.layout import Layout

_LINE, _SIGN = re.compile(".+"), re.compile(r"[<*_\\~]|&\S|\]\(")
_WEB = re.compile(
    r"<(?P<closing>/?)(?P<tag>i|em|b|strong|su[bp]|sc|scp|u|italic|bold|span|a)"
    r"(?: [\w-]{1,20}=[^<>]{1,500})?>"
    r"|&(?:amp;)?(?P<entity>#\d{2,6};|#x[\da-f]{2,5};|[a-z]{2,8};)"
    r"|(?<![^\s(\[“\">])(?P<stars>\*{1,2}|_)"
    r"(?P<stressed>[^\s*_](?:[^*_<&]|& ){0,400})(?<!\s)(?P=stars)(?!\w)"
    r"|\[(?=(?P<shown>(?:[^\[\]]|\[[^\[\]]{0,20}\]){1,400})\]\((?:http|#))"
    r"|\]\((?P<address>(?:http|#)(?:[^\s()]|\([^\s()]{0,80}\)){1,500})\)"
    r"|\\(?P<escaped>[&%_#*\[\]()])",
    re.I,
)
_IS_TEX = re.compile(r"\\(?:[a-z]{1,8}\{|['\"`^~]\{?[a-zA-Z]|newblock|(?:em|it|bf) )|\w\.~\w")
_TEX = re.compile(
    r"(?P<italic>\\(?:emph|text(?:it|sl))\{|\{\\(?:em|it|sl|itshape)\b ?)"
    r"|(?P<url>\\(?:url|doi)\{(?P<verbatim>[^{}]*)\}|https?://[^\s{}\\]+)"
    r"|(?P<symbol>\\(?:['\"`^~=.]|[uvHckr](?=[ {]))(?: ?\\?[a-zA-Z]|\{\\?[a-zA-Z]\})"
    r"|\\(?:ss|aa|ae|oe|AA|AE|[oOlLi]|text[a-z]{2}dash)\b ?|\\[&%_#$]|``|''|---?)"
    r"|(?P<space>~|\\[ ,])|\\(?:bibitem|href)(?:\[[^\]]{0,200}\])?\{[^{}]*\} ?|\\[a-zA-Z]+ ?"
    r"|\{|\}"
)


class _Mark(NamedTuple):
    """A stretch of a line, what it prints, and whether italics begin (1) or end (-1) there."""

    start: int
    end: int
    printed: str = ""
    italics: int = 0


def unmarked(marked: Document) -> Document:
    """Return the text without its marks, and with their italics in its layout."""
    pieces: list[Piece] = []
    italics, at, length = [], 0, 0
    for line in (line for line in _LINE.finditer(marked.text) if _SIGN.search(line[0])):
        opened = None
        marks = list((_tex_marks if _IS_TEX.search(line[0]) else _web_marks)(line[0]))
        # A line of marks alone stays, since each entry needs a row.
        is_left = sum(x.end - x.start - len(x.printed) for x in marks) < len(line[0])
        for mark in marks if is_left else ():
            start, end = line.start() + mark.start, line.start() + mark.end
            pieces += [(at, start), (start, end, mark.printed)]
            at, length = end, length + start - at + len(mark.printed)
            if mark.italics < 0 and opened is not None:
                italics.append((opened, length))
            opened = length if mark.italics > 0 else None if mark.italics else opened
    if not pieces:
        return marked
    bare = excerpt(marked, [*pieces, (at, len(marked.text))])
    if not italics:
        return bare
    italics += bare.layout.ranges("italic") if bare.layout else ()
    return replace(bare, layout=Layout.of_italics(bare.text, italics))


def _web_marks(line: str) -> Iterator[_Mark]:
    """A link's address goes to the end of the line, unless the link shows it."""
    shown, addresses = "", []
    for mark in _WEB.finditer(line):
        if mark["tag"]:
            slants = mark["tag"].lower() in ("i", "em", "italic")
            yield _Mark(*mark.span(), "", slants * (-1 if mark["closing"] else 1))
        elif mark["entity"]:
            yield _Mark(*mark.span(), re.sub(r"\s", " ", html.unescape(f"&{mark['entity']}")))
        elif mark["stars"]:
            slants = len(mark["stars"]) == 1
            yield _Mark(*mark.span("stars"), "", slants)
            yield _Mark(mark.end("stressed"), mark.end(), "", -slants)
        else:
            shown, address = mark["shown"] or shown, mark["address"] or "#"
            if address[0] != "#" and not re.search(r"//|www\.|10\.\d{4}", shown):
                addresses.append(address)
            yield _Mark(*mark.span(), mark["escaped"] or "")
    if addresses:
        yield _Mark(len(line), len(line), " " + " ".join(addresses))


def _tex_marks(line: str) -> Iterator[_Mark]:
    from farfield.tasks.references.library.readers.bibtex import plain

    groups: list[bool] = []  # whether each open brace began italics
    for mark in _TEX.finditer(line):
        if mark["italic"] or mark[0] == "{":
            groups.append(bool(mark["italic"]))
            yield _Mark(*mark.span(), "", groups[-1])
        elif mark[0] == "}":
            yield _Mark(*mark.span(), "", -groups.pop() if groups else 0)
        elif mark["verbatim"] is not None:
            yield _Mark(mark.start(), mark.start("verbatim"), "doi:" if mark[0][1] == "d" else "")
            yield _Mark(mark.end("verbatim"), mark.end())
        elif not mark["url"]:
            shown = plain(mark[0]) if mark["symbol"] else " " if mark["space"] else ""
            yield _Mark(*mark.span(), shown)
