"""From PDFium's characters to runs of text. The only module that talks to PDFium."""

import ctypes
import math
import re
import threading
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import pypdfium2
import pypdfium2.raw as pdfium

from farfield.errors import FarfieldError
from farfield.formats.pdf.page import Link, Page, Run

MAX_PAGES = 5_000
MAX_CHARACTERS = 20_000_000

_PDFIUM = threading.Lock()  # PDFium may not be entered twice, even for different documents
_BOLD = re.compile(r"bold|black|heavy|demi|-medi(?!um)|cmbx|cmb\d|sfbx|[-.]bd?i?(\+\w+)?$", re.I)
_ACCENTS = dict(
    zip(
        "`´ˆ^˜~¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0301\u0302\u0302\u0303\u0303\u0304\u0304"
        "\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328",
        strict=True,
    )
) | {chr(code): chr(code) for code in range(0x300, 0x370)}
# PDFium reports a hyphen at the end of a line as 2. A soft hyphen that is drawn is a hyphen.
_HYPHENS = {0x2, 0xAD, 0xFFFE}
# TeX's bitmap fonts name no characters, and keep these at fixed places.
_TEX = {0x15: "–", 0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl", 0x1E: "ffi", 0x1F: "ffl"}
# In italics these reach over the space that follows them.
_OVERHANGING = frozenset("fFHIJKMNPTUVWXY")


class _Style(NamedTuple):
    size: float
    bold: bool
    font: bytes
    angle: int  # degrees anticlockwise


@dataclass(slots=True)
class _Glyph:
    text: str
    left: float
    right: float
    baseline: float
    style: _Style
    space: bool  # one is drawn before it
    guessed_space: bool  # PDFium supposes one


def read_pages(data: bytes, name: str) -> list[Page]:
    if not data:
        raise FarfieldError(f"{name}: the file is empty.")
    with _PDFIUM:
        try:
            document = pypdfium2.PdfDocument(data)
            try:
                return list(_pages(document, name))
            finally:
                document.close()
        except pypdfium2.PdfiumError as error:
            if error.err_code in (pdfium.FPDF_ERR_PASSWORD, pdfium.FPDF_ERR_SECURITY):
                raise FarfieldError(
                    f"{name}: the PDF is encrypted. Save a copy without the password."
                ) from error
            raise FarfieldError(
                f"{name}: the file is damaged, cut short or not a PDF. Download or export it again."
            ) from error


def _pages(document: Any, name: str) -> Iterator[Page]:
    characters = 0
    for index in range(len(document)):
        page = document[index]
        text = page.get_textpage()
        characters += text.count_chars()
        if len(document) > MAX_PAGES or characters > MAX_CHARACTERS:
            raise FarfieldError(
                f"{name}: the PDF has more than {MAX_PAGES:,} pages or {MAX_CHARACTERS:,} "
                "characters. Save the pages that you need as a file of their own."
            )
        yield _page(document, page, text, index + 1)
        page.close()


def _page(document: Any, page: Any, text: Any, number: int) -> Page:
    box = page.get_bbox()
    by_angle = defaultdict(list)
    for glyph in _glyphs(text.raw, box):
        by_angle[glyph.style.angle].append(glyph)
    angle = max(by_angle, key=lambda angle: len(by_angle[angle]), default=0)
    runs = tuple(_runs(by_angle.pop(angle, [])))
    sideways = tuple(run for glyphs in by_angle.values() for run in _runs(glyphs))
    height = box[2] - box[0] if angle % 180 == 90 else box[3] - box[1]
    links = tuple(_links(document.raw, page.raw, box)) if angle == 0 else ()
    return Page(number, height, runs, sideways, links)


def _glyphs(text: Any, page: tuple[float, float, float, float]) -> Iterator[_Glyph]:
    x, y, box = ctypes.c_double(), ctypes.c_double(), pdfium.FS_RECTF()
    space = guessed = False
    style, drawn_by, high_half = _Style(1.0, False, b"", 0), 0, 0
    for index in range(pdfium.FPDFText_CountChars(text)):
        code = pdfium.FPDFText_GetUnicode(text, index)
        if 0xD800 <= code < 0xDC00:
            high_half = code
            continue
        if 0xDC00 <= code < 0xE000 and high_half:
            code = 0x10000 + ((high_half - 0xD800) << 10) + code - 0xDC00
        if code > 0x10FFFF or 0xD800 <= code < 0xE000:
            code = 0xFFFD
        character = "-" if code in _HYPHENS else _TEX.get(code) or chr(code)
        if character.isspace():
            if pdfium.FPDFText_IsGenerated(text, index):
                guessed = guessed or code == 32
            else:
                space = True
            continue
        pdfium.FPDFText_GetCharOrigin(text, index, x, y)
        if not (page[0] - 5 <= x.value <= page[2] and page[1] <= y.value <= page[3]):
            continue  # a printer's mark outside the visible page
        owner = pdfium.FPDFText_GetTextObject(text, index)
        if owner and (address := ctypes.addressof(owner.contents)) != drawn_by:
            style, drawn_by = _style(text, index), address
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        if style.angle == 0:
            left, baseline, width = x.value - page[0], page[3] - y.value, box.right - x.value
        else:
            left, baseline = _turned(x.value, y.value, style.angle, page)
            width = box.top - box.bottom if style.angle % 180 == 90 else box.right - box.left
        yield _Glyph(character, left, left + abs(width), baseline, style, space, guessed)
        space = guessed = False


def _turned(x: float, y: float, angle: int, page: tuple[float, ...]) -> tuple[float, float]:
    """Where a point lies once the page is turned so that text at this angle is level."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(a, b) for a in page[::2] for b in page[1::2]]
    return (
        x * cos + y * sin - min(a * cos + b * sin for a, b in corners),
        x * sin - y * cos - min(a * sin - b * cos for a, b in corners),
    )


def _style(text: Any, index: int) -> _Style:
    matrix, font, flags = pdfium.FS_MATRIX(), ctypes.create_string_buffer(128), ctypes.c_int()
    pdfium.FPDFText_GetMatrix(text, index, matrix)
    pdfium.FPDFText_GetFontInfo(text, index, font, len(font), flags)
    scale = abs(matrix.a * matrix.d - matrix.b * matrix.c) / (math.hypot(matrix.a, matrix.b) or 1)
    size = abs(pdfium.FPDFText_GetFontSize(text, index)) * scale
    if not 2 <= size < 1000:  # a Type 3 font has a scale of its own
        box = pdfium.FS_RECTF()
        pdfium.FPDFText_GetLooseCharBox(text, index, box)
        size = max(2.0, min(1000.0, 1.1 * (box.top - box.bottom)))
    bold = bool(_BOLD.search(font.value.decode("latin-1")) or flags.value & 0x40000)
    angle = math.degrees(math.atan2(matrix.b, matrix.a))
    # Round coarsely: the lines of a scan with an OCR layer are never quite level.
    rounded = 15 * round(angle / 15) % 360 if math.isfinite(angle) else 0
    return _Style(round(size, 1), bold, font.value, rounded)


def _runs(glyphs: list[_Glyph]) -> Iterator[Run]:
    groups: list[list[_Glyph]] = []
    for glyph in _with_accents_placed(glyphs):
        if groups and _follows(groups[-1][-1], glyph):
            groups[-1].append(glyph)
        else:
            groups.append([glyph])
    for order, group in enumerate(groups):
        size = Counter(glyph.style.size for glyph in group).most_common(1)[0][0]
        baseline = next(glyph.baseline for glyph in group if glyph.style.size == size)
        text = _spelled(group, size)
        bold = sum(glyph.style.bold for glyph in group) * len(text) // len(group)
        right = max(glyph.right for glyph in group)
        yield Run(text, group[0].left, right, baseline, size, bold, order)


def _follows(last: _Glyph, glyph: _Glyph) -> bool:
    small, size = sorted((last.style.size, glyph.style.size))
    reach = 0.75 * size if small > 0.65 * size else 0.4 * size  # a line number is small and near
    return (
        abs(glyph.baseline - last.baseline) < 0.55 * size
        and last.left - size < glyph.left < last.right + reach
    )


def _with_accents_placed(glyphs: list[_Glyph]) -> list[_Glyph]:
    """Join each accent that is drawn on its own to the letter under it, whenever that is drawn."""
    accents = [index for index, glyph in enumerate(glyphs) if glyph.text in _ACCENTS]
    if not accents:
        return glyphs
    letters = sorted((glyph for glyph in glyphs if glyph.text.isalpha()), key=lambda g: g.baseline)
    letters = [letter for letter in letters if letter.text not in _ACCENTS]
    baselines = [letter.baseline for letter in letters]
    placed = set()
    for index in accents:
        accent = glyphs[index]
        middle, size = (accent.left + accent.right) / 2, accent.style.size
        first = bisect_right(baselines, accent.baseline - 0.3 * size)
        near = letters[first : bisect_right(baselines, accent.baseline + 0.45 * size)]
        base = next((letter for letter in near if letter.left < middle < letter.right), None)
        if base is not None and not unicodedata.combining(accent.text):
            base.text = base.text.replace("ı", "i") + _ACCENTS[accent.text]
            placed.add(index)
            if index + 1 < len(glyphs):
                # Spaces around an accent only move the pen; the gap will tell.
                glyphs[index + 1].space = glyphs[index + 1].guessed_space = False
    return [glyph for index, glyph in enumerate(glyphs) if index not in placed]


def _spelled(group: list[_Glyph], size: float) -> str:
    gaps = [(glyph.left - last.right) / size for last, glyph in pairwise(group)]
    tracking = max(0.0, sorted(gaps)[len(gaps) // 4]) if len(gaps) > 3 else 0.0
    parts = [group[0].text]
    for index, (gap, glyph) in enumerate(zip(gaps, group[1:], strict=True)):
        after_ligature = index > 0 and group[index].left == group[index - 1].left
        if tracking > 0.05:
            space = gap > tracking + 0.15 or (glyph.space and gap > tracking + 0.05)
        elif gap < 0.02 and (after_ligature or group[index].text not in _OVERHANGING):
            space = False  # one of no width: it marks where an address may break
        else:
            space = glyph.space or gap > _least_space(group[index], glyph)
        parts.append(" " + glyph.text if space else glyph.text)
    return "".join(parts)


def _least_space(last: _Glyph, glyph: _Glyph) -> float:
    """In ems. The spaces of a condensed font are hardly wider than an italic correction."""
    if glyph.guessed_space:
        return 0.02
    if not glyph.text[0].isalnum():
        return 0.16
    return 0.07 if last.style.font != glyph.style.font else 0.11


def _links(document: Any, page: Any, box: tuple[float, ...]) -> Iterator[Link]:
    position, link, area = ctypes.c_int(0), pdfium.FPDF_LINK(), pdfium.FS_RECTF()
    while pdfium.FPDFLink_Enumerate(page, position, link):
        action = pdfium.FPDFLink_GetAction(link)
        length = pdfium.FPDFAction_GetURIPath(document, action, None, 0) if action else 0
        if length > 1 and pdfium.FPDFLink_GetAnnotRect(link, area):
            target = ctypes.create_string_buffer(length)
            pdfium.FPDFAction_GetURIPath(document, action, target, length)
            top, bottom = sorted((box[3] - area.top, box[3] - area.bottom))
            address = target.value.decode(errors="replace")
            yield Link(address, area.left - box[0], area.right - box[0], top, bottom)
