"""Ask PDFium about every character of a page, without a Python call for each.

PDFium's functions are given by their addresses, so that the compiled kernel can be cached.
"""

import math

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Float32s, Floats, Longs
from farfield._kernels.jit import intrinsic, kernel, step
from farfield._kernels.vectors import pointer, shift

# The functions that the kernels call, in the order of their `functions`.
FUNCTIONS = (
    "FPDFText_GetUnicode",
    "FPDFText_IsGenerated",
    "FPDFText_GetCharOrigin",
    "FPDFText_GetLooseCharBox",
    "FPDFText_GetTextObject",
    "FPDFTextObj_GetFont",
    "FPDFText_GetMatrix",
    "FPDFText_GetFontSize",
    "FPDFTextObj_GetTextRenderMode",
    "FPDFText_GetFillColor",
    "FPDFFont_GetGlyphWidth",
)
_UNICODE, _GENERATED, _ORIGIN, _BOX, _OBJECT, _FONT, _MATRIX, _SIZE, _MODE, _COLOUR = range(10)
_WIDTH = 10
# The columns of the tables that it fills.
INDEX, CODE, CODE_BEFORE, OWNER, SPACE, GUESSED_SPACE, REPLACED = range(7)
FIRST, FONT, MODE, RED, GREEN, BLUE, ALPHA = range(7)

_int, _pointer = intrinsic("call_for_int"), intrinsic("call_for_long")
_double = intrinsic("call_for_double")

Codes = NDArray[np.uint32]

TURN = 15  # degrees. Angles are so coarse since the lines of an OCR layer are never quite level
_SLANT = 0.1  # an upright font that is sheared by more than this stands in for italics
_STROKED = 2  # PDFium's mode for text that is filled and outlined, which stands in for bold
_HUGE = 3e38


@step
def _finite(value: float) -> float:
    return min(max(value, -_HUGE), _HUGE) if value == value else 0.0


@kernel
def fetch(
    functions: Longs,
    page: int,
    is_blank: Bools,
    visible: tuple[float, float, float, float],
    glyphs: Longs,
    origins: Floats,
    boxes: Float32s,
    objects: Longs,
    sizes: Floats,
    matrices: Float32s,
) -> tuple[int, int]:
    """Fill rows for the glyphs of the text page at the address `page`, and for their text objects.

    Returns the numbers of both. A glyph is a character that is not blank, nor the first of a
    surrogate pair, and whose origin is `visible`: within a left, bottom, right and top.

    glyphs (N, 7): its index among the characters, its code and that of the character before, its
        object's row, whether a space is drawn before it, whether PDFium supposes one, and whether
        it only shares the origin of the character before, as in a replacement text (ActualText)
    origins (N, 2): x and y
    boxes (N, 4): left, top, right, bottom
    objects (N, 7): its first character's index, its font's address, how it is painted, and its
        colour, whose parts each have only their low 32 bits written
    sizes (N, 2): its font size, and the height of its first character
    matrices (N, 6): a to f
    """
    call, blanks = pointer(functions), pointer(is_blank)
    count = owners = drawn_by = code = space = guessed = 0
    last_x = last_y = last_right = 0.0
    for at in range(len(glyphs)):
        index, before = np.int32(at), code
        code = _int(call[_UNICODE], (page, index))
        blank = 0 <= code < len(is_blank) and blanks[code] != 0
        if blank:
            made_up = _int(call[_GENERATED], (page, index))
            space |= made_up == 0
            guessed |= (made_up != 0) & (code == 32)
        if code == 32:
            last_x = last_y = last_right = 0.0
            continue
        origin, box = shift(pointer(origins), 2 * count), shift(pointer(boxes), 4 * count)
        _int(call[_ORIGIN], (page, index, origin, shift(origin, 1)))
        _int(call[_BOX], (page, index, box))
        owner = _pointer(call[_OBJECT], (page, index))
        if owner != 0 and owner != drawn_by:
            row, size = shift(pointer(objects), 7 * owners), shift(pointer(sizes), 2 * owners)
            row[FIRST], row[FONT] = at, _pointer(call[_FONT], (owner,))
            row[MODE] = _int(call[_MODE], (owner,))
            red, blue = shift(row, RED), shift(row, BLUE)
            _int(call[_COLOUR], (page, index, red, shift(red, 1), blue, shift(blue, 1)))
            size[0], size[1] = _double(call[_SIZE], (page, index)), np.float64(box[1]) - box[3]
            _int(call[_MATRIX], (page, index, shift(pointer(matrices), 6 * owners)))
            owners, drawn_by = owners + 1, owner
        x, y = origin[0], origin[1]
        seen = (visible[0] <= x) & (x <= visible[2]) & (visible[1] <= y) & (y <= visible[3])
        if seen & (not blank) & (owners > 0) & (code >> 10 != 0xD800 >> 10):
            row = shift(pointer(glyphs), 7 * count)
            row[INDEX], row[CODE], row[CODE_BEFORE], row[OWNER] = at, code, before, owners - 1
            row[SPACE], row[GUESSED_SPACE] = space, guessed
            row[REPLACED] = (
                (x == last_x) & (y == last_y) & (box[0] > x + 0.1) & (box[2] > last_right)
            )
            count, space, guessed = count + 1, 0, 0
        last_x, last_y, last_right = x, y, box[2]
        for side in range(4):
            box[side] = _finite(np.float64(box[side]))
    return count, owners


