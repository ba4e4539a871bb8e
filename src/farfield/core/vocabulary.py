"""Distinct words as code points, which become strings only when something must read them."""

import threading
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import numpy as np

from farfield._kernels.arrays import Bools, Ints, Longs
from farfield._kernels.spelling import Spelling
from farfield._kernels.words import Codes, intern
from farfield.core.characters import FACTS, code_points, packed, text_of

# Words remembered between batches. Most tokens of any text are among its commonest words.
_REMEMBERED = 1 << 16
_LETTERS_A_WORD, _MOST_FUNCTIONS = 16, 100
_KNOWN: list["KnownWords"] = []
_LOCK = threading.Lock()
# `words` changes the first two. In lower case, İ is longer, and Σ depends on where its word ends.
_TROUBLESOME = "\r\xa0İΣ"


def empty_table(entries: int) -> Ints:
    """A hash table that this many entries leave at least half empty."""
    table = np.empty(2 << entries.bit_length(), np.int32)
    table.fill(-1)
    return table


class Vocabulary:
    """Numbers words in order of arrival. It has room for so many words, of so many letters."""

    def __init__(self, words: int, letters: int) -> None:
        self._count, self._table = 0, empty_table(words)
        self._spelt, self._bounds = np.empty(letters, np.uint32), np.zeros(words + 1, np.int32)

    def __len__(self) -> int:
        return self._count

    @property
    def letters(self) -> int:
        return int(self._bounds[self._count])

    def add(self, codes: Codes, starts: Ints, ends: Ints) -> Ints:
        """The number of each word codes[start:end]."""
        numbers, own = np.empty(len(starts), np.int32), (self._spelt, self._bounds, self._table)
        self._count = intern(codes, starts, ends, *own, self._count, numbers)
        return numbers

    def merge(self, other: "Vocabulary") -> Ints | None:
        """The number here of each of its words, or None if there may be no room for them."""
        bounds = other._bounds[: len(other) + 1]
        room = len(self._spelt) - self.letters
        if self._count + len(other) >= len(self._bounds) or other.letters > room:
            return None
        spelt = other._spelt.view()
        spelt.flags.writeable = False  # like a batch's code points, so that intern compiles once
        return self.add(spelt, bounds[:-1], bounds[1:])

    def words(self, first: int = 0) -> list[str]:
        """The words from `first` on, with accents composed. Two may then be equal."""
        bounds = self._bounds[first : self._count + 1]
        text = text_of(self._spelt[bounds[0] : bounds[-1]])
        cuts = (bounds - bounds[0]).tolist()
        words = [text[start:end] for start, end in pairwise(cuts)]
        if not text.isascii():
            words = [unicodedata.normalize("NFC", word) for word in words]
        if "\r" in text or "\xa0" in text:
            words = [word.replace("\r", "").replace("\xa0", " ") or word for word in words]
        return words

    def spelling(self) -> Spelling:
        """The same as `words` gives, for kernels. Most text needs no string made of any word."""
        bounds = self._bounds[: self._count + 1]
        codes = self._spelt[: bounds.item(-1)]
        text = text_of(codes)
        if any(map(text.__contains__, _TROUBLESOME)) or not unicodedata.is_normalized("NFC", text):
            words = self.words()
            codes, bounds = packed(words)
            lower = packed(list(map(str.lower, words)))
        else:
            codes.flags.writeable = False  # as code points always are, so that kernels compile once
            lower = code_points(text.lower()), bounds
        if not text.isascii():
            FACTS.of(codes)
        return codes, bounds, *lower, FACTS.known


class KnownWords:
    """The words of earlier batches, so that a function meets each once, whichever model asks."""

    def __init__(self, words: int, letters: int) -> None:
        self._vocabulary, self._words = Vocabulary(words, letters), np.empty(words, object)
        self._columns: dict[object, tuple[Longs, Bools]] = {}

    def add(self, vocabulary: Vocabulary) -> Ints | None:
        """The number of each of these words, or None if there is no more room."""
        first, known = len(self._vocabulary), self._vocabulary
        if len(self._columns) > _MOST_FUNCTIONS or (numbers := known.merge(vocabulary)) is None:
            return None
        if len(known) > first:
            self._words[first : len(known)] = known.words(first)
        return numbers

    def words(self, numbers: Ints) -> list[str]:
        found: list[str] = self._words.take(numbers).tolist()
        return found

    def column(self, function: Callable[[str], Any], numbers: Ints, hashed: bool) -> Longs:
        """The function's whole number for each of these words, or else the hash of its value."""
        if (column := self._columns.get((function, hashed))) is None:
            column = np.empty(len(self._words), np.int64), np.zeros(len(self._words), np.bool_)
            self._columns[function, hashed] = column
        values, filled = column
        if len(new := numbers[~filled.take(numbers)]):
            found = map(function, self.words(new))
            values[new] = np.fromiter(map(hash, found) if hashed else found, np.int64, len(new))
            filled[new] = True
        return values.take(numbers)


def remembered(vocabulary: Vocabulary) -> tuple[KnownWords, Ints]:
    """Return the process's known words, which now hold these, and the number of each there."""
    with _LOCK:
        # They are put back only when every word has its string, since Ctrl-C may come between.
        known = _KNOWN.pop() if _KNOWN else None
        if known is None or (numbers := known.add(vocabulary)) is None:
            room = max(_REMEMBERED, len(vocabulary))
            known = KnownWords(room, room * _LETTERS_A_WORD + vocabulary.letters)
            numbers = known.add(vocabulary)
        assert numbers is not None
        _KNOWN.append(known)
        return known, numbers
