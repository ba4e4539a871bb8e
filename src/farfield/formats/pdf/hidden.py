"""Text that a PDF holds and does not show: invisible, white on white, or cropped off a figure.

Invisible text over ink is a scan's OCR layer, and white text on colour is seen. So such text is
drawn without the page's other text, and is hidden if its place stays blank.
"""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from farfield._kernels import glyphs as kernel
from farfield._kernels.arrays import Bools, Longs
from farfield._kernels.drawings import mark_blanks
from farfield.core.caching import cached
from farfield.formats.pdf.addresses import (
    Box,
    bounds_of,
    by_address,
    objects_in,
    objects_on,
    owners_of,
)

_INVISIBLE = pdfium.FPDF_TEXTRENDERMODE_INVISIBLE
_FILLED = pdfium.FPDF_TEXTRENDERMODE_FILL
_IMAGE, _FORM = pdfium.FPDF_PAGEOBJ_IMAGE, pdfium.FPDF_PAGEOBJ_FORM
_DOTS_PER_POINT, _LONGEST_SIDE = 1.5, 2000  # pixels
_CONTRAST = 8  # of 255
_EVERYWHERE = (-np.inf, -np.inf, np.inf, np.inf)


_TYPE = by_address(pdfium.FPDFPageObj_GetType, ctypes.c_int)
_SET_MODE = by_address(pdfium.FPDFTextObj_SetTextRenderMode, ctypes.c_int, ctypes.c_int)


@dataclass(frozen=True)
class Hiding:
    """A page, and whether its PDF has forms: the drawings that a page can crop and place."""

    page: Any
    has_forms: bool

    def of(self, text: Any, objects: Longs, white: Bools, glyphs: Longs, boxes: Any) -> Bools:
        """Return whether each text object is hidden, given the tables of `kernel.fetch`."""
        owner, modes = glyphs[:, kernel.OWNER], objects[:, kernel.MODE]
        invisible = modes == _INVISIBLE
        suspect = invisible | (white & (modes == _FILLED))
        hidden, forms = np.zeros(len(objects), bool), self._drawn(_FORM) if self.has_forms else []
        if not forms and not np.count_nonzero(suspect):
            return hidden
        # An OCR layer may lie a little off its words, and a scan is slow to draw.
        is_layer = 2 * np.count_nonzero(invisible[owner]) > len(owner)
        if is_layer and (self._drawn(_IMAGE) or self._drawn(_FORM)):
            return hidden
        cropped = set(_cropped_off(forms, pypdfium2.PdfMatrix(), _EVERYWHERE, in_form=False))
        if not cropped and not suspect[owner].any():
            return hidden
        handles = owners_of(text, objects[:, kernel.FIRST])
        hidden[:] = [handle in cropped for handle in handles]
        if (own := (suspect & ~hidden)[owner]).any():
            # A sign that stands alone may be the disc or the box under a white number.
            is_sign = np.bincount(owner, minlength=len(objects)) == 1
            is_sign[owner[glyphs[:, kernel.CODE] < 128]] = False
            for handle in compress(handles, (~suspect & ~is_sign).tolist()):
                _SET_MODE(handle, _INVISIBLE)
            hidden[self._on_blanks(owner[own], boxes[own])] = True
        return hidden

    def pictures(self) -> list[Box]:
        """Return the bounds of the pictures that the page itself draws."""
        return list(map(bounds_of, self._drawn(_IMAGE)))

    def is_blank(self, left: float, bottom: float, right: float, top: float) -> bool:
        box = np.array([[left, top, right, bottom]])
        return len(self._on_blanks(np.zeros(1, np.int64), box)) > 0

    @cached
    def objects(self) -> tuple[Longs, Longs]:
        return objects_on(self.page.raw)

    def _drawn(self, kind: int) -> list[int]:
        """The addresses of the page's own objects of this type."""
        addresses, kinds = self.objects
        return list(addresses[kinds == kind].tolist())

    def _on_blanks(self, owners: Longs, boxes: Any) -> Longs:
        """The objects in whose boxes the page has no more than a level rule."""
        page, firsts = self.page, np.flatnonzero(np.diff(owners, prepend=-1))
        left, bottom, right, top = page.get_bbox()
        width, height = right - left, top - bottom
        scale = min(_DOTS_PER_POINT, _LONGEST_SIDE / max(width, height, 1))
        # Boxes become left, top, right and bottom in pixels, with one to spare on each side.
        low = np.minimum.reduceat(boxes[:, [0, 3]], firsts) - (left, bottom)
        high = np.maximum.reduceat(boxes[:, [2, 1]], firsts) - (left, bottom)
        sides = np.column_stack([low[:, 0], height - high[:, 1], high[:, 0], height - low[:, 1]])
        size = round(width * scale), round(height * scale)
        sides = (sides * scale + (-1, -1, 2, 2)).clip(0, size * 2).astype(int)
        corner, far = sides[:, :2].min(axis=0), sides[:, 2:].max(axis=0)
        extent = np.maximum(far - corner, 1).tolist()
        with closing(pypdfium2.PdfBitmap.new_native(*extent, pdfium.FPDFBitmap_BGR)) as bitmap:
            pdfium.FPDFBitmap_FillRect(bitmap, 0, 0, *extent, 0xFFFFFFFF)
            turns = -page.get_rotation() % 360 // 90
            pdfium.FPDF_RenderPageBitmap(bitmap, page, *(-corner).tolist(), *size, turns, 0)
            pixels = np.array(bitmap.to_numpy())
        blank = np.empty(len(sides), np.bool_)
        mark_blanks(pixels, np.ascontiguousarray(sides - np.tile(corner, 2)), _CONTRAST, blank)
        return owners[firsts[blank]]


