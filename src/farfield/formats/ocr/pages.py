"""An image as a page of words with boxes, whichever way up it was scanned."""

import logging
import re
from dataclasses import replace
from functools import partial

import numpy as np
from PIL import Image

from farfield._kernels.threads import thread_map
from farfield.errors import FarfieldError
from farfield.formats.boxes import with_even_sizes
from farfield.formats.ocr.detection import Strip, straightened
from farfield.formats.ocr.order import in_drawing_order
from farfield.formats.ocr.recognition import Line, read_line
from farfield.layout.glyphs import BoxedWord, page_of_words
from farfield.layout.page import ASCENT, DESCENT, Page
from farfield.runtime.workers import report

# A line is read at a chance over 0.95. Below the first of these it is a smudge or an ornament.
_LEAST_CHANCE, _DOUBTFUL = 0.6, 0.85
_NUMBER = re.compile(r"[\[(]?\d{1,3}[.)\]]")
_SAMPLE = 3  # the lines that are read to see which way up a page is
_BOLD = 1.3  # times the usual thickness of strokes

log = logging.getLogger("farfield")


def report_progress(name: str, number: int, done: int, most: int) -> None:
    log.info("%s: reading page %d by OCR (%d of at most %d).", name, number, done + 1, most)
    report(f"{name} is a scan, and OCR had read {done} of at most {most} pages")


def recognised_page(image: Image.Image, number: int, points_per_pixel: float, name: str) -> Page:
    """Return the words of a greyscale image. Boxes are those on the straightened page."""
    size, turn, strips, lines = _read(image)
    _check_reading(strips, lines, f"{name}, page {number}")
    lines = [line for line in lines if line.words and line.confidence >= _LEAST_CHANCE]
    boxed = in_drawing_order(_boxed(_with_ones(lines), points_per_pixel))
    words = [word for line in boxed for word in line]
    width, height = (side * points_per_pixel for side in size)
    page = page_of_words(number, width, height, _with_even_headings(words), recognised=True)
    return replace(page, turn=round(turn % 360, 2))


def _read(image: Image.Image) -> tuple[tuple[int, int], float, list[Strip], list[Line]]:
    level, strips, turn = straightened(image)
    image, strips = _upright(level, strips)
    turn += 0 if image is level else 180
    return image.size, turn, strips, thread_map(partial(read_line, image), strips)


def _check_reading(strips: list[Strip], lines: list[Line], place: str) -> None:
    """Refuse a page that has many faulty lines, or one that is lost. A word may be only smudged."""
    aspects = [(strip.right - strip.left) / strip.height for strip in strips]
    long = [line for line, aspect in zip(lines, aspects, strict=True) if aspect > 8]
    doubtful = sum(line.confidence < _DOUBTFUL for line in long)
    skipped = sum(_unread_ems(line) > 5 for line in long)
    lost = [at for at, line in enumerate(lines) if _is_lost(line, aspects[at])]
    if (many := doubtful > max(0.3 * len(long), 2) or skipped > max(0.1 * len(long), 2)) or lost:
        raise FarfieldError(
            f"{place}: OCR cannot read {'this page' if many else f'line {lost[0] + 1}'}. It is "
            "blurred or handwritten, or in another script than Latin, Chinese or Japanese. Give "
            "the hOCR, ALTO or PDF that another OCR program makes of it."
        )
    unsure = [
        x for line, aspect in zip(lines, aspects, strict=True) if aspect > 4 for x in line.unsure
    ]
    if unsure:
        cause = "which may be smudged or in another script"
        log.warning("%s: OCR is unsure of %.200s, %s.", place, ", ".join(map(repr, unsure)), cause)


def _is_lost(line: Line, aspect: float) -> bool:
    """The recogniser knows Greek only as formulas have it, without accents."""
    is_greek = sum(bool(re.search("[α-ω]{3}", word.text)) for word in line.words) > 1
    return is_greek or _unread_ems(line) > 10 or (aspect > 15 and line.confidence < _LEAST_CHANCE)


def _unread_ems(line: Line) -> float:
    """The recogniser passes over letters that it does not know, and is sure of the rest."""
    unread = sum(max(x.right - x.left - 1.2 * line.size * len(x.text), 0) for x in line.words)
    is_ruled = any(re.search(r"\.\.\.|__|——|---", word.text) for word in line.words)
    return 0 if is_ruled else unread / line.size


def _with_even_headings(words: list[BoxedWord]) -> list[BoxedWord]:
    """Strokes are measured roughly, so large type of one size is bold if most of it seems so."""
    words = with_even_sizes(words)
    sizes, bold = np.array([x.size for x in words]), np.array([x.bold for x in words])
    for size in np.unique(sizes[sizes > np.median(sizes)]) if words else ():
        bold[sizes == size] |= bold[sizes == size].mean() >= 0.5
    return [word._replace(bold=each) for word, each in zip(words, bold.tolist(), strict=True)]


def _with_ones(lines: list[Line]) -> list[Line]:
    """Some typefaces draw 1 as I. Where other lines have their numbers, it is a number."""
    edges = np.array(
        [line.words[0].left for line in lines if _NUMBER.fullmatch(line.words[0].text)]
    )
    found = []
    for line in lines:
        first, *rest = line.words
        number = re.sub("[Il]", "1", first.text)
        if _NUMBER.fullmatch(number) and (abs(edges - first.left) < 0.6 * line.size).sum() > 3:
            line = line._replace(words=[first._replace(text=number), *rest])
        found.append(line)
    return found


def _upright(image: Image.Image, strips: list[Strip]) -> tuple[Image.Image, list[Strip]]:
    # Lines of middling length tell as much as the longest, and sooner.
    sample = sorted(strips, key=lambda x: abs((x.right - x.left) / x.height - 15))[:_SAMPLE]

    def chance(image: Image.Image, strips: list[Strip]) -> float:
        return float(np.mean([read_line(image, strip).confidence for strip in strips]))

    def turned(strips: list[Strip]) -> list[Strip]:
        width, height = image.size
        return [
            x._replace(left=width - x.right, right=width - x.left, middle=height - x.middle)
            for x in reversed(strips)
        ]

    if not sample or (upright := chance(image, sample)) > 0.98:
        return image, strips
    other = image.transpose(Image.Transpose.ROTATE_180)
    return (other, turned(strips)) if chance(other, turned(sample)) > upright else (image, strips)


def _boxed(lines: list[Line], scale: float) -> list[list[BoxedWord]]:
    usual = np.median([word.stroke for line in lines for word in line.words] or [1])
    usual_size = np.median([line.size for line in lines] or [1])
    found = []
    for line in lines:
        size, baseline = line.size * scale, line.baseline * scale
        # Blur thickens all strokes alike, so they grow more slowly than their type.
        least = _BOLD * usual * max(line.size / usual_size, 1) ** 0.7
        top, bottom = baseline - ASCENT * size, baseline + DESCENT * size
        found.append(
            [
                BoxedWord(text, left * scale, top, right * scale, bottom, baseline, size, x > least)
                for text, left, right, x in line.words
            ]
        )
    return found
