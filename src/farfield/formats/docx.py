"""A Word document as lines: headers, paragraphs, tables, text boxes, notes, footers."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count
from typing import Any

from farfield.errors import FarfieldError
from farfield.formats.docx_styles import Numbering, Styles, W, number, value
from farfield.formats.layout import Line, tidy

MAX_UNPACKED = 500_000_000  # bytes, pictures included
MAX_XML = 100_000_000

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# Deleted text, and the second copy of a text box that Word keeps for older programs.
_UNSEEN = {
    f"{W}del",
    f"{W}moveFrom",
    f"{W}pPr",
    "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback",
}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}

_Cell = tuple[int, int, int] | None


def is_docx(data: bytes) -> bool:
    """True for older and encrypted Word files too, so that they get a fitting message."""
    return data.startswith((b"PK\x03\x04", _COMPOUND_FILE))


def read_docx(data: bytes, name: str) -> list[Line]:
    """Every paragraph that has text, those in headers and footers marked as margin."""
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
        lines = list(_document_lines(docx.Document(io.BytesIO(data)).part))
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
    return lines


def _check_size(data: bytes, name: str) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
    xml = sum(member.file_size for member in members if member.filename.endswith((".xml", ".rels")))
    if xml > MAX_XML or sum(member.file_size for member in members) > MAX_UNPACKED:
        raise FarfieldError(
            f"{name}: the document unpacks to more than {MAX_UNPACKED // 10**6} MB, or "
            f"{MAX_XML // 10**6} MB without its pictures. Save the part that you need on its own."
        )


def _document_lines(main: Any) -> Iterator[Line]:
    from docx.oxml import parse_xml

    def parts(kind: str) -> list[tuple[Any, Any]]:
        links = (link for link in main.rels.values() if link.reltype.endswith(f"/{kind}"))
        found = [link.target_part for link in links if not link.is_external]
        return [(part, parse_xml(part.blob)) for part in found]

    def margin(kind: str) -> list[Line]:
        lines = [line for part, root in parts(kind) for line in reader.blocks(root, part, None)]
        # The first, odd and even pages each have their own, often alike.
        return [replace(line, margin=True) for line in {ln.text: ln for ln in lines}.values()]

    reader = _Reader(
        Styles([root for _, root in parts("styles")]),
        Numbering([root for _, root in parts("numbering")]),
    )
    yield from margin("header")
    yield from reader.blocks(main.element, main, None)
    for part, root in parts("endnotes"):
        yield from reader.blocks(root, part, None)
    yield from margin("footnotes")
    yield from margin("footer")


class _Reader:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles, self._numbering, self._tables = styles, numbering, count()

    def blocks(self, parent: Any, part: Any, cell: _Cell) -> Iterator[Line]:
        for block in _within(parent, "p", "tbl"):
            if block.tag == f"{W}p":
                yield from self._paragraph(block, part, cell)
                for box in _within(block, "txbxContent"):
                    yield from self.blocks(box, part, cell)
                continue
            table = next(self._tables)
            for row, cells in enumerate(_within(block, "tr")):
                for column, content in enumerate(_within(cells, "tc")):
                    yield from self.blocks(content, part, (table, row, column))

    def _paragraph(self, paragraph: Any, part: Any, cell: _Cell) -> Iterator[Line]:
        layers = self._styles.of_paragraph(paragraph)
        label, list_level = self._numbering.next_label(layers)
        text = f"{label} " if label else ""
        looks: list[Counter[tuple[float, bool]]] = [Counter()]
        for run in _within(paragraph, "r"):
            own = self._styles.of_run(run) + layers
            if _is_on(own, "rPr/vanish"):
                continue
            look = number(value(own, "rPr/sz")) / 2, _is_on(own, "rPr/b")
            piece = "".join(map(_characters, run))
            text += piece
            for at, stretch in enumerate(piece.split("\n")):
                looks += [Counter()] if at else []
                looks[-1][look] += len(stretch.strip())
        indents = [layers[0], *list_level, *layers[1:]]
        indent = number(value(indents, "pPr/ind", "left") or value(indents, "pPr/ind", "start"))
        links, continues = tuple(dict.fromkeys(_links(paragraph, part))), False
        for stretch, look_counts in zip(text.split("\n"), looks, strict=True):
            if tidied := tidy(stretch).removesuffix("\u00ad"):
                size, bold = max(look_counts, key=look_counts.__getitem__, default=(0.0, False))
                yield Line(
                    tidied,
                    indent=indent / 20,
                    size=size,
                    bold=bold,
                    heading=self._styles.is_heading(layers),
                    continues=continues,
                    cell=cell,
                    links=() if continues else links,
                )
                continues = True


def _within(parent: Any, *names: str) -> Iterator[Any]:
    """The nearest elements of these kinds, through content controls, insertions and the like."""
    for child in parent:
        if any(child.tag == W + name for name in names):
            yield child
        elif child.tag not in _UNSEEN:
            yield from _within(child, *names)


def _characters(element: Any) -> str:
    if element.tag == f"{W}t":
        return str(element.text or "").replace("\n", " ")
    return _CHARACTERS.get(str(element.tag).removeprefix(W), "")


def _is_on(layers: list[Any], path: str) -> bool:
    return value(layers, path, default="true") in ("1", "true", "on")


def _links(paragraph: Any, part: Any) -> Iterator[str]:
    for link in paragraph.iter(f"{W}hyperlink"):
        if link.get(_ID) in part.rels:
            yield part.rels[link.get(_ID)].target_ref
    codes = [code.text or "" for code in paragraph.iter(f"{W}instrText")]
    codes += [field.get(f"{W}instr", "") for field in paragraph.iter(f"{W}fldSimple")]
    for code in "".join(codes).split('HYPERLINK "')[1:]:
        yield code.partition('"')[0]
