"""The glyphs of one page of a PDF, as arrays: their text, their places and their type."""

import ctypes
import math
import re
import zlib
from functools import lru_cache
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from farfield._kernels import glyphs as kernel
from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.formats.pdf.garbled import GarbledFonts
from farfield.formats.pdf.hidden import Box, Hiding
from farfield.layout.glyphs import Glyphs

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
_WHITE, _FAINT = 0.02, 0.4  # of black: grey text that is meant to be read is darker
_SLANT = 0.1  # an upright font that is sheared by more than this stands in for italics
# PDFium reports a hyphen at the end of a line as 2. TeX's bitmap fonts name no characters, and
# keep dashes and ligatures at fixed places.
_SPELT = {0: "\1", 2: "-", 0x15: "–", 0x16: "—"}
_SPELT |= enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B)
_CONTROLS = np.array([_SPELT.get(code, chr(code)) for code in range(32)], "U4")
# TeX's fonts for the euro give it the names of letters.
_EUROS = {"-fey": "e", "marvosym": "Dcde¤"}
_EURO_FONT = re.compile("|".join(_EUROS), re.I)
_BLANK = np.array([chr(code).isspace() and code not in _SPELT for code in range(0x3001)])


def glyphs_on(
    text: Any, page: Box, garbled: GarbledFonts, hiding: Hiding
) -> tuple[Glyphs, list[str], bool]:
    """Return the glyphs that are seen, the names of their fonts, and whether those are sound.

    A glyph's font, less its lowest 16 bits, is the index of its name.
    """
    room = max(0, pdfium.FPDFText_CountChars(text))
    facts, origins = np.empty((room, 7), np.int64), np.empty((room, 2))
    boxes, matrices = np.empty((room, 4), np.float32), np.empty((room, 6), np.float32)
    objects, sizes = np.empty((room, 7), np.int64), np.empty((room, 2))
    # What lies outside the visible page is a printer's mark.
    visible = page[0] - 5.0, float(page[1]), float(page[2]), float(page[3])
    tables = facts, origins, boxes, objects, sizes, matrices
    count, owners = kernel.fetch(
        _FUNCTIONS, ctypes.addressof(text.contents), _BLANK, visible, *tables
    )
    facts, origins, box = facts[:count], origins[:count], _finite(boxes[:count])
    objects = objects[:owners]
    darkness = _darkness((objects[:, kernel.RED :] & 0xFFFFFFFF) / 255)
    if (hidden := hiding.of(text, objects, darkness <= _WHITE, facts, box)).any():
        seen = ~hidden[facts[:, kernel.OWNER]]
        facts, origins, box = facts[seen], origins[seen], box[seen]
    index, codes, codes_before, owner, space, guessed_space, replaced = facts.T.copy()
    x, y = origins.T.copy()

    size, angle, slanted = _shapes(matrices[:owners], *_finite(sizes[:owners]).T)
    handles, firsts, font = np.unique(objects[:, kernel.FONT], True, True)
    (number, bold, italic), names = _fonts(text, objects[firsts, kernel.FIRST])
    stroked = objects[:, kernel.MODE] == pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE
    styles = size, number[font], (bold[font] > 0) | stroked, (italic[font] > 0) | slanted
    faint = (darkness > _WHITE) & (darkness < _FAINT)
    angles, font, faint = angle.take(owner), font.take(owner), faint.take(owner)
    size, numbers, bold, italic = (each.take(owner) for each in styles)

    if replaced.any():
        x = np.where((replaced > 0) & (angles == 0), box[:, 0], x)
    left, baseline, width = x - page[0], page[3] - y, box[:, 2] - x
    for turn in set(angle[angle != 0].tolist()):
        turned = (angles == turn).nonzero()[0]
        left[turned], baseline[turned] = _turned(x[turned], y[turned], turn, page)
        far, near = (1, 3) if turn % 180 == 90 else (2, 0)
        width[turned] = box[turned, far].astype(float) - box[turned, near]
    right = left + _without_overhang(np.abs(width), codes, font, handles, size)
    marks = space > 0, guessed_space > 0, faint
    spelt = _spelt(codes, codes_before)
    for at, name in enumerate(names):
        if euro := _EURO_FONT.search(name):
            own = (numbers >> 16 == at) & np.isin(spelt, [*_EUROS[euro[0].lower()]])
            spelt[own] = "€"
    glyphs = Glyphs(
        spelt,
        left,
        right,
        baseline,
        angles,
        size,
        numbers,
        bold,
        italic,
        *marks,
    )

    sides = [ctypes.c_double() for _ in range(4)]

    def reach(glyph: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharBox(text, index.item(at := level.item(glyph)), *sides)
        origin, em = y.item(at), size.item(at)
        return (sides[3].value - origin) / em, (origin - sides[2].value) / em

    # The letters of a ligature all have its shape, and are not judged.
    judged, apart = angles == 0, x[1:] != x[:-1]
    judged[1:] &= apart
    judged[:-1] &= apart
    level = judged.nonzero()[0]
    # Two fonts may have one name, and a later font may get the address of an earlier one.
    keys = [(at, names[n >> 16]) for at, n in zip(handles.tolist(), number.tolist(), strict=True)]
    spaces = (glyphs.space | glyphs.guessed_space)[level]
    return glyphs, names, not garbled.are_on(codes[level], font[level], keys, reach, spaces)


def _finite(values: Any) -> Any:
    return values if np.isfinite(values).all() else np.nan_to_num(values.astype(float))


def _darkness(colours: Floats) -> Floats:
    """Of each RGBA colour on white paper, where black has 1."""
    darkness: Floats = (1 - colours[:, :3] @ _LUMA) * colours[:, 3]
    return darkness


def _without_overhang(
    widths: Floats, codes: Longs, fonts: Longs, handles: Longs, sizes: Floats
) -> Floats:
    """PDFium's box of an italic f takes in its tail, which reaches across the space after it."""
    wide = (codes == ord("f")).nonzero()[0]
    wide = wide[widths[wide] > 0.4 * sizes[wide]]
    # The f of a ligature is as wide as the whole, and its neighbour has the same width.
    for step in (-1, 1) if len(wide) else ():
        wide = wide[widths.take(wide + step, mode="wrap") != widths[wide]]
    advance = ctypes.c_float()
    for font in set(fonts[wide].tolist()):
        handle = ctypes.cast(handles.item(font), pdfium.FPDF_FONT)
        if (
            handle
            and pdfium.FPDFFont_GetGlyphWidth(handle, ord("f"), 1, advance)
            and advance.value > 0.2
        ):
            own = wide[fonts[wide] == font]
            widths[own] = np.minimum(widths[own], advance.value * sizes[own])
    return widths


def _spelt(codes: Longs, before: Longs) -> Any:
    """What each UTF-16 code stands for, given the code before it."""
    points = np.zeros((len(codes), 4), np.uint32)
    points[:, 0] = codes
    points[codes == 0xAD, 0] = ord("-")  # A soft hyphen that is drawn is a hyphen.
    if len(rare := ((codes < 0) | (codes >= 0xDC00)).nonzero()[0]):
        own, high = codes[rare], before[rare] - 0xD800
        found = np.where((own < 0xE000) | (own > 0x10FFFF), 0xFFFD, own)
        found[own == 0xFFFE] = ord("-")
        paired = (own >> 10 == 0xDC00 >> 10) & (high >> 10 == 0)
        points[rare, 0] = np.where(paired, 0x10000 + (high << 10) + own - 0xDC00, found)
    text, controls = points.view("U4")[:, 0], (codes >> 5 == 0).nonzero()[0]
    text[controls] = _CONTROLS[codes[controls]]
    return text


def _shapes(matrices: Any, sizes: Floats, heights: Floats) -> tuple[Floats, Longs, Bools]:
    """Of each text object: its size in points, its angle, and whether it is sheared."""
    parts = matrices[:, :4].T
    # A negative size turns the text half round.
    a, b, c, d = np.where(np.isfinite(parts), parts, 0) * np.where(sizes < 0, -1.0, 1.0)
    area, length = np.abs(a * d - b * c), np.hypot(a, b)
    size = np.abs(sizes) * (area / np.where(length > 0, length, 1))
    # A Type 3 font has a scale of its own.
    if not (usual := (size >= 2) & (size < 1000)).all():
        size = np.where(usual, size, np.clip(1.1 * heights, 2, 1000))
    # Round coarsely: the lines of a scan with an OCR layer are never quite level.
    angle = 15 * np.rint(np.degrees(np.arctan2(b, a)) / 15).astype(np.int64) % 360
    return size.round(1), angle, np.abs(a * c + b * d) > _SLANT * area


def _fonts(text: Any, characters: Longs) -> tuple[Longs, list[str]]:
    """Of these characters' fonts, as three rows: the number, bold, and italic. Then the names."""
    buffer, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    places: dict[str, int] = {}
    found = []
    for index in characters.tolist():
        buffer.value, flags.value = b"", 0
        pdfium.FPDFText_GetFontInfo(text, index, buffer, len(buffer), flags)
        number, bold, italic = _font(name := buffer.value.decode("latin-1"), flags.value)
        found.append((places.setdefault(name, len(places)) << 16 | number, bold, italic))
    return np.array(found, np.int64).reshape(-1, 3).T, list(places)


@lru_cache(maxsize=256)
def _font(name: str, flags: int) -> tuple[int, bool, bool]:
    """Its number is the same for all subsets of a font, such as ABCDEF+Name and Name+20."""
    return (
        zlib.crc32(_SUBSET.sub("", name).encode()) & 0xFFFF,
        bool(_BOLD.search(name) or flags & _BOLD_FLAG),
        bool(_ITALIC.search(name) or flags & _ITALIC_FLAG),
    )


def _turned(x: Floats, y: Floats, angle: int, page: Box) -> tuple[Floats, Floats]:
    """Where points lie once the page is turned so that text at this angle is level."""
    cos, sin = math.cos(math.radians(angle)), math.sin(math.radians(angle))
    corners = [(a, b) for a in page[::2] for b in page[1::2]]
    return (
        x * cos + y * sin - min(a * cos + b * sin for a, b in corners),
        x * sin - y * cos - min(a * sin - b * cos for a, b in corners),
    )
