"""What the readers of words with boxes share: OCR gives no type sizes, only noisy heights."""

from collections.abc import Sequence

import numpy as np

from farfield.layout.glyphs import BoxedWord

_ALIKE = 1.18  # two measures of one size of type differ by up to this factor
# Of an em, how far a word's ink reaches above and below the baseline.
_SHORT, _TALL, _BELOW = 0.47, 0.7, 0.21
_SHORT_SIGNS, _DESCENDING = frozenset("acegmnopqrsuvwxyz.,:;-–"), frozenset("gjpqyQ()[]{}@|")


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


def on_one_line(words: Sequence[BoxedWord]) -> list[BoxedWord]:
    """Return the words of a line with the baseline and the size that their boxes suggest."""
    lettered = [word for word in words if any(map(str.isalnum, word.text))] or words
    sizes, baselines = [], []
    # Some programs give every word the height of its line, and others that of its own ink.
    even = len({(word.top, word.bottom) for word in lettered}) == 1 < len(lettered)
    for word in lettered:
        above = _SHORT if not even and _SHORT_SIGNS.issuperset(word.text) else _TALL
        below = _BELOW if even or not _DESCENDING.isdisjoint(word.text) else 0.0
        sizes.append((word.bottom - word.top) / (above + below))
        baselines.append(word.bottom - below * sizes[-1])
    size, baseline = (float(np.median(values or [0])) for values in (sizes, baselines))
    return [word._replace(baseline=baseline, size=word.size or size) for word in words]
