"""Abbreviations that a text defines, as in "myotonic dystrophy (DM)"."""

import re
from collections.abc import Iterator

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.batch import Batch

_BRACKETED = re.compile(r"\( ?([^\W_][\w/ -]{0,12}?(?<=\w)) ?[);,]")
_WORD = re.compile(r"[^\W_]+")
_LONGEST_WORD = 30


def abbreviations(batch: Batch) -> Longs:
    """A row for each definition: the first and the end token of the short form, then the long."""
    places = np.array(list(_definitions(batch.text)), np.int64).reshape(-1, 4)
    rows = batch.starts.searchsorted(places)
    rows[:, 2] = batch.ends.searchsorted(places[:, 2], "right")
    sequences = batch.offsets.searchsorted(rows, "right")
    sound = (rows[:, 0] < rows[:, 1]) & (rows[:, 2] < rows[:, 3]) & (rows[:, 3] <= rows[:, 0])
    return np.asarray(rows[sound & (sequences[:, 0] == sequences[:, 2])])


def _definitions(text: str) -> Iterator[tuple[int, int, int, int]]:
    for found in _BRACKETED.finditer(text):
        letters = [character for character in found[1] if character.isalpha()]
        if not letters or 2 * sum(map(str.isupper, letters)) < len(letters):
            continue
        reach = min(len(letters) + 5, 2 * len(letters) + 1)
        begin = max(found.start() - reach * _LONGEST_WORD, 0)
        words = list(_WORD.finditer(text, begin, found.start()))[-reach:]
        if count := _words_spelling("".join(letters).lower(), [w[0].lower() for w in words]):
            yield *found.span(1), words[-count].start(), words[-1].end()


def _words_spelling(letters: str, words: list[str]) -> int:
    """How many of the last words the letters stand for, or 0.

    They are the words' initials in any order or, as in Schwartz and Hearst (2003), occur in the
    words in order, with the first at the start of one.
    """
    if len(letters) > 1 and sorted(letters) == sorted(w[0] for w in words[-len(letters) :]):
        return len(letters)
    for count in range(1, len(words) + 1):
        rest = iter("".join(words[-count:]))
        if next(rest) == letters[0] and all(letter in rest for letter in letters[1:]):
            return count
    return 0
