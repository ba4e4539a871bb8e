"""PDFium's functions for kernels and for plain addresses, which pypdfium2 makes slow to pass."""

import ctypes
from collections.abc import Iterable
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from farfield._kernels import drawings
from farfield._kernels.arrays import Longs

Box = tuple[float, float, float, float]  # left, bottom, right, top


def addresses_of(names: Iterable[str]) -> Longs:
    return np.array([ctypes.cast(getattr(pdfium, name), ctypes.c_void_p).value for name in names])


def by_address(function: Any, result: Any, *more: Any) -> Any:
    """Return the function with a plain address as its first argument."""
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(result, ctypes.c_void_p, *more)(address)


_FUNCTIONS = addresses_of(drawings.FUNCTIONS)
_PARTS = by_address(pdfium.FPDFFormObj_CountObjects, ctypes.c_int)
_PART = by_address(pdfium.FPDFFormObj_GetObject, ctypes.c_void_p, ctypes.c_ulong)
_OWNER = by_address(pdfium.FPDFText_GetTextObject, ctypes.c_void_p, ctypes.c_int)
_BOUNDS = by_address(pdfium.FPDFPageObj_GetBounds, ctypes.c_int, *[ctypes.c_void_p] * 4)


def objects_on(page: Any) -> tuple[Longs, Longs]:
    """Return the address and the type of each object that a page itself draws."""
    count = max(pdfium.FPDFPage_CountObjects(page), 0)
    found = np.empty(count, np.int64), np.empty(count, np.int64)
    drawings.list_objects(_FUNCTIONS, ctypes.addressof(page.contents), *found)
    return found


def objects_in(form: int) -> list[int]:
    """Return the addresses of a form's objects. An object of another type has none."""
    return list(map(_PART, repeat(form), range(_PARTS(form))))


def owners_of(text: Any, characters: Longs) -> list[int]:
    """Return the address of the object that draws each of these characters of a text page."""
    return list(map(_OWNER, repeat(ctypes.addressof(text.contents)), characters.tolist()))


def bounds_of(address: int) -> Box:
    start = ctypes.addressof(sides := (ctypes.c_float * 4)())
    _BOUNDS(address, *range(start, start + 16, 4))
    return sides[0], sides[1], sides[2], sides[3]


def links_on(page: Any, annotations: int) -> list[list[int]]:
    """Return the addresses of each link and of its action, or 0 for that if it has none."""
    links, position = np.empty((annotations, 2), np.int64), np.zeros(1, np.int32)
    count = drawings.list_links(_FUNCTIONS, ctypes.addressof(page.contents), position, links)
    return list(links[:count].tolist())
