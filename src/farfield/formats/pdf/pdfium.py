"""From a PDF to its pages, through PDFium."""

import ctypes
import math
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.ocr.models import Pixels
from farfield.formats.pdf import scans
from farfield.formats.pdf.addresses import Box, by_address, links_on
from farfield.formats.pdf.fields import with_field_values
from farfield.formats.pdf.garbled import GarbledFonts
from farfield.formats.pdf.glyphs import glyphs_on
from farfield.formats.pdf.hidden import Hiding
from farfield.formats.pdf.misread import MisreadFonts
from farfield.layout.glyphs import page_of
from farfield.layout.page import Hyperlink, Page

MAX_CHARACTERS = 20_000_000

_PDFIUM = threading.Lock()  # PDFium may not be entered twice, even for different documents
_SCANNED = "it is a scan, without text"
_PASTED = "it has a picture of text"
_GARBLED = "a font names other letters than it draws"
_PAGES_AT_ONCE, _SIZE_AT_ONCE = 16, 100_000  # the size counts objects and characters
_FEW_GLYPHS = 400  # a page with more is no scan with a stamp
_SEGMENTS_OF_A_LINE = 100  # of outlined text, at the least. Rules and bullets have far fewer
_OCR_DOTS_PER_POINT = 3.0
_USUAL_AREA, _LONGEST_SIDE = 595 * 842, 10_000  # in points; in pixels
_TARGET = by_address(
    pdfium.FPDFAction_GetURIPath, ctypes.c_ulong, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_ulong
)
_AREA = by_address(pdfium.FPDFLink_GetAnnotRect, ctypes.c_int, ctypes.POINTER(pdfium.FS_RECTF))


class Reading(NamedTuple):
    pages: list[Page]
    unread: dict[int, str]  # the pages that need OCR, each with the cause
    is_suspect: bool  # whether something besides a bad checksum hints at damage


def read_pages(data: bytes, name: str) -> Reading:
    if not data:
        raise FarfieldError(f"{name}: the file is empty.")
    with _opened(data, name) as document:
        limits.check_pages(len(document), name)
        pages, unread = [], dict[int, str]()
        is_suspect = not pdfium.FPDF_DocumentHasValidCrossReferenceTable(document.raw)
        characters, fonts, garbled = 0, MisreadFonts(), GarbledFonts()
        if document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
            document.init_forms()
        # A form is a stream, so its dictionary is never packed.
        has_forms = b"/Form" in data
        for number, (page, text) in enumerate(_pages_and_texts(document, name), 1):
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise FarfieldError(
                    f"{name}: the PDF has more than {MAX_CHARACTERS:,} characters. "
                    "Save the pages that you need as a file of their own."
                )
            found, cause = _page(document, Hiding(page, has_forms), text, number, fonts, garbled)
            pages.append(found)
            unread |= {number: cause} if cause else {}
            is_suspect |= not pdfium.FPDFPage_CountObjects(page.raw)
    return Reading(pages, unread, is_suspect)


def _pages_and_texts(document: Any, name: str) -> Iterator[tuple[Any, Any]]:
    """Each page with its text. They are closed as the next are asked for.

    Several are loaded in a row, which keeps PDFium's code and then ours in the processor's caches.
    """
    done, count, last = 0, len(document), None
    while done < count:
        pages, size = list[tuple[Any, Any]](), 0
        while done < count and len(pages) < _PAGES_AT_ONCE and size < _SIZE_AT_ONCE:
            page = _loaded(document, done := done + 1, name)
            pages.append((page, text := page.get_textpage()))
            size += pdfium.FPDFPage_CountObjects(page.raw) + text.count_chars()
        for page, text in pages:
            # PDFium would load the fonts again if no page that has them were left open.
            if last is not None:
                last.close()
            yield (last := page), text
            text.close()


def picture_of(data: bytes, number: int) -> tuple[Pixels, float]:
    """Return a page of a PDF that has been read, in grey for OCR, and the points in a pixel."""
    with _opened(data, "the PDF") as document:
        return _drawn(document[number - 1], _OCR_DOTS_PER_POINT)


def in_colour(data: bytes, number: int, pixels: float, *, as_stored: bool) -> Any:
    """Return a page as a PIL image of about so many pixels, perhaps without the PDF's own turn."""
    with _opened(data, "the PDF") as document:
        if document.get_formtype() == pdfium.FORMTYPE_ACRO_FORM:
            document.init_forms()
        page = document[number - 1]
        width, height = (max(side, 1) for side in page.get_size())
        scale = min(math.sqrt(pixels / (width * height)), _LONGEST_SIDE / max(width, height))
        with closing(page.render(scale, -page.get_rotation() % 360 * as_stored)) as bitmap:
            return bitmap.to_pil().convert("RGB")


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[Any]:
    with _PDFIUM:
        try:
            with closing(pypdfium2.PdfDocument(data)) as document:
                yield document
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise FarfieldError(
                    f"{name}: the PDF is encrypted. Save a copy without the password."
                ) from error
            raise FarfieldError(
                f"{name}: the file is damaged, cut short or not a PDF. Download or export it again."
            ) from error


