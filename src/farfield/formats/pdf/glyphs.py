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
from farfield._kernels.arrays import Floats, Longs
from farfield.formats.pdf.addresses import Box, addresses_of
from farfield.formats.pdf.covered import covered
from farfield.formats.pdf.garbled import GarbledFonts
from farfield.formats.pdf.hidden import Hiding
from farfield.layout.glyphs import Glyphs

_FUNCTIONS = addresses_of(kernel.FUNCTIONS)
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
_DIRECTIONS = np.array(
    [(math.cos(x), math.sin(x)) for x in map(math.radians, range(0, 360, kernel.TURN))]
)
# PDFium reports a hyphen at the end of a line as 2. TeX's bitmap fonts name no characters, and
# keep dashes and ligatures at fixed places.
_SPELT = {0: "\1", 2: "-", 0x15: "–", 0x16: "—"}
_SPELT |= enumerate(("ff", "fi", "fl", "ffi", "ffl"), 0x1B)
_CONTROLS = np.array([_SPELT.get(code, chr(code)) for code in range(32)], "U4")
_CONTROLS = _CONTROLS.view(np.uint32).reshape(-1, 4)
# TeX's fonts for the euro give it the names of letters.
_EUROS = {"-fey": "e", "marvosym": "Dcde¤"}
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
    facts, origins, box, objects = facts[:count], origins[:count], boxes[:count], objects[:owners]
    darkness = _darkness((objects[:, kernel.RED :] & 0xFFFFFFFF) / 255)
    unseen = covered(hiding, text, facts, box, origins)
    if np.count_nonzero(hidden := hiding.of(text, objects, darkness <= _WHITE, facts, box)):
        unseen |= hidden[facts[:, kernel.OWNER]]
    if np.count_nonzero(unseen):
        facts, origins, box = facts[~unseen], origins[~unseen], box[~unseen]

    firsts, font_of = np.empty(owners, np.int64), np.empty(owners, np.int64)
    firsts = objects.take(firsts[: kernel.number_fonts(objects, firsts, font_of)], axis=0)
    fonts, names, keys = _fonts(text, firsts)
    count, fetched = len(facts), (facts, origins, box, objects, sizes, matrices)
    places, numbers = np.empty((4, count)), np.empty((3, count), np.int64)
    flags, rights = np.empty((6, count), np.bool_), np.empty(count)
    of_owners = font_of, (darkness > _WHITE) & (darkness < _FAINT)
    edges = float(page[0]), *visible[1:]
    kernel.place(fetched, of_owners, fonts, edges, _DIRECTIONS, places, numbers, flags)
    kernel.find_rights(_FUNCTIONS, facts, objects, places, np.empty(1, np.float32), rights)
    kernel.spell(facts, _CONTROLS, points := np.zeros((count, 4), np.uint32))
    spelt, size, number = points.view("U4")[:, 0], places[3], numbers[2]
    for at, name in enumerate(names):
        if euros := _euros_in(name):
            spelt[(number >> 16 == at) & np.isin(spelt, [*euros])] = "€"
    glyphs = Glyphs(spelt, places[0], rights, places[2], numbers[0], size, number, *flags[:5])

    sides = [ctypes.c_double() for _ in range(4)]

    def reach(glyph: int) -> tuple[float, float]:
        pdfium.FPDFText_GetCharBox(text, facts.item(at := level.item(glyph), kernel.INDEX), *sides)
        origin, em = origins.item(at, 1), size.item(at)
        return (sides[3].value - origin) / em, (origin - sides[2].value) / em

    # The letters of a ligature, or of a replacement text, all have its shape, and are not judged.
    if len(replaced := facts[:, kernel.REPLACED].nonzero()[0]):
        flags[5, replaced] = flags[5, replaced - 1] = False
    level = flags[5].nonzero()[0]
    codes, font = facts[:, kernel.CODE][level], numbers[1][level]
    spaces = (glyphs.space | glyphs.guessed_space)[level]
    return glyphs, names, not garbled.are_on(codes, font, keys, reach, spaces)


def _darkness(colours: Floats) -> Floats:
    """Of each RGBA colour on white paper, where black has 1."""
    darkness: Floats = (1 - colours[:, :3] @ _LUMA) * colours[:, 3]
    return darkness


def _fonts(text: Any, objects: Longs) -> tuple[Longs, list[str], list[tuple[int, str]]]:
    """Of each of these objects' fonts: the number, bold and italic. Then the names, and keys.

    Two fonts may have one name, and a later font may get the address of an earlier one, so a key
    has both.
    """
    buffer, flags = ctypes.create_string_buffer(128), ctypes.c_int()
    places: dict[str, int] = {}
    found, keys = list[int](), []
    for row in objects.tolist():
        buffer.value, flags.value = b"", 0
        pdfium.FPDFText_GetFontInfo(text, row[kernel.FIRST], buffer, len(buffer), flags)
        number, bold, italic = _font(name := buffer.value.decode("latin-1"), flags.value)
        found += places.setdefault(name, len(places)) << 16 | number, bold, italic
        keys.append((row[kernel.FONT], name))
    return np.array(found, np.int64).reshape(-1, 3), list(places), keys


@lru_cache(maxsize=256)
def _font(name: str, flags: int) -> tuple[int, bool, bool]:
    """Its number is the same for all subsets of a font, such as ABCDEF+Name and Name+20."""
    return (
        zlib.crc32(_SUBSET.sub("", name).encode()) & 0xFFFF,
        bool(_BOLD.search(name) or flags & _BOLD_FLAG),
        bool(_ITALIC.search(name) or flags & _ITALIC_FLAG),
    )


@lru_cache(maxsize=256)
def _euros_in(font: str) -> str:
    """The letters that are euro signs in a font of this name."""
    return next((letters for name, letters in _EUROS.items() if name in font.lower()), "")
