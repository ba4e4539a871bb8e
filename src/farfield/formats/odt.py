"""OpenDocument text as paragraphs: headers, headings, lists, tables, frames, notes, footers."""

import io
import re
import zipfile
import zlib
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import count
from typing import Any

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.docx import MAX_UNPACKED
from farfield.formats.docx_styles import number, numeral, points
from farfield.formats.files import Needed
from farfield.formats.flow import Flow
from farfield.formats.trees import xml_tree
from farfield.layout.lines import Line, Piece, kind_of

_PARTS = ("styles.xml", "content.xml")
# Deleted text, comments, the patterns of indexes, and the descriptions of pictures.
_UNSEEN = re.compile(
    r"tracked-changes|annotation|.*-(?:source|decls)|forms|desc|title|ruby-text|binary-data|number"
    r"|note-citation|hidden-text|script|object|event-listeners"
)
_NUMERALS = {
    "a": "lowerLetter",
    "A": "upperLetter",
    "i": "lowerRoman",
    "I": "upperRoman",
    "": "none",
}
_SPACES = re.compile(r"[ \t\n\r]+")


def read_odt(data: bytes, name: str, needed: Needed | None = None) -> Document:
    """Read a packed .odt or .ott. Notes follow the body, as they do for DOCX."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {member.filename: member for member in archive.infolist()}
            wanted = [part for part in (*_PARTS, "META-INF/manifest.xml") if part in members]
            xml, whole = (sum(members[part].file_size for part in x) for x in (wanted, members))
            if xml > limits.XML_BYTES or whole > MAX_UNPACKED:
                raise FarfieldError(
                    f"{name}: it unpacks to more than {MAX_UNPACKED // 10**6} MB, or its text to "
                    f"{limits.XML_BYTES // 10**6} MB. Save the part that you need on its own."
                )
            pictures = {
                x: archive.read(x) for x in members if x.startswith(("Pictures/", "media/"))
            }
            parts = {part: archive.read(part) for part in wanted}
        if b"encryption-data" in parts.pop("META-INF/manifest.xml", b""):
            raise FarfieldError(f"{name}: the document is encrypted. Save it without a password.")
        if "content.xml" not in parts:
            raise zipfile.BadZipFile
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise FarfieldError(
            f"{name}: the file is damaged, cut short or not an OpenDocument text. "
            "Open it in a word processor and save it again."
        ) from error
    return read_trees([xml_tree(part, name) for part in parts.values()], name, needed, pictures)


def read_trees(
    roots: list[Any], name: str, needed: Needed | None, pictures: dict[str, bytes]
) -> Document:
    """Read the parts of a packed file, or the one tree of a flat .fodt."""
    reader = _Reader(roots, name, pictures)

    def margin(*kinds: str) -> None:
        pages = [page for root in roots for page in root.iter("{*}master-page")]
        found = (x for page in pages for x in page if _name(x).partition("-")[0] in kinds)
        reader.flow.move(role="margin")
        reader.children({"".join(x.itertext()): x for x in found}.values(), Piece(""))
        reader.flow.move(role="")

    margin("header")
    reader.children(roots[-1].iterfind("{*}body/{*}text"), Piece(""))
    margin("footer")
    return reader.flow.document(needed)


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _attributes(element: Any) -> dict[str, str]:
    """Without their prefixes, which never tell two of one element apart."""
    return {key.rpartition("}")[2]: value for key, value in element.items()}


class _Styles:
    def __init__(self, roots: list[Any]) -> None:
        self._own: dict[tuple[str, str], dict[str, str]] = {}
        self.lists: dict[str, dict[str, Any]] = {}
        for style in (x for root in roots for x in root.iter("{*}style", "{*}default-style")):
            found = _attributes(style)
            for properties in style:
                found = _attributes(properties) | found
            self._own[found.get("family", ""), found.get("name", "")] = found
        for style in (x for root in roots for x in root.iter("{*}list-style", "{*}outline-style")):
            levels = {_attributes(level).get("level", ""): level for level in style}
            self.lists[_attributes(style).get("name", "")] = levels

    def of(self, family: str, name: str) -> dict[str, str]:
        """A style's properties, with those that it inherits."""
        found: dict[str, str] = {}
        for _ in range(limits.NESTING):
            own = self._own.get((family, name), {})
            found = own | found
            if name.startswith("Title"):
                found.setdefault("default-outline-level", "1")
            if kind := kind_of(name):
                found.setdefault("kind", kind)
            if not name:
                break
            name = own.get("parent-style-name", "")
        return found