def _loaded(document: Any, number: int, name: str) -> Any:
    try:
        return document[number - 1]
    except pypdfium2.PdfiumError as error:
        raise FarfieldError(
            f"{name}, page {number}: the page is damaged. Download or export the file again."
        ) from error


def _drawn(page: Any, dots_per_point: float, crop: Box = (0, 0, 0, 0)) -> tuple[Pixels, float]:
    """A scanner that knows no resolution makes a page of a point for each pixel, or a tiny one."""
    width, height = (max(side, 1) for side in page.get_size())
    usual = math.sqrt(_USUAL_AREA / (width * height))
    scale = min(
        dots_per_point * (1 if 0.7 < usual < 2 else usual), _LONGEST_SIDE / max(width, height)
    )
    left, bottom, right, top = cut = [max(side, 0) for side in crop]
    if any(cut) and min(width - left - right, height - bottom - top) * scale < 4:
        return np.zeros((0, 0), np.uint8), 1 / scale
    with closing(page.render(scale, crop=cut, grayscale=True, draw_annots=False)) as bitmap:
        return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width), 1 / scale


def _page(
    document: Any,
    hiding: Hiding,
    text: Any,
    number: int,
    fonts: MisreadFonts,
    garbled: GarbledFonts,
) -> tuple[Page, str]:
    """The page, and why it needs OCR, if it does."""
    page, box = hiding.page, hiding.page.get_bbox()
    glyphs, names, is_readable = glyphs_on(text.raw, box, garbled, hiding)
    glyphs, cause = fonts.mended(glyphs, names), ""
    if not is_readable:
        glyphs, cause = glyphs.only(np.zeros(len(glyphs.text), bool)), _GARBLED
    count = len(glyphs.text)
    annotations = max(pdfium.FPDFPage_GetAnnotCount(page.raw), 0)
    if annotations > len(links := links_on(page.raw, annotations)):
        glyphs = with_field_values(glyphs, document, page, box)
    found = page_of(number, box[2] - box[0], box[3] - box[1], glyphs)
    cause = cause or _picture_of_text(hiding, found, count)
    if links and not found.turn:
        found = replace(found, links=tuple(_hyperlinks(document.raw, links, box)))
    return found, cause


def _picture_of_text(hiding: Hiding, found: Page, glyphs: int) -> str:
    """Why a page with this many glyphs of its own needs OCR, if it shows more text."""
    page, pictures = hiding.page, list[scans.Place]()
    if not found.turn and (bounds := hiding.pictures()) and not page.get_rotation():
        x, _, _, y = page.get_bbox()
        pictures = [scans.Place(a - x, y - d, c - x, y - b) for a, b, c, d in bounds]
    if glyphs < _FEW_GLYPHS and not scans.are_figures(pictures, found) and _is_scan(page, glyphs):
        return _SCANNED
    return _PASTED if pictures and _has_pasted_text(page, pictures, found) else ""


def _is_scan(page: Any, glyphs: int) -> bool:
    """Whether the page shows text that it does not hold: in pictures, or drawn as outlines.

    A scan may bear a stamp or a page number, but a figure's picture leaves room for its caption.
    """
    drawn = [each for each in page.get_objects() if each.type != pdfium.FPDF_PAGEOBJ_FORM]
    pictures = [each for each in drawn if each.type == pdfium.FPDF_PAGEOBJ_IMAGE]
    texts = [each for each in drawn if each.type == pdfium.FPDF_PAGEOBJ_TEXT]
    paths = (each.raw for each in drawn if each.type == pdfium.FPDF_PAGEOBJ_PATH)
    segments = sum(map(pdfium.FPDFPath_CountSegments, paths))
    if not pictures and segments < _SEGMENTS_OF_A_LINE * scans.least_lines(glyphs):
        return False
    for each in texts:
        pdfium.FPDFTextObj_SetTextRenderMode(each.raw, pdfium.FPDF_TEXTRENDERMODE_INVISIBLE)
    return scans.shows_text(_drawn(page, scans.DOTS_PER_POINT)[0], glyphs)


def _has_pasted_text(page: Any, pictures: list[scans.Place], found: Page) -> bool:
    """Whether a picture beside the page's own text shows more."""
    for place in scans.bare_pictures(pictures, found):
        crop = place.left, found.height - place.bottom, found.width - place.right, place.top
        if (pixels := _drawn(page, scans.DOTS_PER_POINT, crop)[0]).size and scans.is_text(pixels):
            return True
    return False


def _hyperlinks(document: Any, links: list[list[int]], box: Box) -> Iterator[Hyperlink]:
    """Those of the links that lead to an address."""
    area, owner = pdfium.FS_RECTF(), ctypes.addressof(document.contents)
    for link, action in links:
        if action and (length := _TARGET(owner, action, None, 0)) > 1 and _AREA(link, area):
            _TARGET(owner, action, target := ctypes.create_string_buffer(length), length)
            top, bottom = sorted((box[3] - area.top, box[3] - area.bottom))
            address = target.value.decode(errors="replace")
            yield Hyperlink(address, area.left - box[0], area.right - box[0], top, bottom)
