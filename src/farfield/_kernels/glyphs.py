"""Ask PDFium about every character of a page, without a Python call for each.

PDFium's functions are given by their addresses, so that the compiled kernel can be cached.
"""

from typing import Any

from llvmlite import ir
from numba import types

from farfield._kernels.arrays import Float32s, Floats, Longs
from farfield._kernels.jit import intrinsic, kernel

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
# The columns of `facts`.
CODE, GENERATED, OBJECT, FONT, MODE, RED, GREEN, BLUE, ALPHA = range(9)


def _caller(result: Any) -> Any:
    """An operation that calls a C function at an address, with a tuple of its arguments."""

    def call(typing: Any, address: Any, values: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            given = [builder.extract_value(arguments[1], at) for at in range(len(values))]
            kind = ir.FunctionType(context.get_value_type(result), [each.type for each in given])
            return builder.call(builder.inttoptr(arguments[0], kind.as_pointer()), given)

        return result(address, values), generate

    return intrinsic(call)


_int, _pointer, _double = _caller(types.int32), _caller(types.int64), _caller(types.float64)


@kernel
def fetch(
    functions: Longs, page: int, facts: Longs, places: Floats, boxes: Float32s, matrices: Float32s
) -> None:
    """Fill a row for each character of the text page at the address `page`.

    facts (N, 9): its code, whether PDFium made it up, the addresses of its object and font, how
        it is painted, and its colour, whose parts each have only their low 32 bits written
    places (N, 3): the x and y of its origin, and its font size
    boxes (N, 4): left, top, right, bottom
    matrices (N, 6): a to f

    The font, its size, the painting and the matrix are filled only where the object changes.
    """
    drawn_by = 0
    for at in range(len(facts)):
        index = types.int32(at)
        facts[at, CODE] = _int(functions[_UNICODE], (page, index))
        facts[at, GENERATED] = _int(functions[_GENERATED], (page, index))
        if facts[at, CODE] == 32:
            continue
        origin = places[at].ctypes.data
        _int(functions[_ORIGIN], (page, index, origin, origin + types.uintp(8)))
        _int(functions[_BOX], (page, index, boxes[at].ctypes.data))
        owner = _pointer(functions[_OBJECT], (page, index))
        if owner and owner != drawn_by:
            facts[at, OBJECT] = drawn_by = owner
            facts[at, FONT] = _pointer(functions[_FONT], (owner,))
            facts[at, MODE] = _int(functions[_MODE], (owner,))
            red, step = facts[at, RED:].ctypes.data, types.uintp(8)
            blue = red + step + step
            _int(functions[_COLOUR], (page, index, red, red + step, blue, blue + step))
            places[at, 2] = _double(functions[_SIZE], (page, index))
            _int(functions[_MATRIX], (page, index, matrices[at].ctypes.data))
