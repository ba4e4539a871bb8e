"""hOCR and ALTO: the words that another program has recognised, with their boxes."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from farfield.core import limits
from farfield.core.document import Document
from farfield.errors import FarfieldError
from farfield.formats.boxes import on_their_lines, with_even_sizes
from farfield.formats.ocr.order import in_drawing_order
from farfield.formats.skew import straightened
from farfield.layout.glyphs import BoxedWord, page_of_words
from farfield.layout.page import Page
from farfield.layout.printed import printed

_LINES = {"ocr_line", "ocrx_line", "ocr_header", "ocr_footer", "ocr_caption", "ocr_textfloat"}
_BLOCKS = {"ocr_carea", "ocr_par", "ocrx_block"}
_BBOX = re.compile(r"\bbbox((?: +-?[\d.]+){4})")
_POINTS_PER_UNIT = {"mm10": 72 / 254, "inch1200": 72 / 1200}
# A page whose resolution is not given is taken to be as wide as this, between A4 and US letter.
_USUAL_WIDTH = 600.0

# Ordering a page's lines takes time by their number squared. More than these keep their order.
_MOST_ORDERED = 2000

_Lines = list[list[BoxedWord]]
# A page's lines, its width and height, the points in one unit or 0, and whether it has blocks.
_Found = tuple[_Lines, float, float, float, bool]


def read_hocr(root: Any, name: str) -> Document:
    pages = [each for each in root.iter("*") if "ocr_page" in _classes(each)] or [root]
    return _document(map(_hocr_page, pages), name)


def read_alto(root: Any, name: str) -> Document:
    styles = {style.get("ID"): style for style in root.iter("{*}TextStyle")}
    scale = _POINTS_PER_UNIT.get(root.findtext(".//{*}MeasurementUnit", "").strip(), 0.0)
    return _document((_alto_page(page, styles, scale) for page in root.iter("{*}Page")), name)


def _document(found: Iterable[_Found], name: str) -> Document:
    pages: list[Page] = []
    try:
        for page in found:
            limits.check_pages(len(pages) + 1, name)
            pages.append(page_of_lines(len(pages) + 1, *page))
    except ValueError as error:
        raise FarfieldError(
            f"{name}, page {len(pages) + 1}: a word's box is missing or is not four numbers."
        ) from error
    return printed(pages)


def page_of_lines(
    number: int, lines: _Lines, width: float, height: float, scale: float, ordered: bool = True
) -> Page:
    """Return the page of these lines. A length or a scale that is 0 is taken from the words.

    A program that finds no blocks has not `ordered` the lines, so their order tells nothing.
    """
    width = width or max((word.right for line in lines for word in line), default=0) or 1
    height = height or max((word.bottom for line in lines for word in line), default=0) or 1
    scale = scale or _USUAL_WIDTH / min(width, height)
    size = width * scale, height * scale
    lines = [[_scaled(x, scale) for x in line if x.text.strip()] for line in lines]
    level, turn = straightened(lines, *size)
    lines = on_their_lines(level)
    if not ordered and len(lines) <= _MOST_ORDERED:
        lines = in_drawing_order(lines)
    words = [word for line in lines for word in line]
    return replace(page_of_words(number, *size, with_even_sizes(words), True), turn=turn % 360)


def _scaled(word: BoxedWord, scale: float) -> BoxedWord:
    left, top, right, bottom = (side * scale for side in word[1:5])
    if not all(math.isfinite(x) and abs(x) < 1e6 for x in (left, top, right, bottom)):
        raise ValueError(word)
    return word._replace(left=left, top=top, right=right, bottom=bottom)


def spread(word: BoxedWord) -> Iterator[BoxedWord]:
    """Yield the words of a text that has only one box, each with its share of the width."""
    text = " ".join(word.text.split())
    step = (word.right - word.left) / max(len(text), 1)
    for found in re.finditer(r"\S+", text):
        left, right = (word.left + step * at for at in found.span())
        yield word._replace(text=found[0], left=left, right=right)


def _classes(element: Any) -> list[str]:
    return str(element.get("class", "")).split()


def _bbox(element: Any) -> list[float]:
    found = _BBOX.search(element.get("title", ""))
    if not found:
        raise ValueError(element)
    return list(map(float, found[1].split()))


def _hocr_page(page: Any) -> _Found:
    lines: dict[Any, list[BoxedWord]] = {}
    for element in page.iter("*"):
        classes = _classes(element)
        if "ocrx_word" in classes:
            # With boxes for characters, Tesseract puts each on a line of the file.
            pieces = (x.strip() if "\n" in x else x for x in element.itertext())
            lines.setdefault(element.getparent(), []).extend(_hocr_words(element, "".join(pieces)))
        elif not _LINES.isdisjoint(classes):
            inner = (name for child in element.iterdescendants("*") for name in _classes(child))
            if (_LINES | {"ocrx_word"}).isdisjoint(inner):
                lines[element] = list(_hocr_words(element, "".join(element.itertext())))
    title = page.get("title", "")
    left, top, right, bottom = _bbox(page) if _BBOX.search(title) else (0.0,) * 4
    # Tesseract writes 70 where the image does not say.
    dots = re.search(r"\bscan_res +(\d{3,4})", title)
    return (
        list(lines.values()),
        right - left,
        bottom - top,
        72 / (int(dots[1]) or 72) if dots else 0,
        any(not _BLOCKS.isdisjoint(_classes(element)) for element in page.iter("*")),
    )


def _hocr_words(element: Any, text: str) -> Iterator[BoxedWord]:
    tags = {child.tag for child in element.iter("*")} if "ocrx_word" in _classes(element) else set()
    left, top, right, bottom = _bbox(element)
    bold, italic = bool(tags & {"b", "strong"}), bool(tags & {"i", "em"})
    return spread(BoxedWord(text, left, top, right, bottom, bold=bold, italic=italic))


def _alto_page(page: Any, styles: dict[str, Any], scale: float) -> _Found:
    lines = []
    for line in page.iter("{*}TextLine"):
        words: list[BoxedWord] = []
        for element in line.iterchildren("{*}String", "{*}HYP"):
            if element.tag.endswith("String"):
                words += spread(_alto_word(element, line, styles))
            elif words and not words[-1].text.endswith("-"):
                words[-1] = words[-1]._replace(text=words[-1].text + "-")
        lines.append(words)
    width, height = np.nan_to_num([float(page.get(x, 0)) for x in ("WIDTH", "HEIGHT")]).tolist()
    return lines, width, height, scale, True


def _alto_word(element: Any, line: Any, styles: dict[str, Any]) -> BoxedWord:
    left, top, width, height = (
        float(element.get(key) or line.get(key, "")) for key in ("HPOS", "VPOS", "WIDTH", "HEIGHT")
    )
    names = (
        x for each in (element, line, line.getparent()) for x in each.get("STYLEREFS", "").split()
    )
    style = next((styles[name] for name in names if name in styles), element)
    looks = f"{element.get('STYLE', '')} {style.get('FONTSTYLE', '')}"
    box = left, top, left + width, top + height
    return BoxedWord(
        element.get("CONTENT", ""), *box, bold="bold" in looks, italic="italic" in looks
    )
