"""The other files that are one document. Each reader is imported when it is first needed."""

import re
from collections.abc import Callable

from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.files import Input
from farfield.formats.images import is_image, read_images
from farfield.formats.readers.jsonl import json_values
from farfield.formats.registry import Evidence, container

_ODT = re.compile(rb"(?s)PK\x03\x04.{0,2000}?application/vnd\.oasis\.opendocument\.text")
_PROLOGUE = r"\s*+(?>(?:<\?xml[^>]*+>|<!--(?s:.*?)-->)\s*+)*+"
_HTML = rf"{_PROLOGUE}<(?i:!doctype\s+html|html\b)"
# A text may quote these commands, but does not begin with a command.
_LATEX = (
    r"\s*+(?>%.*+\s*+)*+(?=\\)(?s:.*?)"
    r"\\(?:bibitem|documentclass|begin\{(?:mcite)?thebibliography)\b"
)


def _known_by(suffixes: str, opening: str) -> Callable[[Input], bool]:
    def recognises(file: Input) -> bool:
        return file.suffix in suffixes.split() or bool(re.match(opening, file.ascii_head))

    return recognises


def _with_text(document: Document, file: Input) -> Document:
    if not document.text:
        raise FarfieldError(f"{file.name}: the document has no text.")
    return document


def _is_picture(file: Input) -> bool:
    return is_image(file.head) or file.suffix in (
        ".png",
        ".jpg",
        ".jpeg",
        ".tif",
        ".tiff",
    )


@container("image", _is_picture, Evidence.SIGNATURE)
def read_image(file: Input) -> Document:
    return read_images(file.data(), file.name)


@container("rtf", _known_by(".rtf", r"\s*\{\\rtf"), Evidence.SIGNATURE)
def read_rtf(file: Input) -> Document:
    from farfield.formats import rtf

    return _with_text(rtf.read_rtf(file.data(), file.name, file.needed), file)


_is_flat_odt = _known_by(".fodt", rf"{_PROLOGUE}<office:document\b[^>]*opendocument\.text[\"']")


def _is_odt(file: Input) -> bool:
    return file.suffix in (".odt", ".ott") or bool(_ODT.match(file.head)) or _is_flat_odt(file)


@container("odt", _is_odt, Evidence.SIGNATURE)
def read_odt(file: Input) -> Document:
    from farfield.formats import odt, trees

    if _is_flat_odt(file):
        root = trees.xml_tree(trees.markup_of(file), file.name)
        return _with_text(odt.read_trees([root], file.name, file.needed, {}), file)
    return _with_text(odt.read_odt(file.data(), file.name, file.needed), file)


@container("alto", _known_by(".alto", rf"{_PROLOGUE}<(?:\w+:)?alto\b"), Evidence.SIGNATURE)
def read_alto(file: Input) -> Document:
    from farfield.formats import ocr_files, trees

    root = trees.xml_tree(trees.markup_of(file), file.name)
    return _with_text(ocr_files.read_alto(root, file.name), file)


@container("hocr", _known_by(".hocr", r"\s*<(?s:.*)class=.?ocr_page\b"), Evidence.SIGNATURE)
def read_hocr(file: Input) -> Document:
    from farfield.formats import ocr_files, trees

    markup = trees.markup_of(file)
    # Programs write hOCR and close every element, but a parser of HTML forgives what is missing.
    if len(re.findall(rb"(?i)<div\b[^<>]*(?<!/)>", markup)) > markup.lower().count(b"</div"):
        raise FarfieldError(f"{file.name}: this hOCR is cut short. Its last page does not end.")
    return _with_text(ocr_files.read_hocr(trees.html_tree(markup, file.name), file.name), file)


@container("html", _known_by(".html .htm .xhtml", _HTML), Evidence.SIGNATURE)
def read_html(file: Input) -> Document:
    from farfield.formats import html, trees

    root = trees.html_tree(trees.markup_of(file), file.name)
    return _with_text(html.read_html(root, file.name), file)


is_latex = _known_by(".tex .bbl .ltx", _LATEX)


@container("latex", is_latex, Evidence.SIGNATURE)
def read_latex(file: Input) -> Document:
    from farfield.formats.latex import reading

    return _with_text(reading.read_latex(file), file)


# As a corpus such a file is JSON, which is asked first, and each record is a document.
_has_boxes = _known_by("", r'[\s\[]*\{(?=(?s:.*)"(?:words|tokens|bboxes)":)')


@container("boxes", _has_boxes, Evidence.MARKS)
def read_boxes(file: Input) -> Document:
    from farfield.formats.boxed_records import read_pages

    return _with_text(read_pages(json_values(file), file.name), file)
