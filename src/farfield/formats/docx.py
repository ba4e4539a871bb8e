"""A Word document as lines: headers, paragraphs, tables, text boxes, notes, footers."""

import io
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.docx_notes import note_numbers
from farfield.formats.docx_runs import mark_of, pieces, within
from farfield.formats.docx_styles import Numbering, Styles, W, points, value
from farfield.formats.files import Needed
from farfield.formats.pasted_scans import Picture, without_scans
from farfield.layout.lines import Line, Piece, kind_of

MAX_UNPACKED = 500_000_000  # bytes, pictures included
MAX_XML = limits.XML_BYTES

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_R = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}"
_PICTURES = (
    "{http://schemas.openxmlformats.org/drawingml/2006/main}blip",
    "{urn:schemas-microsoft-com:vml}imagedata",
)
# Strict OOXML differs from the usual kind, as far as text goes, in these names alone.
_STRICT = b"http://purl.oclc.org/ooxml/"
_TRANSITIONAL = {
    b"wordprocessingml/main": b"wordprocessingml/2006/main",
    b"officeDocument/relationships": b"officeDocument/2006/relationships",
    b"officeDocument/math": b"officeDocument/2006/math",
}


def is_docx(data: bytes) -> bool:
    """True for older and encrypted Word files too, so that they get a fitting message."""
    return data.startswith((b"PK\x03\x04", _COMPOUND_FILE))


def read_docx(data: bytes, name: str, needed: Needed | None = None) -> Document:
    """Return every paragraph that has text. Headers and footers are marked as margin.

    Notes follow the body, each with its printed number in its lines' `note` and not in its text.
    """
    from docx.opc.exceptions import OpcError
    from docx.package import Package

    if not data:
        raise FarfieldError(f"{name}: the file is empty.")
    if data.startswith(_COMPOUND_FILE):
        raise FarfieldError(
            f"{name}: this is an encrypted Word file or an old .doc. "
            "Save it as .docx, without a password."
        )
    try:
        _check_size(data, name)
        # python-docx's own way in refuses templates and files with macros.
        main = Package.open(io.BytesIO(_transitional(data))).main_document_part
        lines = list(_document_lines(main, name))
    except (
        OpcError, zipfile.BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError,
        SyntaxError, RuntimeError, AttributeError, TypeError,
    ) as error:  # fmt: skip
        # python-docx checks little, so a broken part surfaces as almost any error.
        raise FarfieldError(
            f"{name}: the file is damaged, cut short or not a Word document. "
            "Open it in a word processor and save it as .docx."
        ) from error
    if not (document := without_scans(lines, name, needed)).text:
        raise FarfieldError(f"{name}: the document has no text.")
    return document


def _with_links_of_icons(found: list[Piece]) -> list[Piece]:
    """A link on a picture goes to the paragraph's next text that has none, or else an earlier."""
    icons = [piece for piece in found if not (piece.text or piece.mark)]
    if not icons:
        return found
    shown, waiting = {piece.link for piece in found if piece.text}, deque[str]()
    pieces = []
    for piece in found:
        if piece.mark:
            pieces.append(piece)
        elif not piece.text and piece.link not in shown:
            waiting.append(piece.link)
        elif piece.text:
            takes = waiting and not piece.link and piece.text.strip()
            pieces.append(piece._replace(link=waiting.popleft()) if takes else piece)
    for at in reversed(range(len(pieces))):
        if waiting and not pieces[at].link and pieces[at].text.strip():
            pieces[at] = pieces[at]._replace(link=waiting.popleft())
    return pieces


def _runs_on(paragraph: Any) -> bool:
    marks = paragraph.iterfind(f"{W}pPr/{W}rPr/*")
    return any(mark.tag in (f"{W}del", f"{W}moveFrom", f"{W}specVanish") for mark in marks)