@kernel
def number_fonts(objects: Longs, firsts: Longs, fonts: Longs) -> int:
    """Number the objects' fonts (M,). `firsts` gets the first object in each. Returns how many."""
    count = 0
    for row in range(len(objects)):
        font = count - 1
        while font >= 0 and objects[firsts[font], FONT] != objects[row, FONT]:
            font -= 1
        if font < 0:
            firsts[count], font, count = row, count, count + 1
        fonts[row] = font
    return count


@step
def _shape(matrix: Float32s, sizes: Floats, directions: Floats) -> tuple[float, int, bool]:
    """Of a text object: its size in points, its row of `directions`, and whether it is sheared."""
    given = _finite(sizes[0])
    sign = -1.0 if given < 0 else 1.0  # A negative size turns the text half round.
    a, b = sign * _finite(np.float64(matrix[0])), sign * _finite(np.float64(matrix[1]))
    c, d = sign * _finite(np.float64(matrix[2])), sign * _finite(np.float64(matrix[3]))
    area, length = abs(a * d - b * c), math.sqrt(a * a + b * b)
    size = abs(given) * (area / length if length > 0 else area)
    if not 2 <= size < 1000:  # A Type 3 font has a scale of its own.
        size = min(max(1.1 * _finite(sizes[1]), 2.0), 1000.0)
    turn, best = 0, a
    for row in range(1, len(directions) if b != 0 or a < 0 else 0):
        along = a * directions[row, 0] + b * directions[row, 1]
        if along > best:
            turn, best = row, along
    return np.rint(10 * size) / 10, turn, abs(a * c + b * d) > _SLANT * area


