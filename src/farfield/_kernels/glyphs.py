"""Ask PDFium about every character of a page, without a Python call for each.

PDFium's functions are given by their addresses, so that the compiled kernel can be cached.
"""

import numpy as np

from farfield._kernels.arrays import Bools, Float32s, Floats, Longs
from farfield._kernels.jit import intrinsic, kernel
from farfield._kernels.vectors import pointer, shift

# The functions that `fetch` calls, in the order of its `functions`.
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
)
_UNICODE, _GENERATED, _ORIGIN, _BOX, _OBJECT, _FONT, _MATRIX, _SIZE, _MODE, _COLOUR = range(10)
# The columns of the tables that it fills.
INDEX, CODE, CODE_BEFORE, OWNER, SPACE, GUESSED_SPACE, REPLACED = range(7)
FIRST, FONT, MODE, RED, GREEN, BLUE, ALPHA = range(7)

_int, _pointer = intrinsic("call_for_int"), intrinsic("call_for_long")
_double = intrinsic("call_for_double")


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
    return count, owners
