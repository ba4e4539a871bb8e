"""A Word document as lines: headers, paragraphs, tables, text boxes, notes, footers."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.docx_notes import note_numbers
from farfield.formats.docx_runs import pieces, within
from farfield.formats.docx_styles import Numbering, Styles, W, points, value
from farfield.layout.lines import Line, Piece, laid_out

MAX_UNPACKED = 500_000_000  # bytes, pictures included
MAX_XML = 100_000_000

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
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


def read_docx(data: bytes, name: str) -> Document:
    """Return every paragraph that has text. Headers and footers are marked as margin.

    Notes follow the body, each with its printed number in its lines' `note` and not in its text.
    """
    import docx
    from docx.opc.exceptions import OpcError

    if not data:
        raise FarfieldError(f"{name}: the file is empty.")
    if data.startswith(_COMPOUND_FILE):
        raise FarfieldError(
            f"{name}: this is an encrypted Word file or an old .doc. "
            "Save it as .docx, without a password."
        )
    try:
        _check_size(data, name)
        lines = list(_document_lines(docx.Document(io.BytesIO(_transitional(data))).part))
    except (
        OpcError, zipfile.BadZipFile, zlib.error, EOFError, OSError, KeyError, ValueError,
        SyntaxError, RuntimeError, AttributeError, TypeError,
    ) as error:  # fmt: skip
        # python-docx checks little, so a broken part surfaces as almost any error.
        raise FarfieldError(
            f"{name}: the file is damaged, cut short or not a Word document. "
            "Open it in a word processor and save it as .docx."
        ) from error
    if not lines:
        raise FarfieldError(
            f"{name}: the document has no text. If it holds pictures of text, use OCR first."
        )
    return laid_out(lines)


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


def _document_lines(main: Any) -> Iterator[Line]:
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
            for key, printed in note_numbers(main.element, kind, roots("settings")).items():
                yield from reader.blocks(by_id.get(key, ()), part, Line(role=kind, note=printed))

    reader = _Reader(Styles(roots("styles")), Numbering(roots("numbering")))
    yield from margin("header")
    yield from reader.blocks(main.element, main, Line())
    yield from notes("endnote")
    yield from notes("footnote")
    yield from margin("footer")


class _Reader:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles, self._numbering, self._tables = styles, numbering, count(1)

    def blocks(self, parent: Any, part: Any, place: Line) -> Iterator[Line]:
        """The lines under an element. `place` has what they share: their role, note and cell."""
        for block in within(parent, f"{W}p", f"{W}tbl"):
            if block.tag == f"{W}p":
                yield from self._paragraph(block, part, place)
                for box in within(block, f"{W}txbxContent"):
                    yield from self.blocks(box, part, place)
                continue
            table = next(self._tables)
            for row, cells in enumerate(within(block, f"{W}tr"), 1):
                for cell, content in enumerate(within(cells, f"{W}tc"), 1):
                    inside = replace(place, table=table, row=row, cell=cell)
                    yield from self.blocks(content, part, inside)

    def _paragraph(self, paragraph: Any, part: Any, place: Line) -> Iterator[Line]:
        layers = self._styles.of_paragraph(paragraph)
        label, depth, list_level = self._numbering.next_label(layers)
        found = list(pieces(paragraph, self._styles, layers, part))
        printed_lines = [[Piece(f"{label} ", found[0].size if found else 0.0)] if label else []]
        for piece in found:
            first, *others = piece.text.split("\n")
            printed_lines[-1].append(piece._replace(text=first) if others else piece)
            printed_lines += [[piece._replace(text=other)] for other in others]
        indents = [layers[0], *list_level, *layers[1:]]
        indent = value(indents, "pPr/ind", "left") or value(indents, "pPr/ind", "start")
        heading = self._styles.heading_level(layers)
        place = replace(place, indent=points(indent, 20), heading=heading, depth=depth)
        lines = (line for own in printed_lines if (line := replace(place, pieces=own)).text)
        yield from (replace(line, continues=at > 0) for at, line in enumerate(lines))