def _check_size(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    xml = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if xml > MAX_XML or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise FarfieldError(
            f"{name}: the document unpacks to more than {MAX_UNPACKED // 10**6} MB, or "
            f"{MAX_XML // 10**6} MB without its pictures. Save the part that you need on its own."
        )


def _transitional(data: bytes) -> bytes:
    """A Strict OOXML file under the names that python-docx knows; any other file as it is."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if _STRICT not in archive.read("_rels/.rels"):
            return data
        converted = io.BytesIO()
        with zipfile.ZipFile(converted, "w") as copy:
            for member in dict.fromkeys(archive.namelist()):
                content = archive.read(member) if member.endswith((".xml", ".rels")) else b""
                for strict, usual in _TRANSITIONAL.items():
                    content = content.replace(
                        _STRICT + strict, b"http://schemas.openxmlformats.org/" + usual
                    )
                copy.writestr(member, content)
    return converted.getvalue()


def _document_lines(main: Any, name: str) -> Iterator[Line]:
    from docx.opc.part import XmlPart
    from docx.oxml import parse_xml

    def parts(kind: str) -> list[tuple[Any, Any]]:
        links = (link for link in main.rels.values() if link.reltype.endswith(f"/{kind}"))
        found = [link.target_part for link in links if not link.is_external]
        return [(part, parse_xml(part.blob)) for part in found]

    def roots(kind: str) -> list[Any]:
        return [root for _, root in parts(kind)]

    def margin(kind: str) -> list[Line]:
        place = Line(role="margin")
        lines = [line for part, root in parts(kind) for line in reader.blocks(root, part, place)]
        # The first, odd and even pages each have their own, often alike.
        return list({line.text: line for line in lines}.values())

    def notes(kind: str) -> Iterator[Line]:
        for part, root in parts(f"{kind}s"):
            by_id = {note.get(f"{W}id"): note for note in root}
            for key, printed in note_numbers(body, kind, roots("settings")).items():
                note = by_id.get(key, ())
                place = Line(role=kind, note=printed, mark=mark_of(kind, key or ""))
                lines = list(reader.blocks(note, part, place))
                if lines and note.find(f".//{W}{kind}Ref") is None:
                    lines[0] = _without_mark(lines[0])
                yield from lines

    body = main.element if isinstance(main, XmlPart) else parse_xml(main.blob)
    if body.tag != f"{W}document":
        raise ValueError(body.tag)
    if body.find(f".//{W}altChunk") is not None:
        raise FarfieldError(
            f"{name}: some of its text is another file inside it, which Word converts on opening. "
            "Open it in Word and save it again."
        )
    reader = _Reader(Styles(roots("styles")), Numbering(roots("numbering")))
    yield from margin("header")
    yield from reader.blocks(body, main, Line())
    yield from notes("endnote")
    yield from notes("footnote")
    yield from margin("footer")


def _without_mark(line: Line) -> Line:
    """A note with a mark of its own has that typed at its start."""
    first, *rest = line.pieces
    return replace(line, pieces=rest) if first.text.strip() == line.note and rest else line


class _Reader:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles, self._numbering, self._tables = styles, numbering, count(1)

    def blocks(self, parent: Any, part: Any, place: Line) -> Iterator[Line]:
        """The lines under an element. `place` has what they share: their role, note and cell."""
        # Paragraphs whose marks are deleted, so that they run on into the next.
        begun: list[Any] = []
        found: list[Any] = [*within(parent, f"{W}p", f"{W}tbl"), None]
        for block, following in pairwise(found):
            if block.tag == f"{W}p":
                begun.append(block)
                if following is None or following.tag != block.tag or not _runs_on(block):
                    yield from self._paragraph(begun, part, place)
                    begun = []
                for picture in within(block, *_PICTURES):
                    link = part.rels.get(picture.get(f"{_R}embed") or picture.get(f"{_R}id"))
                    if link and not (link.is_external or place.role):
                        yield Picture(data=link.target_part.blob)
                for box in within(block, f"{W}txbxContent"):
                    yield from self.blocks(box, part, place)
                continue
            table = next(self._tables)
            rows = (row for row in within(block, f"{W}tr") if row.find(f"{W}trPr/{W}del") is None)
            for row, cells in enumerate(rows, 1):
                for cell, content in enumerate(within(cells, f"{W}tc"), 1):
                    inside = replace(place, table=table, row=row, cell=cell)
                    yield from self.blocks(content, part, inside)

    def _paragraph(self, joined: list[Any], part: Any, place: Line) -> Iterator[Line]:
        """A paragraph's settings lie in its mark, so of several that are joined the last's hold."""
        layers = self._styles.of_paragraph(joined[-1])
        found = list(pieces([x for each in joined for x in each], self._styles, layers, part))
        if not found and _runs_on(joined[-1]):
            return
        found = _with_links_of_icons(found)
        label, depth, list_level = self._numbering.next_label(layers)
        printed_lines = [[Piece(f"{label} ", found[0].size if found else 0.0)] if label else []]
        for piece in found:
            first, *others = piece.text.split("\n")
            printed_lines[-1].append(piece._replace(text=first) if others else piece)
            printed_lines += [[piece._replace(text=other)] for other in others]
        indents = [layers[0], *list_level, *layers[1:]]
        indent = value(indents, "pPr/ind", "left") or value(indents, "pPr/ind", "start")
        heading, kind = self._styles.heading_level(layers), kind_of(value(layers, "name"))
        place = replace(place, indent=points(indent, 20), kind=kind, heading=heading, depth=depth)
        lines = (line for own in printed_lines if (line := replace(place, pieces=own)).text)
        yield from (replace(line, continues=at > 0) for at, line in enumerate(lines))