class _Reader:
    def __init__(self, roots: list[Any], name: str, pictures: dict[str, bytes]) -> None:
        self.flow, self._styles, self._tables = Flow(name), _Styles(roots), count(1)
        self._list_style, self._pictures = "", pictures
        self._counts: dict[str, list[int]] = {}  # of each list style, on each level

    def children(self, elements: Iterable[Any], look: Piece) -> None:
        for element in elements:
            name = _name(element)
            if not _UNSEEN.fullmatch(name) or (name == "title" and "text" in element.tag):
                self._element(element, name, _attributes(element), look)

    def _content(self, element: Any, look: Piece) -> None:
        self.flow.add(_SPACES.sub(" ", element.text or ""), look)
        for child in element:
            self.children([child], look)
            self.flow.add(_SPACES.sub(" ", child.tail or ""), look)

    def _element(self, element: Any, name: str, given: dict[str, str], look: Piece) -> None:
        flow, outer = self.flow, self.flow.place
        family = "paragraph" if name in ("p", "h") else "text"
        if name in ("p", "h", "span", "a"):
            style = self._styles.of(family, given.get("style-name", ""))
            if style.get("display") == "none":
                return
            look = _look(style, look._replace(link=given.get("href", look.link)))
        if name in ("p", "h"):
            level = given.get("outline-level") or style.get("default-outline-level", "")
            indent = outer.indent + points(style.get("margin-left", ""), 1)
            heading = max(int(number(level)), name == "h")
            flow.move(kind=style.get("kind", ""), heading=heading, indent=indent)
            self._content(element, look)
            flow.end_paragraph()
            flow.place = outer
        elif name in ("s", "tab"):
            flow.add(" " if name == "s" else "\t", look)
        elif name == "line-break":
            flow.break_line()
        elif name == "note":
            role = "endnote" if given.get("note-class") == "endnote" else "footnote"
            state = flow.suspend(
                Line(role=role, note=element.findtext("{*}note-citation", "").strip())
            )
            self.children(element, Piece(""))
            flow.resume(state)
        elif name in ("frame", "custom-shape"):
            state = flow.suspend(replace(outer, heading=0))
            self.children(element, Piece(""))
            flow.resume(state)
        elif name == "image":
            with suppress(ValueError):
                inline = b64decode(element.findtext("{*}binary-data", ""))
                flow.add_picture(self._pictures.get(given.get("href", ""), inline))
            self.children(element, look)
        elif name == "list":
            self._list(element, given)
        elif name == "table":
            self._table(element)
        else:
            self._content(element, look)

    def _list(self, element: Any, given: dict[str, str]) -> None:
        outer, outer_style = self.flow.place, self._list_style
        self._list_style = given.get("style-name", outer_style)
        levels, depth = self._styles.lists.get(self._list_style, {}), outer.depth + 1
        level = _attributes(levels[str(depth)]) if str(depth) in levels else {}
        counts = self._counts.setdefault(self._list_style, [0] * (limits.NESTING + 1))
        if (
            depth == 1
            and given.get("continue-numbering") != "true"
            and "continue-list" not in given
        ):
            counts[:] = [0] * len(counts)
        for item in element:
            self.flow.move(depth=depth, indent=outer.indent + 18)
            if _name(item) == "list-item" and len(item) and _name(item[0]) != "list":
                start = _attributes(item).get("start-value")
                start = start or (None if counts[depth] else level.get("start-value"))
                counts[depth] = int(number(start)) if start else counts[depth] + 1
                counts[depth + 1 :] = [0] * (len(counts) - depth - 1)
                self.flow.label = _label(level, counts[1 : depth + 1])
            self.children(item, Piece(""))
            self.flow.label = ""
        self.flow.place, self._list_style = outer, outer_style

    def _table(self, element: Any) -> None:
        outer, table = self.flow.place, next(self._tables)
        rows = (
            x for x in element.iter("{*}table-row") if next(x.iterancestors("{*}table")) is element
        )
        for row, cells in enumerate(rows, 1):
            for cell, content in enumerate(cells.iterchildren("{*}table-cell"), 1):
                self.flow.move(table=table, row=row, cell=cell)
                self.children(content, Piece(""))
        self.flow.place = outer


def _label(level: dict[str, str], counts: list[int]) -> str:
    if "num-format" not in level:
        return "•"
    shown = counts[-max(int(number(level.get("display-levels", ""))), 1) :]
    last = numeral(shown[-1], _NUMERALS.get(level["num-format"], "decimal"))
    numbers = ".".join([*map(str, shown[:-1]), last])
    return (level.get("num-prefix", "") + numbers + level.get("num-suffix", "")).strip()


def _look(style: dict[str, str], outer: Piece) -> Piece:
    written, bold, italic = style.get("font-size", ""), outer.bold, outer.italic
    if "%" in written:
        size = (outer.size or 12) * number(written[:-1]) / 100
    else:
        size = points(written, 1) or outer.size
    if "font-weight" in style:
        bold = bool(re.match("bold|[6-9]00", style["font-weight"]))
    if "font-style" in style:
        italic = style["font-style"] != "normal"
    raised = bool(re.match("super|[1-9]", style.get("text-position", ""))) or outer.raised
    return Piece("", size, bold, italic, raised, outer.link)
