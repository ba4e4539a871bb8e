"""A Word document as lines: headers, paragraphs, tables, text boxes, notes, footers."""

import io
import unicodedata
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count, groupby
from typing import Any

from farfield.errors import FarfieldError
from farfield.formats.docx_notes import note_numbers
from farfield.formats.docx_runs import Look, Piece, pieces, within
from farfield.formats.docx_styles import Numbering, Styles, W, points, value
from farfield.formats.layout import Line, tidy

MAX_UNPACKED = 500_000_000  # bytes, pictures included
MAX_XML = 100_000_000

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
# Strict OOXML differs from the usual kind, as far as text goes, in these names alone.
_STRICT = b"http://purl.oclc.org/ooxml/"
_TRANSITIONAL = {
    b"wordprocessingml/main": b"wordprocessingml/2006/main",
    b"officeDocument/relationships": b"officeDocument/2006/relationships",
    b"officeDocument/math": b"officeDocument/2006/math",
}

_Cell = tuple[int, int, int] | None


def is_docx(data: bytes) -> bool:
    """True for older and encrypted Word files too, so that they get a fitting message."""
    return data.startswith((b"PK\x03\x04", _COMPOUND_FILE))


def read_docx(data: bytes, name: str) -> list[Line]:
    """Every paragraph that has text. Headers, footers and footnotes are marked as margin.

    Notes follow the body, each with its printed number in `Line.note` and not in its text.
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
        lines = [line for part, root in parts(kind) for line in reader.blocks(root, part, None)]
        # The first, odd and even pages each have their own, often alike.
        return [replace(line, margin=True) for line in {ln.text: ln for ln in lines}.values()]

    def notes(kind: str) -> Iterator[Line]:
        for part, root in parts(f"{kind}s"):
            by_id = {note.get(f"{W}id"): note for note in root}
            for key, printed in note_numbers(main.element, kind, roots("settings")).items():
                for line in reader.blocks(by_id.get(key, ()), part, None):
                    yield replace(line, note=printed, margin=kind == "footnote")

    reader = _Reader(Styles(roots("styles")), Numbering(roots("numbering")))
    yield from margin("header")
    yield from reader.blocks(main.element, main, None)
    yield from notes("endnote")
    yield from notes("footnote")
    yield from margin("footer")


class _Reader:
    def __init__(self, styles: Styles, numbering: Numbering) -> None:
        self._styles, self._numbering, self._tables = styles, numbering, count()

    def blocks(self, parent: Any, part: Any, cell: _Cell) -> Iterator[Line]:
        for block in within(parent, f"{W}p", f"{W}tbl"):
            if block.tag == f"{W}p":
                yield from self._paragraph(block, part, cell)
                for box in within(block, f"{W}txbxContent"):
                    yield from self.blocks(box, part, cell)
                continue
            table = next(self._tables)
            for row, cells in enumerate(within(block, f"{W}tr")):
                for column, content in enumerate(within(cells, f"{W}tc")):
                    yield from self.blocks(content, part, (table, row, column))

    def _paragraph(self, paragraph: Any, part: Any, cell: _Cell) -> Iterator[Line]:
        layers = self._styles.of_paragraph(paragraph)
        label, depth, list_level = self._numbering.next_label(layers)
        printed_lines: list[list[Piece]] = [[(f"{label} ", None)] if label else []]
        for text, look in pieces(paragraph, self._styles, layers):
            first, *others = text.split("\n")
            printed_lines[-1].append((first, look))
            printed_lines += [[(other, look)] for other in others]
        indents = [layers[0], *list_level, *layers[1:]]
        indent = value(indents, "pPr/ind", "left") or value(indents, "pPr/ind", "start")
        heading_level = self._styles.heading_level(layers)
        links, continues = tuple(dict.fromkeys(_links(paragraph, part))), False
        for own in printed_lines:
            if (line := _line(own)).text:
                yield replace(
                    line,
                    indent=points(indent, 20),
                    heading=heading_level > 0,
                    heading_level=heading_level,
                    list_depth=depth,
                    continues=continues,
                    cell=cell,
                    links=() if continues else links,
                )
                continues = True


def _line(own: Sequence[Piece]) -> Line:
    """The pieces as one tidy line, with the stretches that are italic, bold or raised."""
    text = tidy("".join(piece for piece, _ in own)).removesuffix("\u00ad")
    # Tidying merges spaces and accents, so the pieces are found again by counting the rest.
    starts = [at for at, character in enumerate(text) if _is_spacing(character)]
    looks = [look for piece, look in own for c in tidy(piece) if _is_spacing(c)][: len(starts)]
    starts.append(len(text))

    def stretches(has: Callable[[Look], bool]) -> tuple[tuple[int, int], ...]:
        found = []
        for marked, group in groupby(enumerate(looks), lambda at: at[1] and has(at[1])):
            if marked:
                places = [at for at, _ in group]
                start, end = starts[places[0]], starts[places[-1] + 1]
                found.append((start, start + len(text[start:end].rstrip())))
        return tuple(found)

    counts = Counter((look.size, look.bold) for look in looks if look)
    size, bold = max(counts, key=counts.__getitem__, default=(0.0, False))
    return Line(
        text,
        size=size,
        bold=bold,
        italics=stretches(lambda look: look.italic),
        bolds=stretches(lambda look: look.bold),
        superscripts=stretches(lambda look: look.raised),
    )


def _is_spacing(character: str) -> bool:
    return not (character.isspace() or character == "\u00ad" or unicodedata.combining(character))


def _links(paragraph: Any, part: Any) -> Iterator[str]:
    for link in paragraph.iter(f"{W}hyperlink"):
        if link.get(_ID) in part.rels:
            yield part.rels[link.get(_ID)].target_ref
    codes = [code.text or "" for code in paragraph.iter(f"{W}instrText")]
    codes += [field.get(f"{W}instr", "") for field in paragraph.iter(f"{W}fldSimple")]
    for code in "".join(codes).split('HYPERLINK "')[1:]:
        yield code.partition('"')[0]
