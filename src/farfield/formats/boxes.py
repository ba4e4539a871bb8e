"""What the readers of words with boxes share: OCR gives no type sizes, only noisy heights."""

from collections.abc import Iterator, Sequence

import numpy as np

from farfield.layout.glyphs import BoxedWord

_ALIKE = 1.18  # two measures of one size of type differ by up to this factor
# Of an em, how far a word's ink reaches above and below the baseline.
_SHORT, _TALL, _BELOW = 0.47, 0.7, 0.21
_SHORT_SIGNS, _DESCENDING = frozenset("acegmnopqrsuvwxyz.,:;-–"), frozenset("gjpqyQ()[]{}@|")
# A line is compared with so many below it. With less room than this, one is printed over the other.
_NEAR_LINES, _LEAST_ROOM = 8, 0.35


def with_even_sizes(words: Sequence[BoxedWord]) -> list[BoxedWord]:
    """Return the words with sizes that are nearly alike made equal, the commonest first."""
    sizes = np.array([word.size for word in words]).clip(1, 999)
    open_ = np.ones(len(words), bool)
    while open_.any():
        left = np.sort(sizes[open_])
        near = left.searchsorted(left * 1.05, "right") - left.searchsorted(left / 1.05)
        usual = left[near.argmax()]
        alike = open_ & (sizes <= usual * _ALIKE) & (sizes >= usual / _ALIKE)
        sizes[alike], open_ = np.median(sizes[alike]).round(1), open_ & ~alike
    return [word._replace(size=size) for word, size in zip(words, sizes.tolist(), strict=True)]


def on_their_lines(lines: Sequence[Sequence[BoxedWord]]) -> list[list[BoxedWord]]:
    """Return a page's lines that have words, each with a baseline and a size."""
    lines = [line for line in lines if line]
    heights = [{(word.top, word.bottom) for word in line} for line in lines if len(line) > 1]
    if not heights or any(len(own) > 1 for own in heights):
        return list(map(on_one_line, lines))
    return [on_one_line(line, even=True) for line in _without_overlaps(lines)]


def _without_overlaps(lines: Sequence[Sequence[BoxedWord]]) -> Iterator[list[BoxedWord]]:
    """The box of a slanting line reaches into the next, and would put the two in one row."""
    boxes = [(x[0].left, x[0].top, x[-1].right, x[0].bottom) for x in lines]
    left, top, right, bottom = np.array(boxes).T
    middle, half = (top + bottom) / 2, np.maximum(bottom - top, 0.1) / 2
    order, share = middle.argsort(), np.ones(len(lines))
    for step in range(1, _NEAR_LINES):
        a, b = order[:-step], order[step:]
        stacked = np.minimum(right[a], right[b]) - np.maximum(left[a], left[b]) > half[a] + half[b]
        room = np.where(stacked, (middle[b] - middle[a]) / (half[a] + half[b]), 1)
        for each in a, b:
            share[each] = np.minimum(share[each], np.where(room < _LEAST_ROOM, 1, room))
    for line, y, reach in zip(lines, middle.tolist(), (half * share).tolist(), strict=True):
        yield [word._replace(top=y - reach, bottom=y + reach) for word in line]


def on_one_line(words: Sequence[BoxedWord], even: bool = False) -> list[BoxedWord]:
    """Return the words of a line with the baseline and the size that their boxes suggest.

    Some programs give each word the height of its own ink. `even` ones give that of its line.
    """
    lettered = [word for word in words if any(map(str.isalnum, word.text))] or words
    even |= len({(word.top, word.bottom) for word in lettered}) == 1 < len(lettered)
    measures = [baseline_and_size(word, even) for word in lettered] or [(0, 0)]
    baseline, size = np.median(measures, axis=0).tolist()
    return [word._replace(baseline=baseline, size=word.size or size) for word in words]


def baseline_and_size(word: BoxedWord, even: bool) -> tuple[float, float]:
    above = _SHORT if not even and _SHORT_SIGNS.issuperset(word.text) else _TALL
    below = _BELOW if even or not _DESCENDING.isdisjoint(word.text) else 0.0
    size = max(word.bottom - word.top, 0.1) / (above + below)
    return word.bottom - below * size, size
