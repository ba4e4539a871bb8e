"""Where an image has lines of text, once it is straightened."""

import math
from typing import NamedTuple

import numpy as np
from PIL import Image
from scipy import ndimage

from farfield.formats.images import turned_slightly
from farfield.formats.ocr import models

# The detector sees this many pixels, which is a page at 100 dpi. It finds 6-point type in that.
_PIXELS = 950_000
_LONGEST_SIDE = 4_000
_CORE, _SURE = 0.3, 0.5  # the chance that makes a pixel part of a line, and a line's mean chance
# The detector marks a line less a margin of area * this / perimeter all round (Liao et al. 2020).
_MARGIN = 1.6
_LEAST_SKEW = 0.15  # degrees


class Strip(NamedTuple):
    """A line's place in the image. Its middle is at `middle` halfway along, and has this slope."""

    left: float
    right: float
    middle: float
    height: float
    slope: float


def straightened(image: Image.Image) -> tuple[Image.Image, list[Strip], float]:
    """Return the image with its lines level, though perhaps upside down, and those lines.

    The third value is the degrees by which it was turned clockwise.
    """
    chances, turn = _chances(image), 0
    if _runs_downwards(chances):
        image, turn = image.transpose(Image.Transpose.ROTATE_90), 270
        chances = _chances(image)
    strips = _strips(chances, image.size)
    long = [strip for strip in strips if strip.right - strip.left > 5 * strip.height]
    skew = math.degrees(math.atan(np.median([strip.slope for strip in long]))) if long else 0.0
    if abs(skew) < _LEAST_SKEW:
        return image, strips, turn
    paper = int(np.median(np.asarray(image)[::8, ::8]))
    image = turned_slightly(image, -skew, paper)
    return image, _strips(_chances(image), image.size), turn - skew


def _chances(image: Image.Image) -> np.ndarray:
    scale = min(math.sqrt(_PIXELS / math.prod(image.size)), _LONGEST_SIDE / max(image.size), 2)
    width, height = (32 * max(round(side * scale / 32), 1) for side in image.size)
    return models.text_chances(np.asarray(image.resize((width, height), Image.Resampling.BILINEAR)))


def _runs_downwards(chances: np.ndarray) -> bool:
    boxes = ndimage.find_objects(ndimage.label(chances > _CORE)[0])
    sides = [(rows.stop - rows.start, columns.stop - columns.start) for rows, columns in boxes]
    return bool(sum(h for h, w in sides if h > 3 * w) > sum(w for h, w in sides if w > 3 * h))


def _strips(chances: np.ndarray, size: tuple[int, int]) -> list[Strip]:
    across, down = size[0] / chances.shape[1], size[1] / chances.shape[0]
    labels, _ = ndimage.label(chances > _CORE)
    strips = []
    for label, (rows, columns) in enumerate(ndimage.find_objects(labels), 1):
        inside = labels[rows, columns] == label
        ys, xs = np.nonzero(inside)
        if len(xs) < 6 or chances[rows, columns][inside].mean() < _SURE:
            continue
        width, height = inside.shape[1], len(xs) / inside.shape[1] + 1
        if height > 3 * width:  # a turned line beside the text, such as a library's stamp
            continue
        slope = 0.0
        if width > 5 * height:
            slope = float(np.cov(xs, ys, bias=True)[0, 1] / xs.var())
        middle = rows.start + ys.mean() + 0.5 + slope * ((width - 1) / 2 - xs.mean())
        margin = _MARGIN * width * height / (2 * (width + height))
        left, right = (columns.start - margin) * across, (columns.stop + margin) * across
        strips.append(
            Strip(left, right, middle * down, (height + 2 * margin) * down, slope * down / across)
        )
    return strips
