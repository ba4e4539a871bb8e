"""A web page as paragraphs, without its navigation."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from farfield.core.document import Document
from farfield.formats.docx_styles import numeral
from farfield.formats.flow import Flow
from farfield.formats.html.css import Sheet, length, look_of
from farfield.formats.html.navigation import Navigation
from farfield.layout.lines import Line, Piece, kind_of

_BLOCKS = frozenset(
    """address article aside blockquote body caption center dd details dialog dir div dl dt fieldset
    figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu ol p pre
    section summary table td th tr ul""".split()  # noqa: SIM905
)
_LISTS = ("ol", "ul", "menu", "dir")
_NUMERALS = {
    **{"a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"},
    **{"lower-alpha": "lowerLetter", "upper-alpha": "upperLetter"},
    **{"lower-roman": "lowerRoman", "upper-roman": "upperRoman"},
}
_INDENT = 30.0  # points, of a list or a quotation
# How Word, LibreOffice and pandoc name each note.
_NOTE = re.compile(r"(ftn|edn|sdfootnote|sdendnote|fn:?|footnote-?)(\d{1,5})")
# A number or a key that stands in a block of its own, before its reference.
_LABEL = re.compile(r"\s*(?:\[[^\]]{1,12}\]|\(?\d{1,4}[.)]?)\s*")
_SPACES = re.compile(r"[ \t\n\r\f]+")


@dataclass(frozen=True, slots=True)
class _Context:
    """What an element passes on to its content."""

    look: Piece = Piece("", 12.0)  # noqa: RUF009
    place: Line = Line()  # noqa: RUF009
    block: bool = False
    verbatim: bool = False
    numerals: str = ""  # those of the list, or "" for bullets
    numbers: Iterator[int] | None = None  # of a list's items, a table's rows or a row's cells


def read_html(root: Any, name: str) -> Document:
    from lxml import etree

    reader = _Reader(root, name)
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if event == "end":
            reader.close(element)
        elif not reader.open(element):
            walk.skip_subtree()
    reader.release_label()
    return reader.flow.document()


class _Reader:
    def __init__(self, root: Any, name: str) -> None:
        self.flow, self._sheet, self._navigation = Flow(name), Sheet(root), Navigation(root)
        self._open, self._tables = [_Context()], count(1)
        self._held_label = ""  # a number of the page's own that waits for its entry
        ids = (each.get("id", "") for each in root.iter("li", "div", "p", "aside"))
        self._marks = {x: mark for mark, x in enumerate(filter(_NOTE.fullmatch, ids), 1)}

    def open(self, element: Any) -> bool:
        """Begin an element, and return whether its content is to be read."""
        outer, style = self._open[-1], self._sheet.of(element)
        is_passed = self._navigation.has(element, style) or self._is_label(element, style)
        if is_passed or self._is_mark(element):
            self._open.append(replace(outer, block=False))
            return False
        display = style.get("display", "block" if element.tag in _BLOCKS else "inline")
        own = replace(
            outer,
            look=look_of(element, style, outer.look),
            block=not display.startswith("inline") or element.tag in ("li", "td", "th"),
            verbatim=outer.verbatim or element.tag == "pre",
        )
        if element.tag == "br":
            self.flow.break_line()
        elif own.block:
            if element.tag == "li":
                self.release_label()
            self.flow.end_paragraph()
            own = self._block(element, style, own)
            self.flow.place = own.place
        elif display != "inline" or style.get("float") == "right":
            self.flow.add("\t" if "float" in style else " ", own.look)
        self._open.append(own)
        self._add(element.text)
        return True

    def close(self, element: Any) -> None:
        if element.tag in ("td", "th", "li"):
            self.release_label()
        if self._open.pop().block:
            self.flow.end_paragraph()
            self.flow.place = self._open[-1].place
            self.flow.label = "" if element.tag == "li" else self.flow.label
        self._add(element.tail)

    def _add(self, text: str | None) -> None:
        context = self._open[-1]
        if text and context.verbatim:
            for at, line in enumerate(text.split("\n")):
                if at:
                    self.flow.break_line()
                self.flow.add(line, context.look)
        elif text:
            self.flow.add(_SPACES.sub(" ", text), context.look)

    def _is_label(self, element: Any, style: dict[str, str]) -> bool:
        """Take a number that stands before its entry, as that entry's label."""
        if not self.flow.is_empty or len(element) > 2 or element.tag in ("td", "th", "li", "p"):
            return False
        named = element.tag == "dt" or re.search("label|left-margin|num", element.get("class", ""))
        in_note = self.flow.place.note and element.tag in ("a", "sup")
        if not (named or in_note) or any(len(child) > 2 for child in element):
            return False
        text = "".join(element.itertext()).strip()
        if not (_LABEL.fullmatch(text) or (in_note and text == self.flow.place.note)):
            return False
        self.release_label()
        self.flow.label = self._held_label = "" if self.flow.place.note else text
        return True

    def _is_mark(self, element: Any) -> bool:
        """Take a link from the text to a note as that note's mark, if it shows only its number."""
        if element.tag != "a" or self.flow.is_empty or self.flow.place.note or len(element) > 2:
            return False
        target = _NOTE.match(element.get("href", "").lstrip("#_"))
        if not (target and target[0] in self._marks):
            return False
        if shows_number := "".join(element.itertext()).strip("[] \n") == target[2]:
            self.flow.add_mark(self._marks[target[0]])
        return shows_number

    def release_label(self) -> None:
        """A number that no entry has followed, such as an amount, is text after all."""
        held, self._held_label = self._held_label, ""
        if held and held == self.flow.label and self.flow.is_empty:
            self.flow.label = ""
            self.flow.add(held, self._open[-1].look)
            self.flow.end_paragraph()

    def _block(self, element: Any, style: dict[str, str], own: _Context) -> _Context:
        tag, place = element.tag, own.place
        indent = sum(
            length(style.get(f"{x}-left", ""), own.look.size) for x in ("margin", "padding")
        )
        if tag == "body":
            indent = 0
        elif not indent and tag in (*_LISTS, "blockquote", "dd"):
            indent = _INDENT
        place = replace(place, indent=place.indent + indent)
        if tag in ("caption", "figcaption"):
            place = replace(place, kind="caption")
        elif tag == "p" and (names := element.get("class")):
            # An outer element with such a class may hold a whole page.
            place = replace(place, kind=max(map(kind_of, names.split(" "))) or place.kind)
        if note := _NOTE.fullmatch(element.get("id", "")):
            role = "endnote" if note[1] in ("edn", "sdendnote") else "footnote"
            place = replace(place, role=role, note=note[2], mark=self._marks.get(note[0], 0))
        elif self._navigation.is_margin(element):
            place = replace(place, role="margin")
        if re.fullmatch("h[1-6]", tag):
            place = replace(place, heading=int(tag[1]))
        elif tag in _LISTS:
            kind = (
                style.get("list-style-type") or style.get("list-style") or element.get("type", "")
            )
            numerals = _NUMERALS.get(kind, "decimal") if tag == "ol" or "decimal" in kind else ""
            numbers = count(_whole(element.get("start"), 1))
            if element.get("reversed") is not None:
                numbers = count(_whole(element.get("start"), len(element.findall("li"))), -1)
            own = replace(own, numerals=numerals, numbers=numbers)
            place = replace(place, depth=place.depth + 1)
        elif tag == "li" and not place.note:
            number = _whole(element.get("value"), next(own.numbers or count(1)))
            self.flow.label = numeral(number, own.numerals) + "." if own.numerals else "•"
        elif tag == "table":
            own, place = replace(own, numbers=count(1)), replace(place, table=next(self._tables))
        elif tag == "tr":
            place = replace(place, row=next(own.numbers or count(1)))
            own = replace(own, numbers=count(1))
        elif tag in ("td", "th"):
            place = replace(place, cell=next(own.numbers or count(1)))
        return replace(own, place=place)


def _whole(text: str | None, usual: int) -> int:
    return int(text) if text and re.fullmatch(r"[0-9]{1,9}", text) else usual
