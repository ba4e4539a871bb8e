"""Straighten the boxes of a page that was scanned askew, so that a row's two ends are level.

The skew is the angle at which the boxes line up best: their baselines in rows, and the lines' ends
in columns. Rows alone would line up as well with each amount beside the next row's caption.
"""

import math
from collections.abc import Sequence

import numpy as np

from farfield._kernels.arrays import Floats
from farfield.formats.boxes import baseline_and_size
from farfield.layout.glyphs import BoxedWord

_ANGLES = np.radians(np.linspace(-5, 5, 101))
_NEAR = (0.08, 0.16, 0.24, 0.32)  # of a box's height: places line up, the closer the better
_LEAST_GAIN = 0.08  # over the page as it lies, for each place
_LEAST_DROP = 0.3  # of a box's height, across the page. Less confuses no rows
_PROSE = 25  # letters in a line
_FEWEST_LINES, _MOST_BOXES = 6, 400

Lines = Sequence[Sequence[BoxedWord]]


def straightened(lines: Lines, width: float, height: float) -> tuple[Lines, float]:
    """Return the lines turned about the page's middle, and the degrees clockwise."""
    lines = [line for line in lines if line]
    if len(lines) < _FEWEST_LINES or not (skew := _skew(lines)):
        return lines, 0.0
    turned = [
        [x for box in _boxes(own) for x in _turned(box, skew, width, height)] for own in lines
    ]
    return turned, round(-math.degrees(skew), 2)


def _boxes(line: Sequence[BoxedWord]) -> Lines:
    """The words of each box that was measured. Some programs give a word a share of its line's."""
    return [line] if len({(x.top, x.bottom) for x in line}) == 1 else [[x] for x in line]


def _skew(lines: Lines) -> float:
    """In radians, by which the lines fall towards the right."""
    boxes = [box for line in lines for box in _boxes(line)]
    is_even = len(boxes) == len(lines)
    boxes, ends = boxes[:_MOST_BOXES], lines[:_MOST_BOXES]
    left, right, top, bottom = np.array([(x[0].left, x[-1].right, *x[0][2:5:2]) for x in boxes]).T
    size = max(float(np.median(bottom - top)), 1)
    levels = (top + bottom) / 2
    if not is_even:
        levels = np.array([baseline_and_size(box[0], len(box) > 1)[0] for box in boxes])
    # Columns of prose need not be level with each other, so a later one's lines are each set apart.
    start = 0.75 * left.min() + 0.25 * right.max()
    apart = [
        1e4 * at * (line[0].left > start and sum(len(x.text) for x in line) > _PROSE)
        for at, line in enumerate(lines, 1)
        for _ in _boxes(line)
    ]
    slopes = np.tan(_ANGLES)[:, None]
    fit = _alignment((levels - slopes * (left + right) / 2) / size + apart[: len(boxes)])
    for edge in (
        [(x[0].left, x[0].bottom) for x in ends],
        [(x[-1].right, x[-1].bottom) for x in ends],
    ):
        across, down = np.array(edge).T
        fit += _alignment((across + slopes * down) / size) * len(ends) / len(boxes) / 2
    skew = float(np.median(_ANGLES[fit == fit.max()]))
    matters = abs(skew) * (right.max() - left.min()) > _LEAST_DROP * size
    return skew if matters and fit.max() - fit[len(fit) // 2] > _LEAST_GAIN else 0.0


def _alignment(places: Floats) -> Floats:
    """For each row of places, the mean logarithm of how many lie near each."""
    places = np.sort(places - places.min(), axis=1)
    flat = (places + (places.max() + 1) * np.arange(len(places))[:, None]).ravel()
    near = sum(flat.searchsorted(flat + x) - flat.searchsorted(flat - x) for x in _NEAR)
    fit: Floats = np.log(np.reshape(near, places.shape)).mean(axis=1)
    return fit


def _turned(
    words: Sequence[BoxedWord], skew: float, width: float, height: float
) -> list[BoxedWord]:
    """The words of one box, which is taller than its text by the fall along it."""
    first, last, cos, sin = words[0], words[-1], math.cos(skew), math.sin(skew)
    x, y = (first.left + last.right - width) / 2, (first.top + first.bottom - height) / 2
    shift, middle = x * cos + y * sin - x, y * cos - x * sin + height / 2
    tall = first.bottom - first.top
    half = max(tall - abs(sin) * (last.right - first.left), 0.6 * tall) / 2
    return [
        x._replace(
            left=x.left + shift, right=x.right + shift, top=middle - half, bottom=middle + half
        )
        for x in words
    ]