@kernel
def place(
    fetched: tuple[Longs, Floats, Float32s, Longs, Floats, Float32s],
    owners: tuple[Longs, Bools],
    fonts: Longs,
    page: tuple[float, float, float, float],
    directions: Floats,
    places: Floats,
    numbers: Longs,
    flags: Bools,
) -> None:
    """Turn the tables of `fetch` into columns for the N glyphs, each seen from where it is level.

    owners (M,): each object's row of `fonts`, and whether it is faint.
    fonts (F, 3): the number, bold, italic. directions (360 / TURN, 2): cosines and sines.
    places (4, N): left, width, baseline, size. numbers (3, N): angle, the font's row and number.
    flags (6, N): bold, italic, space, guessed space, faint, and whether it is level and has an
        origin of its own, as the letters of a ligature have not.
    """
    (glyphs, origins, boxes, objects, sizes, matrices), (font_of, is_faint) = fetched, owners
    owner, size, turn, slanted, last_x = -1, 0.0, 0, False, math.nan
    for at in range(len(glyphs)):
        if glyphs[at, OWNER] != owner:
            owner = glyphs[at, OWNER]
            size, turn, slanted = _shape(matrices[owner], sizes[owner], directions)
        x = np.float64(boxes[at, 0]) if glyphs[at, REPLACED] and not turn else origins[at, 0]
        y, angle, font = origins[at, 1], TURN * turn, font_of[owner]
        left, baseline, width = x - page[0], page[3] - y, boxes[at, 2] - x
        if turn:
            cos, sin = directions[turn, 0], directions[turn, 1]
            left = x * cos + y * sin
            left -= min(page[0] * cos, page[2] * cos) + min(page[1] * sin, page[3] * sin)
            baseline = x * sin - y * cos
            baseline -= min(page[0] * sin, page[2] * sin) - max(page[1] * cos, page[3] * cos)
            far, near = (1, 3) if angle % 180 == 90 else (2, 0)
            width = np.float64(boxes[at, far]) - boxes[at, near]
        places[0, at], places[1, at], places[2, at], places[3, at] = (
            left,
            abs(width),
            baseline,
            size,
        )
        numbers[0, at], numbers[1, at], numbers[2, at] = angle, font, fonts[font, 0]
        flags[0, at] = (fonts[font, 1] > 0) | (objects[owner, MODE] == _STROKED)
        flags[1, at], flags[4, at] = (fonts[font, 2] > 0) | slanted, is_faint[owner]
        flags[2, at], flags[3, at] = glyphs[at, SPACE] > 0, glyphs[at, GUESSED_SPACE] > 0
        flags[5, at] = turn == 0
        if x == last_x:
            flags[5, at - 1] = flags[5, at] = False
        last_x = x


@kernel
def find_rights(
    functions: Longs,
    glyphs: Longs,
    objects: Longs,
    places: Floats,
    advance: Float32s,
    rights: Floats,
) -> None:
    """PDFium's box of an italic f takes in its tail, which reaches across the space after it.

    `places` is as `place` fills it, and advance (1,) is spare.
    """
    widths, count, asked, known = places[1], len(glyphs), 0, False
    for at in range(count):
        width, size = widths[at], places[3, at]
        # The f of a ligature is as wide as the whole, and its neighbour has the same width.
        is_wide = glyphs[at, CODE] == ord("f") and width > 0.4 * size
        font = objects[glyphs[at, OWNER], FONT]
        if is_wide and font and widths[at - 1] != width and widths[(at + 1) % count] != width:
            if font != asked:
                given = font, np.int32(ord("f")), np.float32(1), pointer(advance)
                asked, known = font, _int(functions[_WIDTH], given) != 0
            if known and advance[0] > 0.2:
                width = min(width, advance[0] * size)
        rights[at] = places[0, at] + width


@kernel
def spell(glyphs: Longs, controls: Codes, points: Codes) -> None:
    """Fill points (N, 4), which start as zeros, with what each glyph's UTF-16 code stands for.

    controls (32, 4) has that for the lowest codes.
    """
    for at in range(len(glyphs)):
        code, high = glyphs[at, CODE], glyphs[at, CODE_BEFORE] - 0xD800
        if 0 <= code < len(controls):
            for place in range(4):
                points[at, place] = controls[code, place]
        elif code == 0xAD or code == 0xFFFE:
            points[at, 0] = ord("-")  # A soft hyphen that is drawn is a hyphen.
        elif code >> 10 == 0xDC00 >> 10:
            points[at, 0] = 0xFFFD if high >> 10 else 0x10000 + (high << 10) + code - 0xDC00
        else:
            points[at, 0] = code if 0 <= code <= 0x10FFFF else 0xFFFD
