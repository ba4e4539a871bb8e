"""From a PDF to its pages, glyph by glyph, through PDFium."""

import ctypes
import math
import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from farfield._kernels import glyphs as kernel
from farfield._kernels.arrays import Floats, Longs
from farfield.core import limits
from farfield.errors import FarfieldError
from farfield.formats.ocr.models import Pixels
from farfield.formats.pdf import scans
from farfield.formats.pdf.fields import with_field_values
from farfield.formats.pdf.garbled import GarbledFonts
from farfield.formats.pdf.misread import MisreadFonts
from farfield.layout.glyphs import Glyphs, page_of
from farfield.layout.page import Hyperlink, Page

MAX_CHARACTERS = 20_000_000

_PDFIUM = threading.Lock()  # PDFium may not be entered twice, even for different documents
_FUNCTIONS = np.array(
    [ctypes.cast(getattr(pdfium, name), ctypes.c_void_p).value for name in kernel.FUNCTIONS]
)
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|cmbx|cmb\d|sfbx|[-.]bd?i?(\+\w+)?$", re.I)
_ITALIC = re.compile(
    r"ital|obli|slant|kursiv|(?:cm|sf|ec)(?:bx)?(?:ti|sl|bi|si)\d|[-.,]b?i(?:\+\w+)?$"
    r"|(?-i:It(?![a-z])|[a-z]T?[BZ]?I\d?$)",
    re.I,
)
_SUBSET = re.compile(r"^[A-Z]{6}\+|\+\w\w$")
_ITALIC_FLAG, _BOLD_FLAG = 0x40, 0x40000
_LUMA = (0.299, 0.587, 0.114)  # what red, green and blue add to brightness
_FAINT = 0.4  # of black: grey text that is meant to be read is darker
_SLANT = 0.1  # an upright font that is sheared by more than this stands in for italics
# PDFium reports a hyphen at the end of a line as 2. A soft hyphen that is drawn is a hyphen.
_HYPHENS = (0x2, 0xAD, 0xFFFE)
# TeX's bitmap fonts name no characters, and keep these at fixed places.
_TEX = {0x15: "–", 0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"}
_SCANNED = "it is a scan, without text"
_GARBLED = "a font names other letters than it draws"
_FEW_GLYPHS = 400  # a page with more is no scan with a stamp
_SEGMENTS_OF_A_LINE = 100  # of outlined text, at the least. Rules and bullets have far fewer
_OCR_DOTS_PER_POINT = 3.0
_USUAL_AREA, _LONGEST_SIDE = 595 * 842, 10_000  # in points; in pixels

_Box = tuple[float, float, float, float]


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
        for number in range(1, len(document) + 1):
            page = _loaded(document, number, name)
            text = page.get_textpage()
            characters += text.count_chars()
            if characters > MAX_CHARACTERS:
                raise FarfieldError(
                    f"{name}: the PDF has more than {MAX_CHARACTERS:,} characters. "
                    "Save the pages that you need as a file of their own."
                )
            found, cause = _page(document, page, text, number, fonts, garbled)
            pages.append(found)
            unread |= {number: cause} if cause else {}
            is_suspect |= not pdfium.FPDFPage_CountObjects(page.raw)
            page.close()
    return Reading(pages, unread, is_suspect)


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


def _drawn(page: Any, dots_per_point: float) -> tuple[Pixels, float]:
    """A scanner that knows no resolution makes a page of a point for each pixel, or a tiny one."""
    width, height = (max(side, 1) for side in page.get_size())
    usual = math.sqrt(_USUAL_AREA / (width * height))
    scale = min(
        dots_per_point * (1 if 0.7 < usual < 2 else usual), _LONGEST_SIDE / max(width, height)
    )
    with closing(page.render(scale, grayscale=True, draw_annots=False)) as bitmap:
        return np.array(bitmap.to_numpy()).reshape(bitmap.height, bitmap.width), 1 / scale


def _page(
    document: Any, page: Any, text: Any, number: int, fonts: MisreadFonts, garbled: GarbledFonts
) -> tuple[Page, str]:
    """The page, and why it needs OCR, if it does."""
    box = page.get_bbox()
    glyphs, names, is_readable = _glyphs(text.raw, box, garbled)
    glyphs, cause = fonts.mended(glyphs, names), ""
    numbers = np.array([n << 16 | _font_number(name) for n, name in enumerate(names)], np.int64)
    glyphs = glyphs._replace(font=numbers[glyphs.font])
    if not is_readable:
        glyphs, cause = glyphs.only(np.zeros(len(glyphs.text), bool)), _GARBLED
    elif len(glyphs.text) < _FEW_GLYPHS and _is_scan(page, len(glyphs.text)):
        cause = _SCANNED
    glyphs = with_field_values(glyphs, document, page, box)
    found = page_of(number, box[2] - box[0], box[3] - box[1], glyphs)
    return replace(
        found, links=() if found.turn else (*_links(document.raw, page.raw, box),)
    ), cause


def _font_number(name: str) -> int:
    """The same on every page, and for all subsets of a font, such as ABCDEF+Name and Name+20."""
    return zlib.crc32(_SUBSET.sub("", name).encode()) & 0xFFFF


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


def _glyphs(text: Any, page: _Box, garbled: GarbledFonts) -> tuple[Glyphs, list[str], bool]:
    """The page's visible glyphs, the names of their fonts, and whether those name them rightly."""
    count = max(0, pdfium.FPDFText_CountChars(text))
    facts, places = np.zeros((count, 9), np.int64), np.zeros((count, 3))
    boxes, matrices = np.zeros((count, 4), np.float32), np.zeros((count, 6), np.float32)
    kernel.fetch(_FUNCTIONS, ctypes.addressof(text.contents), facts, places, boxes, matrices)

    codes = facts[:, kernel.CODE]
    characters, x, y = _characters(codes), places[:, 0], places[:, 1]
    blank, made_up = np.strings.isspace(characters), facts[:, kernel.GENERATED] != 0
    # What lies outside the visible page is a printer's mark.
    visible = (page[0] - 5 <= x) & (x <= page[2]) & (page[1] <= y) & (y <= page[3])
    changes = facts[:, kernel.OBJECT] != 0
    objects = np.cumsum(changes) - 1
    kept = np.flatnonzero(visible & ~blank & (characters != "") & (objects >= 0))
    space, guessed_space = (
        np.diff(np.cumsum(spaces)[kept], prepend=0) > 0
        for spaces in (blank & ~made_up, made_up & (codes == 32))
    )

    firsts, owner = np.flatnonzero(changes), objects[kept]
    box = np.nan_to_num(boxes.astype(float))
    size, angle, slanted = _shapes(
        matrices[firsts].astype(float), places[firsts, 2], box[firsts, 1] - box[firsts, 3]
    )
    (font, bold, italic), names = _fonts(text, facts[firsts, kernel.FONT], firsts)
    bold |= facts[firsts, kernel.MODE] == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    # The characters of a replacement text (ActualText) share one origin, and each has its own box.
    replaced = (x == np.roll(x, 1)) & (box[:, 0] > x + 0.1) & (box[:, 2] > np.roll(box[:, 2], 1))
    x = (
        np.where(
            replaced & (y == np.roll(y, 1)) & (angle.take(objects, mode="clip") == 0), box[:, 0], x
        )
        if len(firsts)
        else x
    )
    x, y, box, angles = x[kept], y[kept], box[kept], angle[owner]
    left, baseline, width = x - page[0], page[3] - y, box[:, 2] - x
    for turn in set(angle.tolist()) - {0}:
        turned = angles == turn
        left[turned], baseline[turned] = _turned(x[turned], y[turned], turn, page)
        far, near = (1, 3) if turn % 180 == 90 else (2, 0)
        width[turned] = box[turned, far] - box[turned, near]
    styles = size[owner], font[owner], bold[owner] > 0, (italic > 0)[owner] | slanted[owner]
    handles = facts[firsts, kernel.FONT][owner]
    right = left + _without_overhang(np.abs(width), codes[kept], handles, size[owner])
    marks = space, guessed_space, _is_faint(facts[firsts, kernel.RED :] / 255)[owner]
    glyphs = Glyphs(characters[kept], left, right, baseline, angles, *styles, *marks)

    def reach(glyph: int) -> tuple[float, float]:
        sides = [ctypes.c_double() for _ in range(4)]
        pdfium.FPDFText_GetCharBox(text, int(kept[level[glyph]]), *sides)
        origin, em = y[level[glyph]], glyphs.size[level[glyph]]
        return (sides[3].value - origin) / em, (origin - sides[2].value) / em

    # Two fonts may have one name, and a later font may get the address of an earlier one.
    # The letters of a ligature all have its shape, and are not judged.
    level = np.flatnonzero((angles == 0) & (x != np.roll(x, 1)) & (x != np.roll(x, -1)))
    hashes = np.array([hash(name) for name in names], np.int64)[glyphs.font[level]]
    return glyphs, names, not garbled.are_on(codes[kept][level], handles[level], hashes, reach)


def _is_faint(colours: Floats) -> Any:
    """Whether each RGBA colour is pale on white paper, yet seen."""
    darkness = (1 - colours[:, :3] @ _LUMA) * colours[:, 3]
    return (darkness > 0.02) & (darkness < _FAINT)


def _without_overhang(widths: Floats, codes: Longs, handles: Longs, sizes: Floats) -> Floats:
    """PDFium's box of an italic f takes in its tail, which reaches across the space after it."""
    wide = np.flatnonzero((codes == ord("f")) & (widths > 0.4 * sizes))
    # The f of a ligature is as wide as the whole, and its neighbour has the same width.
    for step in (-1, 1):
        wide = wide[widths.take(wide + step, mode="wrap") != widths[wide]]
    advance = ctypes.c_float()
    for handle in set(handles[wide].tolist()):
        font = ctypes.cast(handle, pdfium.FPDF_FONT)
        if (
            handle
            and pdfium.FPDFFont_GetGlyphWidth(font, ord("f"), 1, advance)
            and advance.value > 0.2
        ):
            own = wide[handles[wide] == handle]
            widths[own] = np.minimum(widths[own], advance.value * sizes[own])
    return widths


def _characters(codes: Longs) -> Any:
    """What each UTF-16 code stands for. Of a surrogate pair, the first is empty."""
    high, low = codes >> 10 == 0xD800 >> 10, codes >> 10 == 0xDC00 >> 10
    points = np.where(low | (codes < 0) | (codes > 0x10FFFF), 0xFFFD, np.maximum(codes, 1))
    pairs = np.flatnonzero(high[:-1] & low[1:])
    points[pairs + 1] = 0x10000 + ((codes[pairs] - 0xD800) << 10) + codes[pairs + 1] - 0xDC00
    points[high] = 0
    for hyphen in _HYPHENS:
        points[codes == hyphen] = ord("-")
    characters = points.astype(np.uint32).view("U1").astype("U4")
    for code in _TEX.keys() & set(codes[codes < 32].tolist()):
        characters[codes == code] = _TEX[code]
    return characters


def _shapes(matrices: Floats, sizes: Floats, heights: Floats) -> tuple[Any, Longs, Any]:
    """Of each text object: its size in points, its angle, and whether it is sheared."""
    # A negative size turns the text half round.
    a, b, c, d = np.nan_to_num(matrices[:, :4], posinf=0, neginf=0).T * np.where(sizes < 0, -1, 1)
    area, length = np.abs(a * d - b * c), np.hypot(a, b)
    size = np.abs(sizes) * (area / np.where(length > 0, length, 1))
    # A Type 3 font has a scale of its own.
    size = np.where((size >= 2) & (size < 1000), size, np.clip(1.1 * heights, 2, 1000))
    # Round coarsely: the lines of a scan with an OCR layer are never quite level.
    angle = 15 * np.round(np.degrees(np.arctan2(b, a)) / 15).astype(np.int64) % 360
    return np.round(size, 1), angle, np.abs(a * c + b * d) > _SLANT * area


def _fonts(text: Any, handles: Longs, characters: Longs) -> tuple[Longs, list[str]]:
    """Of each text object, as three rows: its font's number, bold, and italic. Then the names."""
    _, firsts, inverse = np.unique(handles, return_index=True, return_inverse=True)
    buffer, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    numbers: dict[str, int] = {}
    found = np.zeros((len(firsts), 3), np.int64)
    for row, index in zip(found, characters[firsts].tolist(), strict=True):
        buffer.value, flags.value = b"", 0
        pdfium.FPDFText_GetFontInfo(text, index, buffer, len(buffer), flags)
        name = buffer.value.decode("latin-1")
        row[0] = numbers.setdefault(name, len(numbers))
        row[1] = bool(_BOLD.search(name) or flags.value & _BOLD_FLAG)
        row[2] = bool(_ITALIC.search(name) or flags.value & _ITALIC_FLAG)
    return found[inverse].T, list(numbers)


def _turned(x: Floats, y: Floats, angle: int, page: _Box) -> tuple[Floats, Floats]:
    """Where points lie once the page is turned so that text at this angle is level."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(a, b) for a in page[::2] for b in page[1::2]]
    return (
        x * cos + y * sin - min(a * cos + b * sin for a, b in corners),
        x * sin - y * cos - min(a * sin - b * cos for a, b in corners),
    )


def _links(document: Any, page: Any, box: _Box) -> Iterator[Hyperlink]:
    position, link, area = ctypes.c_int(0), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, link):
        action = pdfium.FPDFLink_GetAction(link)
        length = pdfium.FPDFAction_GetURIPath(document, action, None, 0) if action else 0
        if length > 1 and pdfium.FPDFLink_GetAnnotRect(link, area):
            target = ctypes.create_string_buffer(length)
            pdfium.FPDFAction_GetURIPath(document, action, target, length)
            top, bottom = sorted((box[3] - area.top, box[3] - area.bottom))
            address = target.value.decode(errors="replace")
            yield Hyperlink(address, area.left - box[0], area.right - box[0], top, bottom)
