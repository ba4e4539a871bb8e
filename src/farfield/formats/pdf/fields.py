"""What has been typed into a PDF's form. It lies in the fields, and not in the page's content."""

import ctypes
import textwrap
from collections.abc import Iterator
from typing import Any

import numpy as np
import pypdfium2.raw as pdfium

from farfield.layout.glyphs import BoxedWord, Glyphs, glyphs_of

_SIZE, _LETTER = 10.0, 0.45  # a field's type, in points; the width of its letters, in ems
_MOST_FIELDS = 2_000  # on a page
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_PASSWORD = 1 << 13


def with_field_values(glyphs: Glyphs, document: Any, page: Any, box: tuple[float, ...]) -> Glyphs:
    """Return the page's glyphs with each field's text, as if it were drawn after its label."""
    form = document.formenv.raw if document.formenv else None
    found: list[tuple[int, Glyphs]] = []
    for index in range(min(pdfium.FPDFPage_GetAnnotCount(page.raw), _MOST_FIELDS)):
        field, area = pdfium.FPDFPage_GetAnnot(page.raw, index), pdfium.FS_RECTF()
        is_field = pdfium.FPDFAnnot_GetSubtype(field) == pdfium.FPDF_ANNOT_WIDGET
        if is_field and (value := _value(form, field)) and pdfium.FPDFAnnot_GetRect(field, area):
            top, bottom = sorted((box[3] - area.top, box[3] - area.bottom))
            left, right = sorted((area.left - box[0], area.right - box[0]))
            words = list(_set(value, left + 2, top, right, bottom))
            found.append((_place(glyphs, words[0]), glyphs_of(words)))
        pdfium.FPDFPage_CloseAnnot(field)
    if not found:
        return glyphs
    order = np.concatenate(
        [np.arange(len(glyphs.text)), *([at + 0.5] * len(x.text) for at, x in found)]
    )
    joined = Glyphs._make(map(np.concatenate, zip(glyphs, *(x for _, x in found), strict=True)))
    return Glyphs._make(column[np.argsort(order, kind="stable")] for column in joined)


def _value(form: Any, field: Any) -> str:
    """The text of a text field or a list. Only a file with a form can say what a field inherits."""
    if pdfium.FPDFAnnot_GetFlags(field) & _UNSEEN:
        return ""
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, field) if form else -1
    if kind in (pdfium.FPDF_FORMFIELD_TEXTFIELD, pdfium.FPDF_FORMFIELD_COMBOBOX):
        secret = pdfium.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD
        return "" if secret else _string(pdfium.FPDFAnnot_GetFormFieldValue, form, field)
    if kind < 0 and _string(pdfium.FPDFAnnot_GetStringValue, field, b"FT") in ("Tx", "Ch"):
        return _string(pdfium.FPDFAnnot_GetStringValue, field, b"V")
    return ""


def _string(function: Any, *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(max(function(*arguments, None, 0), 2))
    function(*arguments, ctypes.cast(buffer, ctypes.POINTER(pdfium.FPDF_WCHAR)), len(buffer))
    return buffer.raw[:-2].decode("utf-16-le", "replace").strip()


def _set(value: str, left: float, top: float, right: float, bottom: float) -> Iterator[BoxedWord]:
    """The lines of a field's text. A single line stands in the middle of its field's height."""
    size, tall = min(max(bottom - top - 2, 4), _SIZE), bottom - top > 2.5 * _SIZE
    width = max(int((right - left) / (_LETTER * size)), 20) if tall else len(value)
    lines = [line for paragraph in value.splitlines() for line in textwrap.wrap(paragraph, width)]
    first = top + size if tall else (top + bottom) / 2 + 0.35 * size
    for row, line in enumerate(lines):
        end = min(left + _LETTER * size * len(line), max(right, left + size))
        yield BoxedWord(line, left, 0, end, 0, first + 1.2 * size * row, size)


def _place(glyphs: Glyphs, word: BoxedWord) -> int:
    """The index of the nearest glyph to the left of this word, else of the last one above it."""
    level = np.abs(glyphs.baseline - word.baseline) < 0.6 * word.size
    if len(before := np.flatnonzero(level & (glyphs.left < word.left))):
        return int(before[glyphs.left[before].argmax()])
    return int(np.flatnonzero(glyphs.baseline < word.baseline).max(initial=-1))
