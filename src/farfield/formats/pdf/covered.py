"""Text under a blank patch: a PDF editor corrects an amount by typing another on a white box.

A picture with ink where the text lies is no patch, since some scans have their OCR layer beneath.
"""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from typing import Any, NamedTuple

import numpy as np
import pypdfium2.raw as pdfium

from farfield._kernels import glyphs as kernel
from farfield._kernels.arrays import Bools, Floats, Longs
from farfield.formats.pdf.addresses import Box, bounds_of, by_address, objects_in, owners_of
from farfield.formats.pdf.hidden import Hiding

_LAST = 40  # objects of a page, since what an editor adds is drawn last
_THINNEST = 4  # points: a rule is thinner than a patch
_EDGE = 2  # points: a patch may have an outline
_SPACES = set(b" \r\n")
_PATH, _IMAGE = pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_IMAGE
_SET_ACTIVE = by_address(pdfium.FPDFPageObj_SetIsActive, ctypes.c_int, ctypes.c_int)
_DRAW_MODE = by_address(pdfium.FPDFPath_GetDrawMode, ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)


class _Typed(NamedTuple):
    code: int
    origin: tuple[float, float]
    is_spaced: bool


def covered(hiding: Hiding, text: Any, glyphs: Longs, boxes: Any, origins: Floats) -> Bools:
    """Return whether each glyph is under a patch, given the tables of `kernel.fetch`.

    Their rows are put in another order where a covered glyph has to stand for one on the patch.
    """
    found, (addresses, kinds) = np.zeros(len(glyphs), bool), hiding.objects
    if not (patches := list(_patches(addresses, kinds))):
        return found
    x, y = _middles(boxes)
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
        if found[under[0]]:
            typed = _typed_over(hiding, at, (left, bottom, right, top))
            is_on_top = [x in on_top for x in owners_of(text, glyphs[:, kernel.INDEX])]
            _restore(typed, np.flatnonzero(is_on_top), under, found, glyphs, boxes, origins)
            x, y = _middles(boxes)
    return found


def _middles(boxes: Any) -> tuple[Any, Any]:
    return (boxes[:, 0] + boxes[:, 2]) / 2, (boxes[:, 1] + boxes[:, 3]) / 2


def _typed_over(hiding: Hiding, at: int, patch: Box) -> list[_Typed]:
    """The characters on the patch that is drawn in this place, as if nothing lay beneath."""
    earlier, x, y = hiding.objects[0][:at].tolist(), ctypes.c_double(), ctypes.c_double()
    typed, is_spaced = [], False
    _activate(earlier, False)
    with closing(hiding.page.get_textpage()) as text:
        for index in range(text.count_chars()):
            pdfium.FPDFText_GetCharOrigin(text, index, x, y)
            code = pdfium.FPDFText_GetUnicode(text, index)
            is_on = patch[0] - _EDGE < x.value < patch[2] and patch[1] - _EDGE < y.value < patch[3]
            if is_on and code not in _SPACES:
                typed.append(_Typed(code, (x.value, y.value), is_spaced))
            is_spaced = code in _SPACES
    _activate(earlier, True)
    return typed


def _restore(
    typed: list[_Typed],
    on_top: Longs,
    under: Longs,
    found: Bools,
    glyphs: Longs,
    boxes: Any,
    origins: Floats,
) -> None:
    """Let covered glyphs stand for the typed ones that are missing, in the order of typing.

    PDFium leaves out a glyph that repeats another in nearly the same place, since that is how some
    programs make bold type. So it has only "39" of a "390.00" that lies over "480.00".
    """
    codes, rows = glyphs[:, kernel.CODE], dict[int, bool]()
    present = {(codes.item(row), tuple(origins[row].tolist())): row for row in on_top.tolist()}
    for code, origin, is_spaced in typed:
        if (code, origin) in present:
            rows[present[code, origin]] = is_spaced
        elif len(twins := under[codes[under] == code]):
            row = twins.item((distances := np.hypot(*(origins[twins] - origin).T)).argmin())
            if distances.min() < boxes[row, 2] - boxes[row, 0]:
                rows[row] = is_spaced
    if found[order := [*rows]].any():
        places, spaces = sorted(order), [kernel.SPACE, kernel.GUESSED_SPACE]
        first = glyphs[places[0], spaces]
        for table in (glyphs, boxes, origins):
            table[places] = table[order]
        glyphs[np.ix_(places, spaces)] = [(is_spaced, 0) for is_spaced in rows.values()]
        glyphs[places[0], spaces] = first
        found[places] = False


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
