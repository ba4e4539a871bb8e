"""PDFium's functions for kernels and for plain addresses, which pypdfium2 makes slow to pass."""

import ctypes
from collections.abc import Iterable
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from farfield._kernels import drawings
from farfield._kernels.arrays import Longs


def addresses_of(names: Iterable[str]) -> Longs:
    return np.array([ctypes.cast(getattr(pdfium, name), ctypes.c_void_p).value for name in names])


def by_address(function: Any, result: Any, *more: Any) -> Any:
    """Return the function with a plain address as its first argument."""
    address = ctypes.cast(function, ctypes.c_void_p).value or 0
    return ctypes.PYFUNCTYPE(result, ctypes.c_void_p, *more)(address)


_FUNCTIONS = addresses_of(drawings.FUNCTIONS)


def objects_on(page: Any) -> tuple[Longs, Longs]:
    """Return the address and the type of each object that a page itself draws."""
    count = max(pdfium.FPDFPage_CountObjects(page), 0)
    found = np.empty(count, np.int64), np.empty(count, np.int64)
    drawings.list_objects(_FUNCTIONS, ctypes.addressof(page.contents), *found)
    return found


def links_on(page: Any, annotations: int) -> list[list[int]]:
    """Return the addresses of each link and of its action, or 0 for that if it has none."""
    links, position = np.empty((annotations, 2), np.int64), np.zeros(1, np.int32)
    count = drawings.list_links(_FUNCTIONS, ctypes.addressof(page.contents), position, links)
    return list(links[:count].tolist())
