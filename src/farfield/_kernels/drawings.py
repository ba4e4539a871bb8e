"""Ask PDFium about the objects and links of a page, as glyphs.py does about its characters."""

import numpy as np
from numpy.typing import NDArray

from farfield._kernels.arrays import Bools, Ints, Longs, long
from farfield._kernels.jit import intrinsic, kernel
from farfield._kernels.vectors import pointer

# The functions that the kernels call, in the order of their `functions`.
FUNCTIONS = "FPDFPage_GetObject", "FPDFPageObj_GetType", "FPDFLink_Enumerate", "FPDFLink_GetAction"
_OBJECT, _TYPE, _LINK, _ACTION = range(4)

_int, _pointer = intrinsic("call_for_int"), intrinsic("call_for_long")


@kernel
def list_objects(functions: Longs, page: int, addresses: Longs, types: Longs) -> None:
    """Fill in the address and the type of each object of the page at the address `page`."""
    for at in range(len(addresses)):
        addresses[at] = _pointer(functions[_OBJECT], (page, np.int32(at)))
        types[at] = _int(functions[_TYPE], (addresses[at],))


@kernel
def list_links(functions: Longs, page: int, position: Ints, links: Longs) -> int:
    """Fill rows of links (N, 2) with the addresses of each link and of its action, if it has one.

    position (1,) starts as 0. Returns the number of rows.
    """
    for at in range(len(links)):
        if not _int(functions[_LINK], (page, pointer(position), pointer(links[at]))):
            return at
        links[at, 1] = _pointer(functions[_ACTION], (links[at, 0],))
    return len(links)


@kernel
def mark_blanks(pixels: NDArray[np.uint8], boxes: Longs, contrast: int, blank: Bools) -> None:
    """Mark the boxes that have pixels (H, W, 3), and less than this contrast along each row.

    boxes (N, 4): left, top, right and bottom, of which none is negative.
    """
    for at in range(len(boxes)):
        left, right = boxes[at, 0], min(boxes[at, 2], pixels.shape[1])
        row, bottom = boxes[at, 1], min(boxes[at, 3], pixels.shape[0])
        blank[at] = left < right and row < bottom
        while blank[at] and row < bottom:
            for colour in range(pixels.shape[2]):
                low, high = 255, 0
                for column in range(left, right):
                    tone = long(pixels[row, column, colour])
                    low, high = min(low, tone), max(high, tone)
                blank[at] &= high - low < contrast
            row += 1
