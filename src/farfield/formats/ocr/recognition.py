"""One line of an image as words, each with its box."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from PIL import Image

from farfield.formats.boxes import on_one_line
from farfield.formats.ocr import models
from farfield.formats.ocr.detection import Strip
from farfield.layout.glyphs import BoxedWord

# In ems, as in most typefaces.
_X_HEIGHT, _CAPITAL_HEIGHT = 0.47, 0.68
# A gap of this many ems is a space, whatever the recogniser says.
_WIDE_GAP = 0.45
# The wrong frames to be expected in an em of a word. Clean print in a known script has fewer.
_DOUBT = 0.37
_FEW = 7  # characters
_LONGEST_LINE = 200  # times its height


class Word(NamedTuple):
    text: str
    left: float
    right: float
    stroke: float  # the mean thickness of its strokes


class Line(NamedTuple):
    """Lengths are in pixels of the image. `size` is that of the type, and only an estimate."""

    words: list[Word]
    baseline: float
    size: float
    confidence: float
    unsure: tuple[str, ...] = ()  # the words that are likely to be misread


def read_line(image: Image.Image, strip: Strip) -> Line:
    cut = _cut_out(image, strip)
    aspect = min(cut.width / cut.height, _LONGEST_LINE)
    width = max(round(aspect * models.LINE_HEIGHT), models.LINE_HEIGHT)
    scaled = cut.resize((width, models.LINE_HEIGHT), Image.Resampling.BICUBIC)
    frames, chances = models.characters(np.asarray(scaled))
    # CTC: a character that fills several frames in a row counts once.
    kept = [t for t, each in enumerate(frames) if each and (t == 0 or each != frames[t - 1])]
    text = [frames[t] for t in kept]
    if not "".join(text).strip():
        return Line([], strip.middle, strip.height, 0.0)
    centres = (np.array(kept) + 0.5) * models.FRAME * cut.width / width
    ink = _ink(cut)
    bottom, size = _baseline_and_size(ink, "".join(text).strip())
    # The lines above and below may reach into the strip.
    ink = ink[max(round(bottom - 0.7 * size), 0) : round(bottom + 0.1 * size) + 1]
    words = [
        word._replace(left=word.left + strip.left, right=word.right + strip.left)
        for word in _words(text, centres, ink, size)
    ]
    baseline = strip.middle - cut.height / 2 + bottom
    places = strip.left + (np.arange(len(frames)) + 0.5) * models.FRAME * cut.width / width
    unsure = tuple(
        text
        for text, left, right, _ in words
        if (1 - chances[(left <= places) & (places <= right)]).sum()
        > _DOUBT * max((right - left) / size, 4)
    )
    return Line(words, baseline, size, float(chances[kept].mean()), unsure)


def _cut_out(image: Image.Image, strip: Strip) -> Image.Image:
    width, height = max(round(strip.right - strip.left), 2), max(round(strip.height), 2)
    top = strip.middle - height / 2 - strip.slope * width / 2
    shear = (1, 0, strip.left, strip.slope, 1, top)
    return image.transform(
        (width, height), Image.Transform.AFFINE, shear, Image.Resampling.BICUBIC, fillcolor=255
    )


def _ink(cut: Image.Image) -> np.ndarray:
    """From 0 for the paper to 1 for the type, whichever of them is darker."""
    pixels = np.asarray(cut, np.float32)
    dark, paper, light = np.percentile(pixels, [2, 50, 98])
    contrast = dark - paper if paper - dark >= light - paper else light - paper
    return np.asarray(np.clip((pixels - paper) / (contrast or 1), 0, 1))


def _baseline_and_size(ink: np.ndarray, text: str) -> tuple[float, float]:
    """The rows between the baseline and the top of most letters hold the most ink.

    A few characters, such as an item's number, make no such band, so their whole height counts.
    """
    if len(text) < _FEW:
        top, bottom = _band(ink, 0.08)
        [word] = on_one_line([BoxedWord(text, 0, top, 0, bottom)])
        return word.baseline, word.size
    top, bottom = _band(ink, 0.45)
    lower = sum(map(str.islower, text)) > 0.4 * sum(map(str.isalnum, text))
    return bottom, (bottom - top) / (_X_HEIGHT if lower else _CAPITAL_HEIGHT)


def _band(ink: np.ndarray, least: float) -> tuple[float, float]:
    """The top and the bottom of the middle rows that have this share of a full row's ink."""
    fine = 4  # steps in a pixel
    rows = np.interp(np.arange(len(ink) * fine) / fine, np.arange(len(ink)) + 0.5, ink.sum(axis=1))
    middle = slice(len(rows) // 4, len(rows) * 3 // 4)
    peak = middle.start + int(rows[middle].argmax())
    faint = np.flatnonzero(rows < least * np.percentile(rows[middle], 80))
    top, bottom = faint[faint < peak].max(initial=0), faint[faint > peak].min(initial=len(rows))
    return top / fine, bottom / fine


def _words(text: list[str], centres: np.ndarray, ink: np.ndarray, size: float) -> list[Word]:
    """Cut the line in the widest gap near each space, and fit each word's box to its ink."""
    inked = np.flatnonzero(ink.max(axis=0) > 0.4)
    if not len(inked):
        inked = np.arange(ink.shape[1])
    gaps = np.diff(inked) - 1
    middles = inked[:-1] + 1 + gaps / 2
    visible = [at for at, character in enumerate(text) if not character.isspace()]
    pieces, edges = [text[visible[0]]], [0.0]
    for before, at in pairwise(visible):
        first, last = middles.searchsorted([centres[before], centres[at]])
        widest = first + int(gaps[first:last].argmax()) if first < last else None
        # Full-width punctuation brings its own gap.
        wide = widest is not None and gaps[widest] > _WIDE_GAP * size and text[before] < "\u2e80"
        if at > before + 1 or wide:
            pieces.append("")
            edges.append((centres[before] + centres[at]) / 2 if widest is None else middles[widest])
        pieces[-1] += text[at]
    words = []
    for piece, start, end in zip(pieces, edges, [*edges[1:], ink.shape[1]], strict=True):
        own = inked[slice(*inked.searchsorted([start, end]))]
        left, right = (own[0], own[-1] + 1) if len(own) else (int(start), int(end) + 1)
        letters = ink[:, left:right]
        outline = np.hypot(*np.gradient(np.pad(letters, 1))).sum()
        words.append(
            Word(piece, float(left), float(right), float(2 * letters.sum() / (outline or 1)))
        )
    return words
