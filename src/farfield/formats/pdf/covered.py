"""Text under a blank patch: a PDF editor corrects an amount by typing another on a white box.

A picture with ink where the text lies is no patch, since some scans have their OCR layer beneath.
"""

import ctypes
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from farfield._kernels import glyphs as kernel
from farfield._kernels.arrays import Bools, Longs
from farfield.formats.pdf.addresses import Box, bounds_of, by_address, objects_in, owners_of
from farfield.formats.pdf.hidden import Hiding

_LAST = 40  # objects of a page, since what an editor adds is drawn last
_THINNEST = 4  # points: a rule is thinner than a patch
_EDGE = 2  # points: a patch may have an outline
_PATH, _IMAGE = pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE
_SET_ACTIVE = by_address(pdfium.FPDFPageObj_SetIsActive, ctypes.c_int, ctypes.c_int)
_DRAW_MODE = by_address(pdfium.FPDFPath_GetDrawMode, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)


def covered(hiding: Hiding, text: Any, glyphs: Longs, boxes: Any) -> Bools:
    """Return whether each glyph is under a patch, given the tables of `kernel.fetch`."""
    found, (addresses, kinds) = np.zeros(len(glyphs), bool), hiding.objects
    if not (patches := list(_patches(addresses, kinds))):
        return found
    x, y = (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2
    for at, (left, bottom, right, top) in patches:
        under = ((x > left) & (x < right) & (y > bottom) & (y < top) & ~found).nonzero()[0]
        # A scan lies over most of its page's text, and is slow to draw.
        if not len(under) or (kinds[at] == _IMAGE and 2 * len(under) > len(glyphs)):
            continue
        later = addresses[at + 1 :].tolist()
        on_top, owners = set(_with_parts(later)), owners_of(text, glyphs[under, kernel.INDEX])
        if not len(under := under[[owner not in on_top for owner in owners]]):
            continue
        own = boxes[under]
        low = np.maximum(own[:, [0, 3]].min(axis=0), (left + _EDGE, bottom + _EDGE))
        high = np.minimum(own[:, [2, 1]].max(axis=0), (right - _EDGE, top - _EDGE))
        _activate(later, False)
        found[under] = (low < high).all() and hiding.is_blank(*low, *high)
        _activate(later, True)
    return found


def _patches(addresses: Longs, kinds: Longs) -> Iterator[tuple[int, Box]]:
    """The place in the order of drawing, and the bounds, of the last pictures and filled shapes."""
    filled, stroked = ctypes.c_int(), ctypes.c_int()
    first = max(len(kinds) - _LAST, 1)
    for at, kind in enumerate(kinds[first:].tolist(), first):
        if kind == _PATH:
            _DRAW_MODE(addresses.item(at), ctypes.byref(filled), ctypes.byref(stroked))
        if kind == _IMAGE or (kind == _PATH and filled.value):
            left, bottom, right, top = bounds = bounds_of(addresses.item(at))
            if min(right - left, top - bottom) > _THINNEST:
                yield at, bounds


def _with_parts(addresses: list[int]) -> Iterator[int]:
    for address in addresses:
        yield address
        yield from _with_parts(objects_in(address))


def _activate(addresses: list[int], is_active: bool) -> None:
    for address in addresses:
        _SET_ACTIVE(address, is_active)
