"""Abbreviations that a text defines, as in "myotonic dystrophy (DM)"."""

import re
from collections.abc import Iterator

import numpy as np

from farfield._kernels.arrays import Longs
from farfield.core.batch import Batch

_BRACKETED = re.compile(r"\( ?([^\W_][\w/ -]{0,12}?(?<=\w)) ?[);,]")
_WORD = re.compile(r"([^\W_]+)")
_LONGEST_WORD = 30
_NONE = np.zeros((0, 4), np.int64)


def abbreviations(batch: Batch) -> Longs:
    """A row for each definition: the first and the end token of the short form, then the long."""
    if not (found := list(_definitions(batch.text))):
        return _NONE
    places = np.array(found, np.int64)
    rows = batch.starts.searchsorted(places)
    rows[:, 2] = batch.ends.searchsorted(places[:, 2], "right")
    sequences = batch.offsets.searchsorted(rows, "right")
    sound = (rows[:, 0] < rows[:, 1]) & (rows[:, 2] < rows[:, 3]) & (rows[:, 3] <= rows[:, 0])
    return np.asarray(rows[sound & (sequences[:, 0] == sequences[:, 2])])


def _definitions(text: str) -> Iterator[tuple[int, int, int, int]]:
    for found in _BRACKETED.finditer(text):
        letters = "".join(filter(str.isalpha, found[1]))
        if not letters or 2 * sum(map(str.isupper, letters)) < len(letters):
            continue
        reach = min(len(letters) + 5, 2 * len(letters) + 1)
        end = found.start()
        backwards = text[max(end - reach * _LONGEST_WORD, 0) : end][::-1]
        # The gaps and the words, in turn.
        pieces = _WORD.split(backwards, reach)
        spelt = " ".join(pieces[1::2])[::-1].lower().split()
        if count := _words_spelling(letters.lower(), spelt):
            yield *found.span(1), end - sum(map(len, pieces[: 2 * count])), end - len(pieces[0])


def _words_spelling(letters: str, words: list[str]) -> int:
    """How many of the last words the letters stand for, or 0.

    They are the words' initials in any order or, as in Schwartz and Hearst (2003), occur in the
    words in order, with the first at the start of one.
    """
    if len(letters) > 1 and sorted(letters) == sorted(w[0] for w in words[-len(letters) :]):
        return len(letters)
    for count in range(1, len(words) + 1):
        if words[-count][0] == letters[0]:
            rest = iter("".join(words[-count:]))
            if all(letter in rest for letter in letters):
                return count
    return 0