def _cropped_off(drawn: list[int], to_page: Any, seen: Box, *, in_form: bool) -> Iterator[int]:
    """The text objects in forms whose middles lie outside the part of the page that is `seen`."""
    wanted = {_FORM}
    if in_form:
        wanted.add(pdfium.FPDF_PAGEOBJ_TEXT)
    for address in compress(drawn, map(wanted.__contains__, map(_TYPE, drawn))):
        each = ctypes.cast(address, pdfium.FPDF_PAGEOBJECT)
        own = _clipped(seen, pdfium.FPDFPageObj_GetClipPath(each), to_page)
        if _TYPE(address) == _FORM:
            pdfium.FPDFPageObj_GetMatrix(each, matrix := pdfium.FS_MATRIX())
            placed = pypdfium2.PdfMatrix.from_raw(matrix).multiply(to_page)
            yield from _cropped_off(objects_in(address), placed, own, in_form=True)
        elif own != _EVERYWHERE:
            left, bottom, right, top = bounds_of(address)
            x, y = to_page.on_point((left + right) / 2, (bottom + top) / 2)
            if not (own[0] <= x <= own[2] and own[1] <= y <= own[3]):
                yield address


def _clipped(seen: Box, clip: Any, to_page: Any) -> Box:
    """The part of a box that lies within the bounds of each path of a clip."""
    x, y = ctypes.c_float(), ctypes.c_float()
    for path in range(pdfium.FPDFClipPath_CountPaths(clip)):
        count, points = pdfium.FPDFClipPath_CountPathSegments(clip, path), []
        # A crop is a rectangle. A map's outline would be slow to follow for each of its labels.
        for at in range(count if count < 20 else 0):
            pdfium.FPDFPathSegment_GetPoint(
                pdfium.FPDFClipPath_GetPathSegment(clip, path, at), x, y
            )
            points.append(to_page.on_point(x.value, y.value))
        if points:
            xs, ys = zip(*points, strict=True)
            low, high = (
                map(max, seen[:2], (min(xs), min(ys))),
                map(min, seen[2:], (max(xs), max(ys))),
            )
            seen = (next(low), next(low), next(high), next(high))
    return seen
